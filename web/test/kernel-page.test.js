// The page's Kernel view, in the browser that the first argument names.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { download } from "./support/browsers.js";
import { drop, eventually, folder, hostile, site, stubClipboard, visit } from "./support/page.js";

const spec = `version = 1
shader = "k.wgsl"
workgroups = "div_up(n, threads)"
bytes = "8 * n"
sizes = { n = 4096 }
overrides = { threads = [32, 64] }
buffer = [{ name = "x", length = "n" }, { name = "y", length = "n", role = "output" }]
reference = { entry = "plain", workgroups = "n / 64" }
`;
const shader = (body) => `@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
override threads = 64u;
@compute @workgroup_size(threads) fn main(@builtin(global_invocation_id) id: vec3u) { ${body} }
@compute @workgroup_size(64) fn plain(@builtin(global_invocation_id) id: vec3u) { y[id.x] = x[id.x] + x[id.x]; }
`;
const doubling = "y[id.x] = 2.0 * x[id.x];";

const editor = (page, file) => page.locator(`.editor[data-file="${file}"]`);
const textOf = (page, file) => editor(page, file).locator(".cm-content").innerText();

async function open(page, body, more = {}) {
  await page.locator(".cm-content").first().waitFor();
  await drop(page, { "k.toml": spec, "k.wgsl": shader(body), ...more });
  await editor(page, "k.wgsl").waitFor();
}

/** Types over the line that holds `words`. */
async function retype(page, file, words, line) {
  const old = editor(page, file).locator(".cm-line", { hasText: words }).first();
  await old.click();
  await old.selectText();
  await page.keyboard.press("Backspace");
  await page.keyboard.type(line);
}

async function winner(page) {
  await page.click("#start");
  await page.locator("#ranking .banner, #mistakes pre").first().waitFor();
  return page.innerText("#ranking, #mistakes:not(:empty)");
}

