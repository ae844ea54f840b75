// The rows as tables.
import { changeNote, differenceOf } from "./changes";
import type { View } from "./chart";
import { badge, element, folded, section } from "./dom";
import { label, shareOf, si } from "./format";
import type { Row } from "./result";
import { table } from "./table";

function rowTable(view: View, wanted: (row: Row) => boolean): HTMLElement {
  const lines = view.files.flatMap((file) =>
    file.results.filter(wanted).map((row) => {
      const difference = differenceOf(file, row);
      return [
        label(row),
        badge(row.status),
        ...[row.value, row.sustained].map((value) => ({ shown: value === undefined ? "" : si(value, row.unit, 4), key: value })),
        { shown: difference && changeNote(difference), key: difference?.best_ratio },
        [row.reason, shareOf(row), row.noisy && "noisy", ...(row.notes ?? [])].filter(Boolean).join("; "),
        view.all.length > 1 ? file.label : "",
      ];
    }),
  );
  return table(["benchmark", "status", "best", "sustained", "change", "remarks", "file"], lines);
}

export function failures(view: View): HTMLElement[] {
  const failed = (row: Row): boolean => row.status === "wrong" || row.status === "error";
  const any = view.files.some((file) => file.results.some(failed));
  return section("failures", "Wrong answers and errors", "", any ? [element("div.card.wide", rowTable(view, failed))] : []);
}

export function allRows(view: View): HTMLElement[] {
  const count = view.files.reduce((sum, file) => sum + file.results.length, 0);
  const note = "Best comes from the fastest sample that another confirms, and sustained from the median. Click a heading to sort.";
  const all = (): HTMLElement => folded(`${String(count)} ${count === 1 ? "row" : "rows"}`, () => rowTable(view, () => true), count <= 30);
  return section("rows", "All rows", note, count > 0 ? [element("div.card.wide", all())] : []);
}
