// How each overlaid file differs from the first of its kind. The verdicts are those of `compare`.
import type { View } from "./chart";
import { badge, card, element, folded, section } from "./dom";
import { figureOf, label, percent } from "./format";
import { groupBy, keyOf, measured, type Difference, type Result } from "./result";
import { table, type Keyed } from "./table";

const indexes = new WeakMap<Difference[], Map<string, Difference>>();

export function differenceOf(file: Result | undefined, row: Parameters<typeof keyOf>[0]): Difference | undefined {
  const rows = file?.change?.rows;
  if (!rows) return undefined;
  if (!indexes.has(rows)) indexes.set(rows, new Map(rows.map((one) => [keyOf(one), one])));
  return indexes.get(rows)?.get(keyOf(row));
}

const inWords = (verdict: string): string => verdict.replaceAll("_", " ");

function toneOfChange({ verdict, regression }: Difference): string {
  if (regression) return "bad";
  return verdict === "faster" || verdict === "fixed" ? "good" : verdict === "too_noisy" ? "caution" : "faint";
}

/** Such as "+11.2% time, slower". A verdict that rests on the sustained time gives that time. */
export function changeNote(difference: Difference): HTMLElement {
  const { verdict, best_ratio: best, sustained_ratio: sustained } = difference;
  const bySustained = best !== undefined && sustained !== undefined && (verdict === "slower" ? best < 1.05 && sustained > best : verdict === "faster" && 1 / best < 1.05 && sustained < best);
  const time = best === undefined ? "" : bySustained ? `${percent(sustained)} sustained time, ` : `${percent(best)} time, `;
  return element(`span.change.${toneOfChange(difference)}`, time + inWords(verdict));
}

export const ratioCell = (ratio: number | undefined): Keyed => ({ shown: ratio === undefined ? "" : percent(ratio), key: ratio });

function changeCard(view: View, file: Result): HTMLElement[] {
  const { change } = file;
  const rows = change?.rows.filter((row) => view.shows(file, row)) ?? [];
  if (!change || rows.length === 0) return [];
  const figuresOf = (of: Result | undefined): Map<string, Keyed> =>
    new Map((of ? measured(of) : []).map((row) => [keyOf(row), { shown: figureOf(row), key: row.value }]));
  const figures = [view.all.find((other) => other.label === change.against), view.all.find((other) => other.label === file.label)].map(figuresOf);
  const listed = (some: Difference[]): HTMLElement => table(["benchmark", "verdict", "before", "after", "best time", "sustained time"], some.map((row) => [
    label(row),
    element(`span.badge.${toneOfChange(row)}`, inWords(row.verdict)),
    ...figures.map((known) => known.get(keyOf(row))),
    ratioCell(row.best_ratio),
    ratioCell(row.sustained_ratio),
  ]));
  const isNews = (row: Difference): boolean => row.verdict !== "lost" && (row.regression || row.verdict === "faster" || row.verdict === "fixed");
  const news = rows.filter(isNews).toSorted((a, b) => (b.best_ratio ?? Infinity) - (a.best_ratio ?? Infinity) || 0);
  const rest = rows.filter((row) => !isNews(row));
  return [card(
    `${file.label} against ${change.against}`,
    element(
      "p.verdict",
      change.regressions > 0 ? badge("fail", "Regression") : badge("ok", "No regression"),
      ...groupBy(rows, (row) => row.verdict).map(([verdict, all]) => element(`span.badge.${toneOfChange(all[0])}`, `${String(all.length)} ${inWords(verdict)}`)),
    ),
    element("ul.note.warnings", ...change.warnings.map((warning) => element("li", warning))),
    news.length > 0 ? listed(news) : undefined,
    rest.length > 0 ? folded(`${String(rest.length)} ${news.length > 0 ? "other rows" : "rows"}`, () => listed(rest)) : undefined,
  )];
}

export function changes(view: View): HTMLElement[] {
  const note = "These are the verdicts of gpuassay compare. A change counts when it is over both 5% and the noise. More time means slower, and a lost row is one that the later file lacks.";
  return view.comparedElsewhere ? [] : section("changes", "Changes", note, view.files.flatMap((file) => changeCard(view, file)));
}
