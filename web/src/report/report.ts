// Draws the report. main.ts does so in a file of its own, and the web page after each run.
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

export interface ReportElements {
  filter: HTMLInputElement;
  summaries: HTMLElement;
  body: HTMLElement;
}

/** Draws `all`, and again when the filter or the width changes, until `signal` aborts. */
export function showReport({ filter, summaries, body }: ReportElements, all: Result[], signal?: AbortSignal): void {
  let drawnAt = 0;
  const draw = (): void => {
    const words = filter.value.toLowerCase().split(/\s+/);
    const passes = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
    const files = all.map((file) => ({
      ...file,
      results: file.results.filter((row) => passes(`${label(row)} ${row.group} ${row.status}`)),
      checks: (file.checks ?? []).filter((check) => passes(`${check.id} ${check.status}`)),
    }));
    // These follow the cards' padding, gap and breakpoint in report.css.
    drawnAt = body.clientWidth;
    const width = Math.max(drawnAt, 296);
    const view: View = { all, files, wide: width - 26, column: (width < 860 ? width : (width - 12) / 2) - 26 };
    const nothing = files.every((file) => file.results.length + file.checks.length === 0);
    body.replaceChildren(...(nothing ? [element("p.note", "No rows to show.")] : sections.flatMap((section) => section(view))));
  };

  summaries.replaceChildren(...all.map(summary));
  let pending: ReturnType<typeof setTimeout> | undefined;
  filter.addEventListener("input", () => {
    clearTimeout(pending);
    pending = setTimeout(draw, 150);
  }, { signal });
  addEventListener("resize", () => {
    if (body.clientWidth !== drawnAt) draw();
  }, { signal });
  draw();
}
