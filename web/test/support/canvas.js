import { decode } from "fast-png";

/** For each colour in the Graph view's legend, whether the screen shows it in the canvas. */
export async function legendColoursShown(page) {
  const { data, channels } = decode(await page.locator("canvas").screenshot());
  const shown = new Set(Array.from({ length: data.length / channels }, (_, at) => `rgb(${data.subarray(at * channels, at * channels + 3).join(", ")})`));
  const keys = await page.locator("#legend i").evaluateAll((all) => all.map((key) => key.style.background));
  return keys.map((key) => shown.has(key));
}
