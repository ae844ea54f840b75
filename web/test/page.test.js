// The real page, in the browser that the first argument names.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { download } from "./support/browsers.js";
import { drop, eventually, folder, hostile, name, site, stubClipboard, visit } from "./support/page.js";
import { dist, nativeCommand, storedFile } from "./support/programs.js";

const native = (...words) => execFileSync(nativeCommand, words, { encoding: "utf8" });
const few = "measure?benchmarks=f32-fma-scalar,read-linear";
/** The f64 row is skipped at once, and the others take long. */
const slow = "measure?length=full&benchmarks=multiply-add";

async function runToTheEnd(page) {
  await page.click("#start");
  return page.innerText("#verdict");
}

async function saved(page) {
  const file = await download(page, "#save-json", path.join(folder, "saved.json"));
  return { file, ...JSON.parse(fs.readFileSync(file, "utf8")) };
}

test("the page is one small file", () => {
  assert.deepEqual(fs.readdirSync(path.join(dist, "web")), ["index.html"]);
  assert.ok(gzipSync(fs.readFileSync(path.join(dist, "web", "index.html"))).length <= 2e6);
});

test("one button verifies every benchmark, and the native command reads the saved file", () =>
  visit("measure", async (page) => {
    await page.fill("[name=device-name]", hostile);
    assert.match(await runToTheEnd(page), /Every answer was right/);
    assert.equal(await page.innerText("h1"), hostile);
    await page.locator("#roofline circle").first().waitFor();
    assert.ok((await page.locator(".trait .versus").count()) >= 8);
    assert.equal(await page.locator("img").count(), 0);

    const result = await saved(page);
    assert.match(result.runtime, name === "firefox" ? /^Firefox \d+$/ : /^Chromium \d+$/);
    assert.equal(result.system, "Linux");
    console.log(`The quick run took ${result.duration_s} s.`);
    const known = JSON.parse(native("list", "--json", "-")).benchmarks;
    assert.deepEqual([...new Set(result.results.map(({ id }) => id))].sort(), known.filter(({ group }) => group !== "on-request").map(({ id }) => id).sort());
    for (const row of result.results.filter(({ status }) => status !== "ok")) {
      assert.equal(row.status, "skipped", row.id);
      assert.match(row.reason, /needs the \w+ feature|needs a buffer of|over this device's limit/);
    }
    // A row that is timed by a rounded clock is long enough, or says that it is not.
    assert.ok(result.results.find(({ id }) => id === "submit-roundtrip").clock_step_ns >= 5000);
    for (const row of result.results.filter(({ status }) => status === "ok")) {
      const isCoarse = (row.clock_step_ns ?? 0) / Math.min(...row.samples_ns) > 0.005;
      assert.equal((row.notes ?? []).some((note) => note.startsWith("coarse")), isCoarse, row.id);
    }
    const verified = result.results.filter(({ verified: is }) => is).length;
    assert.ok(verified >= 90);
    assert.match(native("report", result.file), new RegExp(`${verified} verified`));
    const html = await download(page, "#save-html", path.join(folder, "saved.html"));
    assert.match(fs.readFileSync(html, "utf8"), /<script id="results"[^]*"f32-fma-scalar"/);

    await page.click("#methods summary");
    await page.click(".method summary");
    assert.match(await page.innerText(".method"), /Counted[^]*Checked[^]*units of work took/);
    await page.goto(`${site.address}#results`);
    await page.reload();
    assert.equal(await page.innerText("#own a[href*=open]"), hostile);
    assert.deepEqual([...new Set(site.requests)], ["/"]);
  }));

test("it works from a file, with a keyboard, on a phone", () =>
  visit(few, async (page) => {
    const fits = () => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);
    await page.locator("#start").waitFor();
    assert.ok(await fits());
    assert.ok(await page.locator("nav").evaluate((nav) => nav.scrollWidth <= nav.clientWidth));
    await page.press("[name=device-name]", "Enter");
    assert.match(await page.innerText("#verdict"), /2 programs gave the same answers/);
    await page.locator("#roofline").waitFor();
    assert.ok(await fits());
  }, { address: pathToFileURL(path.join(dist, "web", "index.html")).href, viewport: { width: 360, height: 740 } }));

