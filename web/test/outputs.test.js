// No command destroys a file that the user wanted. The argument is "native" or "node".
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { beforeEach, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { nativeCommand, root, storedFile, temporaryFolder } from "./support/programs.js";

const command = process.argv[2] === "node" ? (await import("./support/installed.js")).nodeCommand : nativeCommand;
const read = (file) => fs.readFileSync(file, "utf8");
const stored = read(storedFile("run"));
const folder = temporaryFolder();
const edges = "a b\nb c\n";
const quick = "--quick --memory-budget 64MiB";

beforeEach(() => {
  process.chdir(fs.mkdtempSync(path.join(folder, "case")));
  fs.mkdirSync("tmp");
  for (const [name, text] of Object.entries({ "a.json": stored, "b.json": stored, "edges.txt": edges, old: "old\n" })) fs.writeFileSync(name, text);
});

/** Runs a line of the shell, in which `gpuassay` is the command. No draft may be left behind. */
function shell(line) {
  const done = spawnSync("bash", ["-c", `gpuassay() { "$0" "$@"; }; ${line}`, command], { encoding: "utf8", env: { ...process.env, TMPDIR: "tmp" } });
  assert.deepEqual(fs.globSync("**/.gpuassay-*"), [], line);
  return done;
}

function expect(code, line, message = /(?:)/) {
  const { status, stdout, stderr } = shell(line);
  assert.equal(status, code, `${line}\n${stderr}`);
  assert.match(stderr, message, line);
  return stdout;
}

test("an input is refused as an output, however it is reached", () => {
  shell("ln -s edges.txt soft; ln edges.txt hard; mkdir sub");
  for (const out of ["edges.txt", "./sub/../edges.txt", "soft", "hard", "/dev/fd/7 7>>edges.txt"]) expect(2, `gpuassay graph degree edges.txt --out ${out}`, /is an input/);
  for (const line of [
    "graph degree - --out edges.txt <edges.txt", "graph degree /dev/stdin --out edges.txt <edges.txt", "graph degree edges.txt >>edges.txt",
    "graph degree old --nodes edges.txt --json soft", "run --matrix edges.txt --json edges.txt", "report a.json >>a.json", "fleet b.json --baseline a.json --json a.json",
  ]) expect(2, `gpuassay ${line}`, /is an input/);
  fs.cpSync(path.join(root, "examples/kernels"), ".", { recursive: true });
  const shader = read("saxpy.wgsl");
  expect(2, "gpuassay kernel saxpy.toml --wgsl saxpy.wgsl", /is an input/);
  assert.deepEqual([read("edges.txt"), read("a.json"), read("saxpy.wgsl")], [edges, stored, shader]);
});

test("a report is not written over a result file, but replaces a report", () => {
  const sorted = `\ufeff\n${JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(stored)).reverse()))}`;
  fs.writeFileSync("sorted", sorted);
  for (const line of ["report --html *.json", "report --gbench *.json", "fleet --json *.json", "compare b.json b.json --json a.json", "run --csv a.json", "report b.json --csv sorted"]) {
    expect(2, `gpuassay ${line}`, /is a result file, and would be lost/);
  }
  assert.deepEqual([read("a.json"), read("sorted")], [stored, sorted]);
  for (const flag of ["--html", "--html", "--gbench", "--gbench"]) expect(0, `gpuassay report a.json ${flag} report`);
});

test("two flags may not lead to one file", () => {
  shell("ln -s old soft; ln -s new dangling");
  for (const [one, other] of [["old", "soft"], ["new", "./new"], ["new", "dangling"]]) expect(2, `gpuassay report a.json --csv ${one} --html ${other}`, /cannot both write/);
});

test("a run that measures nothing leaves earlier files alone, and says so", () => {
  const nothing = "gpuassay run --default-limits f16-fma-scalar";
  expect(4, `${nothing} --json a.json --html old --csv new.csv`, /old is left as it was[^]*a\.json is left as it was, because nothing was measured/);
  expect(4, "VK_DRIVER_FILES=none.json gpuassay check --backend vulkan --json a.json", /a\.json is left as it was/);
  assert.deepEqual([read("a.json"), read("old")], [stored, "old\n"]);
  assert.match(read("new.csv"), /f16-fma-scalar,,skipped/);
  expect(4, `${nothing} --json failed.json`);
  expect(4, `${nothing} f16-sqrt --json failed.json`);
  assert.equal(JSON.parse(read("failed.json")).results.length, 2);
  expect(0, `gpuassay run ${quick} f32-sqrt --json a.json`);
  assert.equal(JSON.parse(read("a.json")).results.length, 1);
});

test("several outputs are replaced together or not at all", () => {
  expect(2, "gpuassay report a.json --csv old --gbench new --markdown /dev/full", /No space left on device; so no file was changed/);
  expect(2, "gpuassay report a.json --csv old --markdown - >/dev/full", /cannot write standard output/);
  // The CSV fits in 100 KiB, and the page does not.
  const limited = "trap '' XFSZ; ulimit -f 100; gpuassay report a.json";
  expect(2, `${limited} --csv old --html new`, /File too large/);
  // A file with a hard link is written in place, which fails only after the first two files are in place.
  shell("echo linked >linked; ln linked other");
  expect(2, `${limited} --csv old --gbench new --html linked`, /cannot write linked: File too large/);
  assert.deepEqual([read("old"), read("other"), fs.existsSync("new")], ["old\n", "linked\n", false]);
});

test("a result whose files cannot be saved is kept in the temporary folder", () => {
  const { status, stdout, stderr } = shell(`gpuassay run ${quick} f32-sqrt --json a.json --html /dev/full`);
  assert.deepEqual([status, read("a.json")], [2, stored]);
  assert.match(stdout, /1 verified/);
  assert.equal(JSON.parse(read(/the result is kept in (.*)/.exec(stderr)[1])).results[0].status, "ok");
});

test("logs, pipes and devices are written to, and never truncated", () => {
  const csv = expect(0, "gpuassay report a.json --csv -");
  for (const target of ["/dev/stdout >>log", "/dev/stderr 2>>log", "/dev/fd/7 7>>log", "log >>log", "- >>log"]) {
    expect(0, `echo before >log; gpuassay report a.json --csv ${target}`);
    assert.equal(read("log"), `before\n${csv}`, target);
  }
  assert.equal(expect(0, "mkfifo pipe; (sleep 2; cat pipe) & gpuassay report a.json --csv pipe; wait"), csv);
  assert.equal(expect(0, "gpuassay report a.json --csv >(cat); wait $!"), csv);
  assert.ok(JSON.parse(expect(0, "gpuassay list --json /dev/stdout")).benchmarks.length > 0);
  expect(0, "gpuassay report a.json --csv /dev/null --markdown - >/dev/null");
  assert.ok(fs.statSync("pipe").isFIFO() && fs.statSync("/dev/null").isCharacterDevice());
});

test("a replaced file keeps its owner, its mode and its links", () => {
  shell("chmod 640 old; chown 1234:5678 old; mkdir sub; ln -s ../old sub/soft; ln -s made dangling; seq 99999 >long; ln long hard");
  const before = fs.statSync("old");
  expect(0, "gpuassay report a.json --csv sub/soft --markdown dangling --gbench hard");
  const after = fs.statSync("old");
  assert.deepEqual([after.uid, after.gid, after.mode], [before.uid, before.gid, before.mode]);
  assert.ok(fs.lstatSync("sub/soft").isSymbolicLink() && fs.lstatSync("dangling").isSymbolicLink());
  assert.match(read("old") + read("made"), /^host,started[^]*## NVIDIA/);
  assert.ok(JSON.parse(read("long")).benchmarks.length > 0);
});

test("a path that cannot be written is refused before measuring, with the cause", () => {
  shell("ln -s loop loop");
  const causes = { "no/folder.json": /No such file/, ".": /Is a directory/, "old/x": /Not a directory/, loop: /symbolic link/, ["x".repeat(300)]: /too long/ };
  for (const [target, cause] of Object.entries(causes)) assert.equal(expect(2, `gpuassay run --json ${target}`, cause), "");
});

/** Sends `signal` once `isBlocked` holds, and returns the exit code that a shell would show. */
async function interrupted(words, signal, stdout, isBlocked) {
  const child = spawn(command, words, { stdio: ["ignore", stdout, "ignore"] });
  const ended = once(child, "exit");
  while (child.exitCode === null && !isBlocked()) await sleep(20);
  child.kill(signal);
  const [code, by] = await ended;
  return code ?? { SIGINT: 130, SIGTERM: 143 }[by];
}

for (const [signal, code] of Object.entries({ SIGINT: 130, SIGTERM: 143 })) {
  test(`${signal} ends a blocked write, and a blocked read`, { timeout: 120_000 }, async () => {
    execFileSync("mkfifo", ["no-reader", "not-read", "input"]);
    const hasDraft = () => fs.globSync(".gpuassay-*").some((draft) => fs.statSync(draft, { throwIfNoEntry: false })?.size > 0);
    const unread = fs.openSync("not-read", "r+");
    for (const [target, stdout] of [["no-reader", "ignore"], ["not-read", "ignore"], ["-", unread]]) {
      assert.equal(await interrupted(["report", "a.json", "--csv", "old", "--html", target], signal, stdout, hasDraft), code, target);
      assert.deepEqual([read("old"), fs.globSync(".gpuassay-*")], ["old\n", []]);
    }
    const hasReader = () => {
      try {
        return fs.openSync("input", fs.constants.O_WRONLY | fs.constants.O_NONBLOCK);
      } catch {
        return false;
      }
    };
    assert.equal(await interrupted(["report", "input"], signal, "ignore", hasReader), code);
  });
}
