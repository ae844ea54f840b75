// Bars, which are plain HTML so that their labels wrap on a phone and on paper.
import { changeNote, differenceOf } from "./changes";
import { colourOf, legend, tooltip, type View } from "./chart";
import { element, section } from "./dom";
import { figureOf, label, shareOf } from "./format";
import { noteOn } from "./notes";
import { groupBy, measured, type Measured } from "./result";

function bar(view: View, row: Measured, longest: number | undefined): HTMLElement {
  const fill = element("i");
  fill.style.width = `${String(longest === undefined ? 0 : (100 * row.value) / longest)}%`;
  fill.style.background = colourOf(view, row.file);
  const difference = differenceOf(view.all.find((file) => file.label === row.file), row);
  const remark = difference ? changeNote(difference) : shareOf(row) ? element("span.faint", shareOf(row)) : undefined;
  const line = element("div.bar", element("span.track", fill), element("b", figureOf(row)), remark);
  line.title = tooltip(row);
  return line;
}

/** A bar for each file under each name. */
export function barCard(view: View, title: string, rows: [Measured, ...Measured[]], name: (row: Measured) => string): HTMLElement {
  const whys = new Set(rows.map((row) => noteOn(view.notes, row)?.why));
  const [sharedWhy] = whys.size === 1 && new Set(rows.map(name)).size > 1 ? whys : [];
  // One bar with nothing beside it would say nothing.
  const longest = rows.length > 1 ? Math.max(...rows.map((row) => row.value)) : undefined;
  let lastWhy = sharedWhy;
  const entries = groupBy(rows, name).map(([heading, own]) => {
    const note = noteOn(view.notes, own[0]);
    const why = note && note.why !== lastWhy ? ` ${note.why}` : "";
    lastWhy = note?.why;
    return element("div.entry", element("p", element("b", heading), note && element("span.faint", ` ${note.summary}.${why}`)), ...own.map((row) => bar(view, row, longest)));
  });
  return element(
    longest === undefined ? "div.card.bars.lone" : "div.card.bars",
    element("h3", `${title}${rows[0].better === "lower" ? " (lower is better)" : ""}`),
    sharedWhy ? element("p.note", sharedWhy) : undefined,
    legend(view, rows),
    ...entries,
  );
}

export function bars(view: View): HTMLElement[] {
  const rows = view.files.filter((file) => file.kind === "run").flatMap((file) => measured(file));
  const single = rows.filter((row) => Object.keys(row.params).length === 0);
  const cards = groupBy(single, (row) => `${row.group}, ${row.unit}`).map(([title, group]) => barCard(view, title, group, label));
  return section("bars", "Benchmarks", "Each figure comes from the benchmark's best sample. Every card has its own scale.", cards);
}