test("Stop ends a worker that hangs, and keeps the finished rows", () =>
  visit("measure?benchmarks=f32-fma-scalar,f32-fma-vec4,read-linear", async (page) => {
    await page.click("#start");
    await page.locator(".live [data-status=ok]").waitFor();
    await page.click("#stop");
    assert.match(await page.innerText("#verdict"), /Stopped early[^]*1 program had finished/);
    const result = await saved(page);
    assert.deepEqual([result.complete, result.failure], [false, "interrupted"]);
    assert.deepEqual(result.results.map(({ status }) => status).sort(), ["not_run", "not_run", "ok"]);
  }, {
    inWorker: () => {
      const send = postMessage;
      self.postMessage = (message) => {
        send(message);
        while (new TextDecoder().decode(message).startsWith('{"row"'));
      };
    },
  }));

test("a planted wrong answer is shown as wrong, with no figure", () =>
  visit(few, async (page) => {
    assert.match(await runToTheEnd(page), /gave wrong answers[^]*1 program came out wrong, and 1 right/);
    assert.match(await page.innerText(".problem h3"), /read-linear\s+wrong/);
    const row = (await saved(page)).results.find(({ id }) => id === "read-linear");
    assert.deepEqual([row.status, row.value], ["wrong", undefined]);
  }, {
    inWorker: () => {
      const create = GPUDevice.prototype.createShaderModule;
      GPUDevice.prototype.createShaderModule = function ({ label, code }) {
        return create.call(this, { code: label === "read-linear" ? code.replace("sums[tile] = sum;", "sums[tile] = sum + 1u;") : code });
      };
    },
  }));

test("a device that is lost in mid-run ends in a report of what was finished", () =>
  visit("measure?benchmarks=f32-fma-scalar,f32-fma-vec4,read-linear", async (page) => {
    assert.match(await runToTheEnd(page), /The device failed[^]*the device was lost[^]*1 program had finished/);
    const statuses = (await saved(page)).results.map(({ status }) => status);
    assert.ok(statuses.includes("ok") && !statuses.includes("wrong"), String(statuses));
  }, {
    inWorker: () => {
      const request = GPUAdapter.prototype.requestDevice;
      GPUAdapter.prototype.requestDevice = async function (descriptor) {
        return (self.device = await request.call(this, descriptor));
      };
      const send = postMessage;
      self.postMessage = (message) => {
        send(message);
        if (message && new TextDecoder().decode(message).startsWith('{"row"')) self.device.destroy();
      };
    },
  }));

test("a worker that dies ends in a report", () =>
  visit(few, async (page) => {
    assert.match(await runToTheEnd(page), /The device failed[^]*ended early[^]*planted/);
  }, { inWorker: () => setTimeout(() => reportError(new Error("planted"))) }));

test("a reload in mid-run keeps what was finished", () =>
  visit(slow, async (page) => {
    await page.click("#start");
    await page.click("nav >> text=Results");
    await page.locator("#own li", { hasText: "incomplete" }).waitFor();
    await page.click("nav >> text=Measure");
    await page.locator(".live [data-status=skipped]").first().waitFor();
    await page.waitForFunction(() => window.isStored);
    await page.reload();
    assert.match(await page.innerText(".notice"), /reloaded[^]*has been kept/);
    await page.click("text=Show it");
    assert.match(await page.innerText("#verdict"), /Stopped early/);
    assert.equal((await saved(page)).results.find(({ id }) => id === "f64-fma-scalar").reason, "needs the f64 feature");
  }, {
    inPage: () => {
      const put = IDBObjectStore.prototype.put;
      IDBObjectStore.prototype.put = function (record) {
        if (record.text.includes("needs the f64 feature")) this.transaction.addEventListener("complete", () => (window.isStored = true));
        return put.call(this, record);
      };
    },
  }));

