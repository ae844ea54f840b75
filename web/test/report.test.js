// Opens reports made from real results in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { launch } from "./support/browsers.js";
import { nativeCommand, storedFile, temporaryFolder } from "./support/programs.js";

const browser = await launch("chromium");
const folder = temporaryFolder();
after(() => browser.close());

const load = (name) => JSON.parse(fs.readFileSync(storedFile(name), "utf8"));
const total = (rows, field) => rows.reduce((sum, row) => sum + row[field].length, 0);

/** Hands `look` the page of `results`, which must make no complaint and no request. */
async function inspect(results, look, options = {}) {
  const files = results.map((result, i) => {
    fs.writeFileSync(path.join(folder, `${i}.json`), JSON.stringify(result));
    return path.join(folder, `${i}.json`);
  });
  const url = pathToFileURL(path.join(folder, "report.html"));
  execFileSync(nativeCommand, ["report", ...files, "--html", path.join(folder, "report.html")]);
  const page = await browser.newPage(options);
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url() === url.href || faults.push(request.url()));
  await page.goto(url.href);
  await look(page, (selector) => page.locator(selector).count());
  assert.deepEqual(faults, []);
  await page.close();
}

test("a run has its headline, roofline, bars, curves and samples", () => {
  const run = load("run");
  const single = run.results.filter((row) => Object.keys(row.params).length === 0);
  return inspect([run], async (page, count) => {
    assert.match(await page.innerText(".summary"), /NVIDIA H100[^]*132 verified[^]*66\.\d TFLOP\/s/);
    assert.equal(await count("#roofline [aria-label=line] path"), 1);
    assert.equal(await count("#roofline circle"), 7);
    assert.equal(await count("#bars [aria-label=rect] rect, #bars tbody tr"), single.length);
    assert.equal(await count("#caches circle"), run.results.length - single.length);
    assert.equal(await count("#samples .kept circle"), total(run.results, "samples_ns"));
    await page.locator("#roofline circle").first().hover({ force: true });
    await page.locator("#roofline [aria-label=tip]", { hasText: "sustained" }).waitFor();
  });
});

test("madd has its four plots, and samples that were set aside are marked", () => {
  const sweep = load("sweep");
  assert.ok(total(sweep.results, "discarded_ns") > 0);
  return inspect([sweep], async (page, count) => {
    assert.deepEqual(await page.locator("#sweeps h3").allInnerTexts(), ["madd at workgroup_size=64", "madd at ops=16", "madd at ops=64", "madd at ops=256"]);
    assert.equal(await count("#sweeps [aria-label=line] path"), 4 * 9);
    assert.equal(await count("#samples .aside path"), total(sweep.results, "discarded_ns"));
  });
});

test("files are overlaid, with a kernel on the roofline and the tables of a check", () =>
  inspect(["run", "run-again", "kernel", "check", "soak"].map(load), async (page, count) => {
    assert.equal(await count(".summary"), 5);
    assert.equal(await count("#caches [aria-label=line] path"), 2 * 2);
    assert.equal(await count("#roofline circle"), 2 * 7 + 9);
    assert.equal(await count("#rankings [aria-label=rect] rect"), 9);
    assert.equal(await count("#precision tr:has-text('512x512x512')"), 3 * 2);
    assert.equal(await count("#soak [aria-label=line] path"), 3);
  }));

test("on a phone it fits, filters and turns dark", () =>
  inspect(["run", "sweep", "check"].map(load), async (page, count) => {
    assert.ok(await page.evaluate("document.documentElement.scrollWidth <= 390"));
    await page.fill("#filter", "-LINEAR memory");
    await page.locator("#caches").waitFor({ state: "detached" });
    assert.equal(await count("#bars [aria-label=rect] rect"), 3);
    await page.click("#theme");
    assert.equal(await page.evaluate("getComputedStyle(document.body).backgroundColor"), "rgb(20, 22, 26)");
  }, { viewport: { width: 390, height: 800 } }));

test("names stay text", () => {
  const name = "</script><img src=x onerror=alert(1)><!--";
  const run = load("run");
  run.adapter.name = run.host = run.results[0].id = run.results[0].group = name;
  Object.assign(run.results[1], { status: "wrong", reason: name });
  return inspect([run], async (page, count) => {
    assert.equal(await page.innerText(".summary h2"), name);
    assert.ok((await page.innerText("#failures")).includes(name));
    assert.equal(await count("img"), 0);
  });
});
