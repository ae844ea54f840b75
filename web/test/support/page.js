// Opens the built page in the browser that the test's first argument names.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

import { launch, serve } from "./browsers.js";
import { dist, skip, temporaryFolder } from "./programs.js";

if (!fs.existsSync(path.join(dist, "web"))) skip("This needs `make web`.");
export const name = process.argv[2] ?? "chromium";
const browser = await launch(name);
after(() => browser.close());
export const folder = temporaryFolder();
export const site = await serve(path.join(dist, "web"));
export const hostile = "</script><img src=x onerror=alert(1)><!--";

/**
 * Opens the page in a new profile. `inPage` and `inWorker` are functions that run there first. No
 * address or setting of the page can plant a fault, so the tests change the browser around it.
 */
export async function visit(view, look, { inPage, inWorker, address = site.address, ...options } = {}) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(900_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  if (inPage) await page.addInitScript(inPage);
  if (inWorker) {
    await page.addInitScript((prefix) => {
      const original = URL.createObjectURL;
      URL.createObjectURL = (blob) => original(blob.type === "text/javascript" ? new Blob([prefix, blob], blob) : blob);
    }, `(${inWorker})();`);
  }
  try {
    await page.goto(`${address}#${view}`);
    await look(page);
    // Firefox reports these when a worker is ended in the middle of a frame.
    assert.deepEqual(errors.filter((message) => name !== "firefox" || !["Buffer unmapped", "undefined"].includes(message)), []);
  } finally {
    await page.close();
  }
}

/**
 * Calls `read` until it returns `expected`, and fails after two minutes. Use it for counts and
 * screenshots, which Playwright takes at once, even if the page is still catching up.
 */
export async function eventually(read, expected) {
  const end = Date.now() + 120_000;
  let found;
  while (!isDeepStrictEqual(found = await read(), expected) && Date.now() < end) await sleep(100);
  assert.deepEqual(found, expected);
}

export function drop(page, files) {
  return page.evaluate((all) => {
    const transfer = new DataTransfer();
    for (const [fileName, bytes] of all) transfer.items.add(new File([new Uint8Array(bytes)], fileName));
    dispatchEvent(Object.assign(new Event("drop"), { dataTransfer: transfer }));
  }, Object.entries(files).map(([fileName, content]) => [fileName, [...Buffer.from(content)]]));
}

export function stubClipboard() {
  if (navigator.clipboard) navigator.clipboard.writeText = async (text) => (window.copied = text);
}
