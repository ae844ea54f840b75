// Opens reports made from real results in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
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
    assert.equal(await count("#bars .bar"), single.length);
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
    assert.equal(await count("#rankings .bar"), 9);
    assert.equal(await count("#precision tr:has-text('512x512x512')"), 3 * 2);
    assert.equal(await count("#soak [aria-label=line] path"), 3);
  }));

test("on a phone it fits, filters and turns dark", () =>
  inspect(["run", "sweep", "check"].map(load), async (page, count) => {
    assert.ok(await page.evaluate("document.documentElement.scrollWidth <= 390"));
    await page.fill("#filter", "-LINEAR memory");
    await page.locator("#caches").waitFor({ state: "detached" });
    assert.equal(await count("#bars .bar"), 3);
    await page.click("#theme");
    assert.equal(await page.evaluate("getComputedStyle(document.body).backgroundColor"), "rgb(20, 22, 26)");
  }, { viewport: { width: 390, height: 800 } }));

const column = (page, section, label) => page.locator(`${section} td[data-label="${label}"]`).allTextContents();

async function filter(page, typed) {
  await page.fill("#filter", typed);
  await page.locator("#count", { hasText: `“${typed}”` }).waitFor();
  return Number.parseInt(await page.innerText("#count"));
}

test("each benchmark says what it measures and why, and the caches have their sizes", () =>
  inspect([load("run")], async (page, count) => {
    assert.equal(await count("#bars .entry p > .faint"), await count("#bars .entry"));
    assert.match(await page.innerText("#bars"), /this is their ceiling[^]*read-linear Reading device memory in order/);
    assert.deepEqual(await column(page, "#caches", "size"), ["about 208 KiB", "about 52 MiB", ""]);
  }));

test("overlaid runs have the change and the verdict of compare, and hosts stay apart", () =>
  inspect([load("run"), { ...load("run-slowed"), host: "node2" }], async (page) => {
    const { rows } = JSON.parse(spawnSync(nativeCommand, ["compare", storedFile("run"), storedFile("run-slowed"), "--common", "--json", "-"]).stdout);
    const expected = rows.map((row) => `${Math.abs(100 * (row.best_ratio - 1)).toFixed(1)}% time, ${row.verdict}`);
    assert.deepEqual((await page.locator("#bars .change").allInnerTexts()).map((text) => text.slice(1)).sort(), expected.sort());
    assert.match(await page.innerText("#changes"), /on node2, 1 against .* on vm, 0[^]*Regression[^]*f32-fma-scalar\s+slower\s+66.1 TFLOP\/s\s+59.9 TFLOP\/s\s+\+10.3%/);
    assert.equal(await filter(page, "slower"), 1);
  }));

test("a sweep names its best point, and its table sorts by number", () => {
  const sweep = load("sweep");
  const [best, ...rest] = sweep.results.toSorted((a, b) => b.value - a.value).map(({ params }) => `ops=${params.ops} threads=${params.threads} workgroup_size=${params.workgroup_size}`);
  return inspect([sweep], async (page) => {
    assert.ok((await page.innerText(".tile")).endsWith(best));
    await page.click("#rows summary");
    for (const first of [rest.at(-1), best]) {
      await page.click("#rows th >> text=best");
      assert.equal((await column(page, "#rows", "benchmark"))[0], `madd ${first}`);
    }
  });
});

test("a kernel has a winner for every size", () => {
  const kernel = load("kernel");
  const sizes = [1, 2, 3, 4, 5, 6];
  const problem = kernel.axes.find((axis) => axis.problem);
  problem.values = sizes;
  kernel.results = sizes.flatMap((size) => kernel.results.map((row) => ({ ...row, params: { ...row.params, [problem.name]: size } })));
  return inspect([kernel], async (page) => {
    assert.deepEqual((await column(page, "#winners", "problem")).map((text) => Number(new RegExp(`${problem.name}=(\\d+)`).exec(text)[1])), sizes);
  });
});

test("an error that was not measured is a dash, and an exact result is 0", () =>
  inspect([load("check")], async (page) => {
    const errorsOf = async (id) => (await page.locator("#precision tr", { has: page.getByText(id, { exact: true }) }).locator("td").allInnerTexts()).slice(4);
    assert.deepEqual(await errorsOf("f32-div"), ["1.971", "–", "58.6131668", "7.73435163"]);
    assert.deepEqual(await errorsOf("f32-sin"), ["–", "3.44e-7", "-0.655214489", "–"]);
    assert.deepEqual(await errorsOf("f32-to-i32"), ["0", "–", "0", "–"]);
  }));

/** A soak of two cards on `host`. The second card's scan slows down, and its matmul is the faster. */
function soakOfTwo(host) {
  const soak = { ...load("soak"), host };
  soak.adapters.push({ ...soak.adapters[0], index: 1, name: "Second card" });
  for (const check of structuredClone(soak.checks)) {
    check.measurements.forEach((stretch, i) => { stretch.value *= check.id === "soak-scan" ? 1 - 0.05 * i : 2; });
    soak.checks.push({ ...check, adapter: 1 });
  }
  return soak;
}

