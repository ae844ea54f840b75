// Runs the web page in a headless browser, as a visitor would, and saves its result file.
//
//   node web/benchmarks/page.js BROWSER VIEW FILE
//   node web/benchmarks/page.js chromium-gpu 'measure?length=full' page.json
//
// BROWSER is firefox, chromium (on its software adapter), chromium-gpu, or chromium-developer (on
// the GPU, with Chromium's developer features).
import path from "node:path";

import { download, launch, serve } from "../test/support/browsers.js";
import { dist } from "../test/support/programs.js";

/** Runs in the page, because Playwright looks for an element only twice a second. */
function pressAndWait() {
  const began = performance.now();
  document.querySelector("#start").click();
  return new Promise((resolve) => {
    new MutationObserver(() => {
      const verdict = document.querySelector("#verdict h2")?.textContent;
      if (verdict) resolve({ seconds: (performance.now() - began) / 1000, verdict });
    }).observe(document.body, { childList: true, subtree: true });
  });
}

const [name, view, file] = process.argv.slice(2);
const { address } = await serve(path.join(dist, "web"));
const browser = await launch(name);
try {
  const page = await browser.newPage();
  page.on("console", (message) => console.error(message.text()));
  await page.goto(`${address}#${view}`);
  await page.locator("#start").waitFor();
  const usable = await page.evaluate(() => performance.now());
  const { seconds, verdict } = await page.evaluate(pressAndWait);
  await download(page, "#save-json", file);
  console.log(`${name} ${view}: usable after ${usable.toFixed(0)} ms; ${seconds.toFixed(1)} s from the button to "${verdict}"`);
} finally {
  await browser.close();
}
