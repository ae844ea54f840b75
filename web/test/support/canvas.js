import { decode } from "fast-png";

/** The canvas as the screen shows it: a CSS colour for each pixel, row by row. */
async function coloursShown(page) {
  const { data, channels, width, height } = decode(await page.locator("canvas").screenshot());
  return { width, height, colours: Array.from({ length: width * height }, (_, at) => `rgb(${data.subarray(at * channels, at * channels + 3).join(", ")})`) };
}

/** For each colour in the Graph view's legend, whether the screen shows it in the canvas. */
export async function legendColoursShown(page) {
  const shown = new Set((await coloursShown(page)).colours);
  const keys = await page.locator("#legend i").evaluateAll((all) => all.map((key) => key.style.background));
  return keys.map((key) => shown.has(key));
}

/** The colour at the canvas's left edge, which a fitted layout leaves free. */
export async function paperColourShown(page) {
  const { colours, width, height } = await coloursShown(page);
  return colours[width * Math.floor(height / 2) + 2];
}