test("a soak that slowed is marked, each card keeps its colour, and every adapter is named", () =>
  inspect([soakOfTwo("node1"), soakOfTwo("node2")], async (page, count) => {
    assert.match(await page.innerText(".summary"), /2 adapters of node1[^]*0: NVIDIA H100[^]*4 passed[^]*1: Second card[^]*1 throttled/);
    assert.equal(await count("#checks .card"), 4);
    assert.equal(await count("#soak .caution"), 2);
    const colours = () => page.locator("#soak [aria-label=line]").evaluateAll((charts) => charts.map((lines) => [...lines.querySelectorAll(":scope > path")].map((line) => line.getAttribute("stroke"))));
    const [matmul, ...others] = await colours();
    assert.equal(new Set(matmul).size, 4);
    assert.deepEqual(others, [matmul, matmul]);
    assert.equal(await filter(page, "throttled"), 2);
    assert.deepEqual(await colours(), [[matmul[1], matmul[3]]]);
  }));

test("the filter takes words, globs and statuses, and counts the rows", () => {
  const run = load("run");
  Object.assign(run.results[0], { status: "unverified" });
  Object.assign(run.results[1], { status: "not_run" });
  const listed = (...globs) => JSON.parse(execFileSync(nativeCommand, ["list", ...globs, "--json", "-"])).benchmarks.filter(({ id }) => run.results.some((row) => row.id === id)).length;
  return inspect([run], async (page) => {
    for (const globs of [["f32-*"], ["*-linear", "[iu]8-dp4?"], ["f[!1]*-[a-d]*"], ["atomic?"]]) assert.equal(await filter(page, globs.join(" ")), listed(...globs), String(globs));
    for (const [typed, rows] of Object.entries({ verified: 130, unverified: 1, "not run": 1, "'f32-fma-*' OK": 4, "f16 sqrt": 2, "(": 0, wrong: 0 })) {
      assert.equal(await filter(page, typed), rows, typed);
    }
    assert.match(await page.innerText("#count"), /^0 of 132 rows match/);
  });
});

const everyKind = () => [...["run", "run-slowed", "sweep", "kernel", "check"].map(load), soakOfTwo("a-host-with-a-very-long-name.cluster.example")];

/** The text of all that reaches past the side of its card. */
const cutOff = (page) => page.locator(".card :is(td, th, text, .bar, .badge)").evaluateAll((all) => all.filter((node) => {
  const [own, card] = [node, node.closest(".card")].map((one) => one.getBoundingClientRect());
  return own.width > 0 && (own.left < card.left || own.right > card.right);
}).map((node) => node.textContent));

test("nothing is cut off on a phone", () =>
  inspect(everyKind(), async (page) => {
    await page.locator("details").evaluateAll((all) => all.forEach((details) => { details.open = true; }));
    await page.locator("#rows td").first().waitFor();
    assert.deepEqual(await cutOff(page), []);
  }, { viewport: { width: 360, height: 800 } }));

test("paper is light, has every section open and clips nothing, and the screen is left as it was", () =>
  inspect(everyKind(), async (page, count) => {
    const closed = await count("details:not([open])");
    await page.evaluate("addEventListener('beforeprint', () => { window.closedOnPaper = document.querySelectorAll('details:not([open])').length; })");
    await page.pdf({ pageRanges: "1" });
    assert.ok(closed > 0);
    assert.deepEqual([await page.evaluate("closedOnPaper"), await count("details:not([open])")], [0, closed]);
    await page.emulateMedia({ media: "print" });
    await page.evaluate("dispatchEvent(new Event('beforeprint'))");
    assert.equal(await page.evaluate("getComputedStyle(document.body).color"), "rgb(27, 30, 35)");
    assert.deepEqual(await cutOff(page), []);
  }, { colorScheme: "dark", viewport: { width: 700, height: 1000 } }));

test("a thousand files make a small overview, which names the bad devices", () => {
  const run = load("run");
  const fleet = Array.from({ length: 1000 }, (_, i) => ({ ...run, host: `node${i}` }));
  fleet[7].results = run.results.map((row) => (row.id === "read-linear" ? { ...row, work_per_sample: row.work_per_sample / 2 } : row));
  fleet[500].results = run.results.map((row, i) => (i === 0 ? { ...row, status: "wrong", reason: "<b>planted</b>" } : row));
  fleet[999].host = "node0";
  return inspect(fleet, async (page) => {
    assert.ok(fs.statSync(path.join(folder, "report.html")).size < 1e6);
    assert.equal(await page.innerText(".summary h2"), "2 of 1000 devices need attention");
    assert.match(await page.innerText("#attention"), /node500, adapter 0\s+wrong.*<b>planted<\/b>[^]*node7, adapter 0\s+slow.*read-linear takes 100% longer/);
    assert.match(await page.locator("#spreads tr", { hasText: "read-linear" }).innerText(), /3.21 TB\/s\s+1.61 TB\/s\s+50.0% under\s+node7,/);
    assert.equal(await filter(page, "node1?"), 10);
  });
});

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
