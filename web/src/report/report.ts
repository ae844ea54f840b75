// Draws the report. main.ts does so in a file of its own, and the web page after each run.
import { bars } from "./bars";
import { changes, differenceOf } from "./changes";
import type { View } from "./chart";
import { precision, soak, verdicts } from "./checks";
import { caches, sweeps } from "./curves";
import { unfoldAll } from "./dom";
import { filterFor, type Filter } from "./filter";
import { fleetSections, fleetSummary } from "./fleet";
import { label } from "./format";
import { rankings, winners } from "./kernels";
import type { Check, Difference, ReportData, Result, Row } from "./result";
import { roofline } from "./roofline";
import { allRows, failures } from "./rows";
import { samples } from "./samples";
import { summary } from "./summary";

const drawers = [failures, changes, verdicts, winners, roofline, rankings, bars, caches, sweeps, samples, precision, soak, allRows];

/** The width of a sheet of A4 or Letter paper within its margins, in pixels. */
const paperWidth = 700;

export interface ReportPlace {
  filter: HTMLInputElement;
  /** Says how many rows match the filter. */
  count: HTMLElement;
  summaries: HTMLElement;
  body: HTMLElement;
  /** Set by a page that has its own table of the changes. */
  comparedElsewhere?: boolean;
}

function fileSections({ files: all, notes }: ReportData, filter: Filter, width: number, comparedElsewhere: boolean): ReturnType<typeof fleetSections> {
  const groups = new Map(all.flatMap((file) => file.results.map((row) => [row.id, row.group])));
  const shows = (file: Result, entry: Partial<Row & Check> & { id: string }, difference?: Difference): boolean => {
    const row = { params: {}, ...entry };
    const { verdict, regression } = difference ?? differenceOf(file, row) ?? {};
    const marks = [entry.status, verdict, regression ? "regression" : "", entry.noisy ? "noisy" : "", entry.throughput_fall === undefined ? "" : "throttled"];
    return filter({ names: [entry.id, label(row), groups.get(entry.id) ?? ""], marks });
  };
  const files = all.map((file) => ({ ...file, results: file.results.filter((row) => shows(file, row)), checks: (file.checks ?? []).filter((check) => shows(file, check)) }));
  const count = (some: Result[]): number => some.reduce((sum, file) => sum + file.results.length + (file.checks?.length ?? 0), 0);
  const kept = new Set(files.flatMap((file) => [...file.results, ...file.checks].map((entry) => differenceOf(file, { params: {}, ...entry }))));
  const view: View = {
    all,
    files,
    notes,
    comparedElsewhere,
    shows: (file, difference) => kept.has(difference) || (difference.verdict === "lost" && shows(file, difference, difference)),
    // These follow the cards' padding, gap and breakpoint in report.css.
    wide: width - 26,
    column: (width < 860 ? width : (width - 12) / 2) - 26,
  };
  return { sections: count(files) > 0 ? drawers.flatMap((draw) => draw(view)) : [], shown: count(files), total: count(all) };
}

/** Draws the report, and again when the filter or the width changes, until `signal` aborts. */
export function showReport({ filter, count, summaries, body, comparedElsewhere = false }: ReportPlace, data: ReportData, signal?: AbortSignal): void {
  const sectionsAt = (width: number): HTMLElement[] => {
    const passes = filterFor(filter.value);
    const { sections, shown, total } = data.fleet ? fleetSections(data.fleet, data.notes, passes) : fileSections(data, passes, width, comparedElsewhere);
    const typed = filter.value.trim();
    const hint = shown === 0 ? " Try a part of a name, a glob such as f32-*, or a status such as skipped." : "";
    count.textContent = typed ? `${String(shown)} of ${String(total)} rows match “${typed}”.${hint}` : "";
    return sections;
  };
  let drawnAt = 0;
  /** While the report is printed: what the screen had, with its sorted and folded tables. */
  let onScreen: { sections: Node[]; refold: () => void } | undefined;
  const draw = (): void => {
    if (onScreen) return;
    drawnAt = body.clientWidth;
    body.replaceChildren(...sectionsAt(Math.max(drawnAt, 296)));
  };

  summaries.replaceChildren(...(data.fleet ? [fleetSummary(data.fleet)] : data.files.map(summary)));
  let pending: ReturnType<typeof setTimeout> | undefined;
  filter.placeholder = "Filter, such as f32-*";
  filter.addEventListener("input", () => {
    clearTimeout(pending);
    pending = setTimeout(draw, 150);
  }, { signal });
  addEventListener("resize", () => {
    if (body.clientWidth !== drawnAt) draw();
  }, { signal });
  addEventListener("beforeprint", () => {
    if (onScreen) return;
    const sections = [...body.children];
    // Only charts depend on the width. The other sections stay, and so print as they were sorted.
    const forPaper = sectionsAt(paperWidth).map((made) => (made.querySelector("svg") ? made : (sections.find(({ id }) => id === made.id) ?? made)));
    body.replaceChildren(...forPaper);
    onScreen = { sections, refold: unfoldAll([summaries, body]) };
  }, { signal });
  addEventListener("afterprint", () => {
    onScreen?.refold();
    if (onScreen) body.replaceChildren(...onScreen.sections);
    onScreen = undefined;
  }, { signal });
  draw();
}
