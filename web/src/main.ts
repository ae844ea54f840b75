import { bars, rankings } from "./bars";
import type { View } from "./chart";
import { precision, soak, verdicts } from "./checks";
import { caches, sweeps } from "./curves";
import { element } from "./dom";
import { label } from "./format";
import type { Result } from "./result";
import { roofline } from "./roofline";
import { allRows, failures } from "./rows";
import { samples } from "./samples";
import { summary } from "./summary";

const sections = [failures, verdicts, roofline, rankings, bars, caches, sweeps, samples, precision, soak, allRows];

function byId(id: string): HTMLElement {
  const node = document.getElementById(id);
  if (!node) throw new Error(`the page lacks #${id}`);
  return node;
}

const all = JSON.parse(byId("results").textContent) as Result[];
const filter = byId("filter") as HTMLInputElement;
const body = byId("sections");
let drawnAt = 0;

function draw(): void {
  const words = filter.value.toLowerCase().split(/\s+/);
  const passes = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const files = all.map((file) => ({
    ...file,
    results: file.results.filter((row) => passes(`${label(row)} ${row.group} ${row.status}`)),
    checks: (file.checks ?? []).filter((check) => passes(`${check.id} ${check.status}`)),
  }));
  // These follow the cards' padding, gap and breakpoint in page.css.
  drawnAt = body.clientWidth;
  const width = Math.max(drawnAt, 296);
  const view: View = { all, files, wide: width - 26, column: (width < 860 ? width : (width - 12) / 2) - 26 };
  const nothing = files.every((file) => file.results.length + file.checks.length === 0);
  body.replaceChildren(...(nothing ? [element("p.note", "No rows to show.")] : sections.flatMap((section) => section(view))));
}

document.title = `gpuassay: ${[...new Set(all.map((file) => file.adapter?.name ?? "no adapter"))].join(", ")}`;
byId("summaries").append(...all.map(summary));
let pending = 0;
filter.addEventListener("input", () => {
  clearTimeout(pending);
  pending = setTimeout(draw, 150);
});
addEventListener("resize", () => {
  if (body.clientWidth !== drawnAt) draw();
});
byId("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
});
draw();
