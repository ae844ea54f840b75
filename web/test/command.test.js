// The Node command, as it is installed, beside the native one.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

import { decode } from "fast-png";

import { nodeCommand, project } from "./support/installed.js";
import { nativeCommand, root, storedFile } from "./support/programs.js";

process.chdir(project);
const using = (command) => (words, options) => spawnSync(command, words, { encoding: "utf8", maxBuffer: 1 << 28, ...options });
const [node, native] = [nodeCommand, nativeCommand].map(using);
const load = (file) => JSON.parse(fs.readFileSync(file, "utf8"));

function succeeds(words, options) {
  const done = node(words, options);
  assert.equal(done.status, 0, done.stderr);
  return done;
}

test("what needs no device is the same as in the native command, byte for byte", () => {
  const [run, slowed, check] = ["run", "run-slowed", "check"].map(storedFile);
  fs.writeFileSync("cut é.json", fs.readFileSync(run).subarray(0, 999));
  const codes = [
    ["--help"], ["--version"], ["run", "--help"], ["list", "--json", "-"], ["explain", "sort"], ["check", "--list"], ["completion", "bash"],
    ["report", run, check], ["report", run, "--csv", "-"], ["report", check, "--markdown", "-"], ["compare", run, slowed], ["fleet", run, check], ["compare", run, slowed, "--common"],
    ["run", "--nonsense"], ["run", "nonsense"], ["report", "cut é.json"], ["report", "missing.json"], ["report", run, "--csv", run],
    ["run", "--json", "{rank}.json"],
  ].map((words) => {
    const [ours, theirs] = [node(words), native(words)].map(({ status, stdout, stderr }) => ({ status, stdout, stderr }));
    assert.deepEqual(ours, theirs, String(words));
    return ours.status;
  });
  assert.deepEqual([...new Set(codes)], [0, 1, 2]);
});

test("a quick run verifies all but what Dawn lacks, and records the runtime", () => {
  const { stdout, stderr } = succeeds(["--quick", "--json", "run.json", "--html", "run.html"]);
  assert.equal(stderr, "");
  assert.match(stdout, /Through Dawn \(webgpu [\d.]+\) in Node [\d.]+ on Linux/);
  const result = load("run.json");
  assert.ok(result.toggles.includes("-timestamp_quantization"));
  for (const row of result.results.filter(({ status }) => status !== "ok")) {
    assert.match(`${row.status}: ${row.reason}`, row.id === "matrix-f32" ? /^skipped: .* no shape for f32/ : /^skipped: needs (the [fi]64 feature|a buffer of)/);
  }
  assert.ok(result.results.filter(({ verified }) => verified).length >= 120);
  assert.match(fs.readFileSync("run.html", "utf8"), /^<!doctype html>/);
  assert.match(native(["compare", storedFile("run"), "run.json"]).stderr, /runtime differs: wgpu-native .*, and now Dawn/);
  assert.match(native(["fleet", storedFile("run"), "run.json"]).stderr, /several WebGPU runtimes/);
});

test("every check runs, and none fails", () => {
  // Beside another test, a software device with an empty shader cache can be silent for over a minute.
  succeeds(["check", "--timeout", "240s", "--json", "check.json", "--junit", "check.xml"]);
  const { checks } = load("check.json");
  assert.equal(checks.length, native(["check", "--list"]).stdout.trim().split("\n").length);
  assert.deepEqual(checks.filter(({ status }) => status === "skipped"), []);
  // Dawn zeroes workgroup memory on the driver on which wgpu-native does not.
  assert.equal(checks.find(({ id }) => id === "workgroup-zero-init").status, "pass");
  assert.equal(JSON.parse(native(["check", "workgroup-zero-init", "--json", "-"]).stdout).checks[1].culprit, "runtime");
});

