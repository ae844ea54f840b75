// Measures the page's Graph view in a headless browser, while it lays out and draws a sample.
//
//   node web/benchmarks/graph-view.js BROWSER SAMPLE SCREENSHOT [WIDTHxHEIGHT] [SECONDS]
//   node web/benchmarks/graph-view.js chromium-gpu million graph.png 1920x1080 10
//
// BROWSER is as in page.js. A frame counts once the device has finished it, which the view learns
// by reading back a few bytes that the frame writes last. The layout is resumed whenever it rests.
// Last, Chromium shows empty frames of the same size, which tells what the direct route to the screen costs.
import path from "node:path";

import { launch, serve } from "../test/support/browsers.js";
import { legendColoursShown } from "../test/support/canvas.js";
import { dist } from "../test/support/programs.js";
import { emptyFrames } from "./empty-frames.js";

/** Runs in the page. Returns the view's tallies over `seconds`, and how often the page itself was drawn. */
async function watch(seconds) {
  const status = document.querySelector("#graph-status");
  const tallies = [];
  // The tally that is there already may be from before a rest.
  const stale = status.dataset.pace;
  const observer = new MutationObserver(() => {
    if (status.dataset.layout !== "running") document.querySelector("#pause").click();
    const pace = JSON.parse(status.dataset.pace);
    if (status.dataset.pace !== stale && pace.frames !== tallies.at(-1)?.frames) tallies.push(pace);
  });
  observer.observe(status, { attributes: true });
  if (status.dataset.layout !== "running") document.querySelector("#pause").click();
  let pageFrames = 0;
  for (const end = performance.now() + 1000 * seconds; performance.now() < end; ++pageFrames) await new Promise(requestAnimationFrame);
  observer.disconnect();
  return { tallies, pageFramesPerSecond: pageFrames / seconds };
}

function summary({ tallies, pageFramesPerSecond }, edges) {
  if (tallies.length < 2) throw new Error("too few frames were finished");
  const rate = (name, from, to) => (1000 * (to[name] - from[name])) / (to.milliseconds - from.milliseconds);
  const whole = (name) => rate(name, tallies[0], tallies.at(-1));
  const slowest = Math.min(...tallies.slice(1).map((tally, index) => rate("frames", tallies[index], tally)));
  const share = whole("edgeShares") / whole("frames");
  return `${whole("frames").toFixed(1)} frames/s (${slowest.toFixed(1)} in the slowest half second), ${whole("iterations").toFixed(1)} iterations/s, `
    + `${(100 * share).toFixed(1)}% of the edges in a frame (about ${Math.round(share * edges).toLocaleString("en")}), `
    + `${(100 * whole("hostFrames") / whole("frames")).toFixed(0)}% of the frames through the host, canvas ${tallies[0].canvas.join("x")}, main thread ${pageFramesPerSecond.toFixed(1)} frames/s`;
}

/** Chromium's own word for whether the GPU or the host composes the page. */
async function compositing(browser) {
  const { gpu } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getInfo");
  return gpu.featureStatus.gpu_compositing;
}

const [name, sample, screenshot, size = "1920x1080", seconds = "10"] = process.argv.slice(2);
const [width, height] = size.split("x").map(Number);
const { address } = await serve(path.join(dist, "web"));
const browser = await launch(name);
try {
  const page = await browser.newPage({ viewport: { width, height } });
  page.on("console", (message) => console.error(message.text()));
  await page.goto(`${address}#graph`);
  await page.click(`#sample-${sample}`);
  const began = performance.now();
  const reached = async (selector) => {
    await page.locator(`${selector}, #graph-messages .bad, .obstacle`).first().waitFor({ timeout: 300_000 });
    for (const failure of await page.locator("#graph-messages .bad, .obstacle").allInnerTexts()) throw new Error(failure);
    return ((performance.now() - began) / 1000).toFixed(1);
  };
  const [shown, coloured] = [await reached(".explorer"), await reached('[data-look="community pagerank"]')];
  const counts = await page.innerText("#counts");
  const edges = Number(/([\d,]+) edges/.exec(counts)[1].replaceAll(",", ""));
  console.log(`${name}, ${counts}: shown after ${shown} s, with communities and PageRank after ${coloured} s`);

  const watched = await page.evaluate(watch, Number(seconds));
  const whole = summary(watched, edges);
  await page.screenshot({ path: screenshot });
  if (!(await legendColoursShown(page)).includes(true)) throw new Error("the screen does not show the graph");
  console.log(`The whole layout: ${whole}`);
  await page.locator("canvas").focus();
  for (let step = 0; step < 5; ++step) await page.keyboard.press("+");
  console.log(`Zoomed in 7.6 times: ${summary(await page.evaluate(watch, Number(seconds) / 2), edges)}`);
  await page.screenshot({ path: screenshot.replace(/(\.\w+)$/, "-zoomed$1") });

  // In Firefox, a plain wait for the device takes 100 ms, which would hide that cost.
  if (name.startsWith("chromium")) {
    const empty = await emptyFrames(page, watched.tallies[0].canvas, Number(seconds) / 2);
    console.log(`Empty frames: ${empty.framesPerSecond.toFixed(1)} frames/s, ${empty.milliseconds.toFixed(1)} ms in a frame, GPU compositing ${await compositing(browser)}`);
  }
} finally {
  await browser.close();
}