test("a hidden tab pauses, drops its sample and says so", () =>
  visit(few, async (page) => {
    await page.click("#start");
    await page.waitForFunction(() => document.hidden);
    await page.locator("text=paused while this tab was hidden").waitFor();
    const before = await page.evaluate(() => window.heard);
    await page.waitForTimeout(1500);
    assert.ok((await page.evaluate(() => window.heard)) <= before + 1);
    await page.evaluate(() => window.hide(false));
    assert.match(await page.innerText("#verdict"), /Every answer was right[^]*dropped because the tab was hidden/);
  }, {
    inPage: () => {
      window.heard = 0;
      window.hide = (hidden) => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      };
      window.Worker = class extends Worker {
        constructor(address) {
          super(address);
          this.addEventListener("message", ({ data }) => {
            ++window.heard;
            if (window.wasHidden || !new TextDecoder().decode(data).includes('"sampling"')) return;
            window.wasHidden = true;
            window.hide(true);
          });
        }
      };
    },
    // A sample lasts long enough for the news to reach the worker.
    inWorker: () => {
      const send = postMessage;
      self.postMessage = (message) => {
        send(message);
        self.isSampling = message && new TextDecoder().decode(message).includes('"sampling"');
      };
      const map = GPUBuffer.prototype.mapAsync;
      GPUBuffer.prototype.mapAsync = async function (...values) {
        await map.apply(this, values);
        if (self.isSampling && !self.wasSlowed) self.wasSlowed = await new Promise((resolve) => addEventListener("message", resolve, { once: true }));
      };
    },
  }));