test("devices, sweep, calibrate and the soak work, and a launcher's rank is read", () => {
  assert.deepEqual(JSON.parse(succeeds(["devices", "--json", "-"]).stdout).adapters.map(({ backend, type }) => [backend, type]), [["vulkan", "cpu"]]);
  succeeds(["sweep", "reduce", "--quick", "--axis", "size=2^16,2^18", "--json", "sweep-{rank}.json"], { env: { ...process.env, SLURM_PROCID: "7" } });
  assert.deepEqual(load("sweep-7.json").results.map(({ status }) => status), ["ok", "ok"]);
  assert.equal(JSON.parse(succeeds(["calibrate", "--sizes", "256,512", "--json", "-"]).stdout).sizes.length, 2);
  assert.match(succeeds(["check", "--soak", "1s", "--soak-memory", "64MiB"]).stdout, /soak-memory +pass/);
});

function kernel(wgsl) {
  fs.mkdirSync("kernels", { recursive: true });
  fs.writeFileSync("kernels/k.wgsl", `@group(0) @binding(0) var<storage, read_write> y: array<u32>;
@compute @workgroup_size(64) fn plain(@builtin(global_invocation_id) id: vec3u) { y[id.x] = 64u; }
${wgsl}`);
  const launch = 'workgroup_size = 64\nworkgroups = "div_up(200, 64)"\n';
  fs.writeFileSync("kernels/k.toml", `version = 1\nshader = "k.wgsl"\n${launch}[[buffer]]\nname = "y"\nbinding = 0\ntype = "u32"\nlength = 256\nrole = "output"\n[reference]\nentry = "plain"\n${launch}`);
  return node(["kernel", "--quick", "kernels/k.toml"]);
}

test("a user's kernel may be any valid WGSL; a wrong one exits with 3, and a mistake with 2 at its line", () => {
  const main = "@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u)";
  const valid = kernel(`var<workgroup> count: atomic<u32>;
fn put(to: ptr<storage, array<u32>, read_write>, at: u32) { (*to)[at] = atomicLoad(&count); }
${main} { atomicAdd(&count, 1u); workgroupBarrier(); put(&y, id.x); }`);
  assert.equal(valid.status, 0, valid.stderr);
  assert.equal(kernel(`${main} { y[id.x] = 63u; }`).status, 3);
  const mistaken = kernel(`${main} {\n/* é */ y[id.x] = nothing; }`);
  assert.equal(mistaken.status, 2);
  assert.match(mistaken.stderr, /k\.wgsl:4:20: .*nothing/);
  succeeds(["kernel", "--quick", path.join(root, "examples/kernels/saxpy.toml"), "--axis", "n=65536"]);
});

test("a spec's includes, textures, indirect passes and search work on Dawn too", () => {
  const examples = { quantised: "rows=20", blur: "width=50", particles: "n=1000" };
  for (const [name, size] of Object.entries(examples)) {
    const { results } = JSON.parse(succeeds(["kernel", "--quick", path.join(root, `examples/kernels/${name}.toml`), "--axis", size, "--search-count", "3", "--json", "-"]).stdout);
    assert.ok(results.some(({ verified }) => verified) && results.every(({ status }) => status === "ok" || status === "skipped"), name);
  }
  fs.writeFileSync("grid.wgsl", `@group(0) @binding(0) var<storage, read_write> y: array<u32>;
@compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) { y[id.x] = grid.x; }`);
  fs.writeFileSync("y.bin", new Uint32Array([3, 3, 3]));
  fs.writeFileSync("grid.toml", `version = 1
shader = "grid.wgsl"
indirect = "counts"
indirect_offset = 4
buffer = [{ name = "counts", type = "u32", length = 4, values = [9, 3, 1, 1] }, { name = "y", type = "u32", length = 3, role = "output", expected = "y.bin" }]`);
  assert.match(succeeds(["kernel", "--quick", "grid.toml"]).stdout, /1 verified/);
  succeeds(["kernel", "--init", "grid.wgsl", "starter.toml"]);
  assert.match(fs.readFileSync("starter.toml", "utf8"), /shader = "grid.wgsl"/);
});

