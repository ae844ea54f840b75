// The library as it is installed: its types, plain Node, and a bundled page.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import * as esbuild from "esbuild";

import { launch, serve } from "./support/browsers.js";
import { project } from "./support/installed.js";
import { root } from "./support/programs.js";

fs.copyFileSync(path.join(import.meta.dirname, "package", "application.ts"), path.join(project, "application.ts"));
process.chdir(project);
const expected = [[1, 2, 3], "invalid_argument", [true, ["ok"], 0]];

for (const module of ["nodenext", "preserve"]) {
  test(`its types pass a strict tsc, with module ${module}`, () => {
    const tsc = path.join(root, "web/node_modules/typescript/bin/tsc");
    const { status, stdout } = spawnSync(process.execPath, [tsc, "--strict", "--noEmit", "--module", module, "--target", "es2022", "application.ts"], { encoding: "utf8" });
    assert.equal(status, 0, stdout);
  });
}

test("it runs in plain Node, which then ends by itself", () => {
  const script = 'import * as app from "./application.ts"; console.log(JSON.stringify([await app.sorted(), await app.refusal(), await app.measured()]));';
  assert.deepEqual(JSON.parse(execFileSync(process.execPath, ["--input-type=module", "-e", script], { stdio: "pipe" })), expected);
});

test("the manual's first example runs", () => {
  const [, example] = /```js\n([^]*?)```/.exec(fs.readFileSync("node_modules/gpuassay/README.md", "utf8"));
  fs.writeFileSync("example.js", example);
  assert.match(execFileSync(process.execPath, ["example.js"], { encoding: "utf8", stdio: "pipe" }), /\[ 1, 2, 3 \]/);
});

for (const name of ["chromium", "firefox"]) {
  test(`bundled into a page in ${name}, sorting downloads at most 500 kB and no benchmark`, async (context) => {
    await esbuild.build({ entryPoints: ["application.ts"], bundle: true, splitting: true, minify: true, format: "esm", outdir: "site", absWorkingDir: project });
    fs.writeFileSync("site/index.html", '<!doctype html><link rel="icon" href="data:,">');
    const { address, requests } = await serve("site");
    const browser = await launch(name);
    context.after(() => browser.close());
    const page = await browser.newPage();
    await page.goto(address);
    const call = (method) => page.evaluate(`import("${address}application.js").then((app) => app.${method}())`);

    assert.deepEqual([await call("sorted"), await call("refusal")], expected.slice(0, 2));
    const scripts = requests.filter((request) => request.endsWith(".js"));
    const bytes = scripts.reduce((sum, file) => sum + gzipSync(fs.readFileSync(path.join("site", file))).length, 0);
    context.diagnostic(`${bytes} bytes gzipped`);
    assert.ok(bytes <= 500_000);
    assert.ok(!scripts.some((file) => file.includes("assay-")));
    assert.deepEqual(await call("measured"), expected[2]);
    assert.ok(requests.some((file) => file.includes("assay-")));
  });
}