test("Check says whose defect a deviation is, and copies it for a bug report", () =>
  visit("check?checks=integer-shifts,barriers", async (page) => {
    assert.match(await runToTheEnd(page), /1 deviation[^]*2 checks passed/);
    assert.match(await page.innerText(".problem"), /integer-shifts[^]*Whose defect\s+The WebGPU runtime's/);
    await page.click("text=Copy for a bug report");
    const text = await page.evaluate(() => window.copied);
    assert.match(text, /Through (Chromium|Firefox) \d+ on Linux[^]*Expected[^]*3; 6; 6[^]*Found[^]*gave 0[^]*runtime's, not the driver's/);
    assert.doesNotMatch(text, /barriers/);
    assert.match(native("report", (await saved(page)).file), /defect is the WebGPU runtime's/);
  }, {
    inPage: stubClipboard,
    inWorker: () => {
      const create = GPUDevice.prototype.createShaderModule;
      GPUDevice.prototype.createShaderModule = function ({ code }) {
        return create.call(this, { code: code.replace("a << b", "select(0u, a << b, b < 32u)") });
      };
    },
  }));

test("a link that names no benchmark says so", () =>
  visit("measure?benchmarks=<b>nonsense", async (page) => {
    await page.click("#start");
    assert.match(await page.innerText(".notice"), /<b>nonsense/);
    await page.locator("#start").waitFor();
  }));

test("files from any front open and compare, and a bad file costs nothing", () =>
  visit("results", async (page) => {
    const run = fs.readFileSync(storedFile("run"), "utf8");
    await drop(page, {
      "cut.json": run.slice(0, 5000),
      "other.json": '{"a": 1}',
      [`${hostile}.png`]: "\x89PNG",
      "wide.json": Buffer.from(`\ufeff${run.slice(0, 100)}`, "utf16le"),
      "run.json": `\ufeff${run}`,
      "slowed.json": fs.readFileSync(storedFile("run-slowed")),
    });
    await page.locator("#own li").nth(1).waitFor();
    const said = await page.innerText(".notices");
    for (const cause of [/cut.json: truncated/, /other.json: not a gpuassay result/, /alert\(1\).*not JSON/, /wide.json is not UTF-8/]) assert.match(said, cause);
    assert.equal(await page.locator("img").count(), 0);

    await page.locator("#own li", { hasText: "run.json" }).locator("input").check();
    await page.locator("#own li", { hasText: "slowed.json" }).locator("input").check();
    await page.click("#compare");
    const { rows } = JSON.parse(spawnSync(nativeCommand, ["compare", storedFile("run"), storedFile("run-slowed"), "--json", "-"]).stdout);
    const slower = rows.filter(({ verdict }) => verdict === "slower").length;
    assert.ok(slower > 0);
    await page.locator("#comparison table").first().waitFor();
    assert.equal(await page.locator("#comparison .tall td .bad").count(), slower);
    await page.locator("#bars .change.bad", { hasText: "+10.3% time, slower" }).waitFor();

    await page.goto(`${site.address}#results?before=nvidia-h200&after=nvidia-h200-chromium`);
    await page.locator(".warnings", { hasText: /runtime differs: wgpu-native.*Chromium/ }).waitFor();
    await page.goto(`${site.address}#results`);
    await page.locator("#own button").first().click();
    await page.click("text=Undo");
    await page.locator("#own li").nth(1).waitFor();
  }));

test("every kind of file from version 0.1.0 opens", () =>
  visit("results", async (page) => {
    for (const [kind, section] of Object.entries({ run: "caches", sweep: "sweeps", kernel: "rankings", check: "precision", soak: "soak" })) {
      await drop(page, { [`${kind}.json`]: fs.readFileSync(storedFile(kind)) });
      await page.locator(`section#${section}`).waitFor();
    }
  }));

test("a record of the first stored format opens", () =>
  visit("results", async (page) => {
    await page.locator("#references li").first().waitFor();
    await page.evaluate((text) => new Promise((resolve) => {
      indexedDB.open("gpuassay", 1).onsuccess = ({ target }) => {
        const transaction = target.result.transaction("results", "readwrite");
        transaction.objectStore("results").put({ id: "kept", name: "", storedAt: 1, text });
        transaction.oncomplete = () => resolve();
      };
    }), fs.readFileSync(storedFile("run"), "utf8"));
    await page.reload();
    await page.click("#own li a");
    assert.match(await page.innerText("#verdict"), /132 programs gave the same answers/);
  }));

/** Runs in the page. The storage answers nothing until the test calls `releaseStorage`. */
function holdStorage() {
  const released = new Promise((resolve) => (window.releaseStorage = resolve));
  Object.defineProperty(IDBTransaction.prototype, "oncomplete", {
    set(listener) {
      this.addEventListener("complete", () => released.then(listener));
    },
  });
}

test("the list is not called empty before the storage has been read", () =>
  visit("results", async (page) => {
    assert.match(await page.innerText("#own .note"), /^Reading/);
    await page.evaluate(() => window.releaseStorage());
    await page.locator("#references li").first().waitFor();
    assert.match(await page.innerText("#own .note"), /^Nothing yet/);
  }, { inPage: holdStorage }));

test("files that are dropped on another view are listed before they are stored, and a refusal is still shown", () =>
  visit("measure", async (page) => {
    await drop(page, { "other.json": '{"a": 1}', "run.json": fs.readFileSync(storedFile("run")) });
    await eventually(() => page.locator("#own li").count(), 1);
    assert.match(await page.innerText(".notices"), /other.json: not a gpuassay result/);
  }, { inPage: holdStorage }));

const brokenStorage = {
  "its storage is full": () => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  },
  "it does not allow": () => {
    Object.defineProperty(window, "indexedDB", {
      get() {
        throw new DOMException("forbidden", "SecurityError");
      },
    });
  },
};
for (const [cause, breakStorage] of Object.entries(brokenStorage)) {
  test(`a result can still be saved when the browser says that ${cause}`, () =>
    visit(few, async (page) => {
      assert.match(await runToTheEnd(page), /Every answer was right/);
      assert.ok((await page.innerText(".notice")).includes(cause));
      assert.equal((await saved(page)).complete, true);
    }, { inPage: breakStorage }));
}

const lacks = {
  "lacks WebGPU": () => delete Navigator.prototype.gpu,
  "lacks WebAssembly's JSPI": () => delete WebAssembly.Suspending && delete WebAssembly.promising,
  "offers no GPU": () => navigator.gpu && (navigator.gpu.requestAdapter = async () => null),
};
for (const [words, inPage] of Object.entries(lacks)) {
  test(`a browser that ${words} is told so, and still opens files`, () =>
    visit("measure", async (page) => {
      assert.equal(await page.innerText(".obstacle h2"), `This browser ${words}`);
      await drop(page, { "run.json": fs.readFileSync(storedFile("run")) });
      await page.locator("#overview").waitFor();
      assert.equal((await saved(page)).results.length, 132);
    }, { inPage }));
}