test("graphs come from files, gzip and standard input, and go to CSV and pictures", () => {
  const lines = Array.from({ length: 60_000 }, (_, i) => `n${i % 997} n${(i * i) % 1009}\n`);
  const [first, second] = [lines.slice(0, 100).join(""), lines.slice(100).join("")];
  fs.writeFileSync("edges.txt", first + second);
  const joined = Buffer.concat([gzipSync(first), gzipSync(second, { level: 0 })]);
  fs.writeFileSync("edges.gz", joined);
  const expected = native(["graph", "degree", "edges.txt"]).stdout;
  assert.match(expected, /n996/);
  assert.equal(succeeds(["graph", "degree", "edges.gz"]).stdout, expected);
  assert.equal(succeeds(["graph", "degree", "-"], { input: first + second }).stdout, expected);
  assert.equal(succeeds(["graph", "components", "edges.txt"]).stdout, native(["graph", "components", "edges.txt"]).stdout);
  fs.writeFileSync("cut.gz", joined.subarray(0, -20));
  const cut = node(["graph", "degree", "cut.gz"]);
  assert.deepEqual([cut.status, cut.stdout], [2, ""]);
  assert.match(cut.stderr, /truncated or damaged/);

  fs.writeFileSync("small.txt", first);
  succeeds(["graph", "layout", "small.txt", "--png", "small.png", "--out", "small.csv"]);
  const { data, width, height } = decode(fs.readFileSync("small.png"));
  assert.ok(width === height && data[0] === 255 && data.some((byte) => byte < 128));
});

test("no adapter exits with 4, and so does a Node that is too old", () => {
  const none = node(["run", "--quick"], { env: { ...process.env, VK_DRIVER_FILES: "missing.json" } });
  assert.equal(none.status, 4);
  assert.match(none.stderr, /no adapter found; install your GPU's driver/);
  const old = using(process.execPath)(["--import", "data:text/javascript,delete WebAssembly.Suspending", nodeCommand]);
  assert.equal(old.status, 4);
  assert.match(old.stderr, /needs Node 25 or newer/);
});

/** Starts a long run, and returns once the process that uses the device has loaded Dawn. */
async function startRun(...flags) {
  const parent = spawn(nodeCommand, ["run", "--json", "cut.json", ...flags], { stdio: "ignore" });
  const ended = once(parent, "exit").then(([code]) => code);
  for (;;) {
    await sleep(50);
    const child = Number(spawnSync("pgrep", ["-P", parent.pid]).stdout);
    if (child && fs.readFileSync(`/proc/${child}/maps`, "utf8").includes("dawn.node")) return { parent, child, ended };
  }
}

async function untilGone(pid) {
  while (/^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid]).stdout)) await sleep(50);
}

for (const [signal, code] of Object.entries({ SIGINT: 130, SIGTERM: 143, SIGHUP: 129 })) {
  test(`${signal} saves what there is, and exits with ${code}`, async () => {
    const { parent, child, ended } = await startRun();
    parent.kill(signal);
    assert.equal(await ended, code);
    assert.equal(load("cut.json").failure, "interrupted");
    await untilGone(child);
  });
}

test("a slow pipe gets all the output, and gives all the input", () => {
  const script = '(sleep 2; seq 30000 | sed "s/.*/& 0/") | "$0" graph degree - | (sleep 6; wc -l)';
  assert.equal(using("bash")(["-c", script, nodeCommand]).stdout.trim(), "30002");
});

test("a closed pipe exits with 141", () => {
  assert.equal(using("bash")(["-c", '(sleep 1; "$0" list; echo $? >&2) | true', nodeCommand]).stderr, "141\n");
});

test("a child that crashes or hangs exits with 4 and a result file", async () => {
  for (const [signal, flags, cause] of [["SIGKILL", [], /ended early \(signal: SIGKILL\)/], ["SIGSTOP", ["--timeout", "4s"], /no answer for 4 s/]]) {
    const { child, ended } = await startRun(...flags);
    process.kill(child, signal);
    assert.equal(await ended, 4);
    assert.match(load("cut.json").failure, cause);
  }
});

test("a child does not outlive a parent that is killed", { timeout: 60_000 }, async () => {
  const { parent, child, ended } = await startRun();
  parent.kill("SIGKILL");
  assert.equal(await ended, null);
  await untilGone(child);
});