test("a visitor edits a kernel, sees an error at its line, mends it and gets a winner", () =>
  visit("kernel", async (page) => {
    await retype(page, "saxpy.toml", 'n = "2^22"', "n = 65536");
    await retype(page, "saxpy.wgsl", "let i = id.y", "  let i = id.y * groups.x * treads + id.x;");
    await page.click("#start");
    assert.match(await page.innerText("#mistakes pre"), /^saxpy\.wgsl:13:29: .*treads/);
    const marked = editor(page, "saxpy.wgsl").locator(".cm-line:has(.cm-lintRange-error)");
    assert.match(await marked.innerText(), /let i = id\.y/);
    assert.equal(await marked.locator(".cm-lintRange-error").innerText(), "treads");

    await retype(page, "saxpy.wgsl", "treads", "  let i = id.y * groups.x * threads + id.x;");
    const ranking = await winner(page);
    assert.match(ranking, /(Winner:|led by) threads=\d+\n[^]*% of this device's copy-linear[^]*verified/);
    assert.doesNotMatch(ranking, /unverified/);
    assert.equal(await page.locator(".cm-lintRange-error, #mistakes pre").count(), 0);
    const [, threads] = /threads=(\d+)/.exec(ranking);
    const saved = await download(page, ".save-winner", path.join(folder, "winner.wgsl"));
    assert.match(fs.readFileSync(saved, "utf8"), new RegExp(`override threads: u32 = ${threads}u;`));

    await page.reload();
    assert.match(await textOf(page, "saxpy.toml"), /n = 65536/);
    await page.click("nav >> text=Results");
    await eventually(() => page.locator("#own a[href*=open]").count(), 1);
  }));

test("mistakes in the spec and in an included file are marked there, and a wrong answer does not win", () =>
  visit("kernel", async (page) => {
    await open(page, "y[id.x] = twice(x[id.x]);\n#include \"more.wgsl\"\n", { "more.wgsl": "// More\nlet z = nothing;\n" });
    await retype(page, "k.wgsl", "twice", `@compute @workgroup_size(threads) fn main(@builtin(global_invocation_id) id: vec3u) { ${doubling}`);
    assert.match(await winner(page), /^more\.wgsl:2:9: /);
    assert.equal(await editor(page, "more.wgsl").locator(".cm-lintRange-error").innerText(), "nothing");

    await retype(page, "more.wgsl", "nothing", "if threads == 32u { y[7] = 5.0; }");
    await retype(page, "k.toml", "bytes", 'bytes = "8 * m"');
    assert.match(await winner(page), /^k\.toml:4: /);
    assert.match(await editor(page, "k.toml").locator(".cm-line:has(.cm-lintRange-error)").innerText(), /8 \* m/);

    await retype(page, "k.toml", "bytes", "");
    assert.match(await winner(page), /Winner: threads=64[^]*threads=32\s+wrong\s+y\[7\] is 5, not/);
  }));

test("a link carries the text, runs nothing, and does not cost the visitor's own text", () =>
  visit("kernel", async (page) => {
    await open(page, `${doubling} // ${hostile} é\n`);
    await page.click("#link");
    const link = await (await page.waitForFunction(() => window.copied)).jsonValue();
    await retype(page, "k.toml", "bytes", "# my own");

    await page.goto(link);
    await page.getByRole("button", { name: "Undo" }).waitFor();
    assert.ok((await textOf(page, "k.wgsl")).includes(`${hostile} é`));
    assert.doesNotMatch(await textOf(page, "k.toml"), /my own/);
    assert.equal(await page.locator("#stop, #ranking, img:not(.cm-widgetBuffer)").count(), 0);
    assert.equal(await page.evaluate(() => window.workers ?? 0), 0);

    await page.reload();
    await page.selectOption("#example", "your earlier text");
    assert.match(await textOf(page, "k.toml"), /my own/);
    await page.goto(link.slice(0, -40));
    assert.match(await page.innerText(".notice.bad"), /cut short/);
    assert.match(await textOf(page, "k.toml"), /my own/);
    assert.deepEqual([...new Set(site.requests)], ["/"]);
  }, { inPage: `(${stubClipboard})(); window.Worker = class { constructor() { window.workers = 1; } };` }));

test("text that the first release of this view stored still opens", () =>
  visit("kernel", async (page) => {
    assert.equal(await textOf(page, "a.wgsl"), "// kept");
  }, { inPage: () => location.host && localStorage.setItem("gpuassay-kernel", '{"version":1,"current":{"a.toml":"version = 1","a.wgsl":"// kept"}}') }));

test("the page writes a spec for a shader, and a search finds a winner on textures", () =>
  visit("kernel?search=5", async (page) => {
    await open(page, doubling);
    await page.click("#init");
    await editor(page, "k.toml").getByText("are guesses").waitFor();
    assert.match(await winner(page), /Winner: threads=64\n/);
    await page.selectOption("#example", "blur");
    await retype(page, "blur.toml", "width = 640", "width = 50");
    assert.match(await winner(page), /(Winner:|led by) paired=\w+ tile_height=\d tile_width=\d+\n/);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }, { viewport: { width: 360, height: 740 } }));

test("an endless loop is stopped at its line, and leaves the page usable and the text intact", () =>
  visit("kernel", async (page) => {
    const endless = "var v = x[id.x];\nwhile v < 2.0 { v *= 0.5; y[id.x] = v; }";
    await open(page, endless);
    await page.click("#start");
    await retype(page, "k.toml", "bytes", "# typed meanwhile");
    assert.match(await page.innerText("#mistakes pre"), /^k\.wgsl:5:1: this loop may never end/);
    assert.equal(await editor(page, "k.wgsl").locator(".cm-lintRange-error").first().innerText(), "while");

    await page.reload();
    assert.match(await textOf(page, "k.toml"), /# typed meanwhile/);
    assert.ok((await textOf(page, "k.wgsl")).includes(endless));
    await retype(page, "k.wgsl", "while", "y[id.x] = 0.0; for (var i = 0; i < 2; i++) { workgroupBarrier(); y[id.x] += v; } }");
    assert.match(await winner(page), /(Winner:|led by) threads=\d+\n/);
  }));

test("a device that stops answering ends the job, and the text stays", () =>
  visit("kernel?timeout=5", async (page) => {
    await open(page, doubling);
    assert.match(await winner(page), /ended early[^]*A kernel may have hung/);
    assert.ok((await textOf(page, "k.wgsl")).includes(doubling));
    assert.ok(await page.isEnabled("#start"));
  }, {
    inWorker: () => {
      const send = postMessage;
      self.postMessage = (message) => {
        send(message);
        while (new TextDecoder().decode(message).includes('"calibrating"'));
      };
    },
  }));
