// The rows as tables.
import type { View } from "./chart";
import { badge, element, section, table } from "./dom";
import { label, shareOf, si } from "./format";
import type { Row } from "./result";

function rowTable(view: View, wanted: (row: Row) => boolean): HTMLElement {
  const several = view.files.length > 1;
  const lines = view.files.flatMap((file) =>
    file.results.filter(wanted).map((row) => [
      label(row),
      badge(row.status, row.status === "ok" ? "verified" : row.status),
      ...[row.value, row.sustained].map((value) => (value === undefined ? "" : si(value, row.unit, 4))),
      [row.reason, shareOf(row), ...(row.notes ?? [])].filter(Boolean).join("; "),
      ...(several ? [file.label] : []),
    ]),
  );
  return table(["benchmark", "status", "best", "sustained", "remarks", ...(several ? ["file"] : [])], lines);
}

export function failures(view: View): HTMLElement[] {
  const failed = (row: Row): boolean => row.status === "wrong" || row.status === "error";
  const any = view.files.some((file) => file.results.some(failed));
  return section("failures", "Wrong answers and errors", "", any ? [element("div.card.wide", rowTable(view, failed))] : []);
}

export function allRows(view: View): HTMLElement[] {
  const count = view.files.reduce((sum, file) => sum + file.results.length, 0);
  const details = element("details.card.wide", element("summary", `${String(count)} rows`));
  // Thousands of rows are slow to lay out, so they wait until they are asked for.
  details.addEventListener("toggle", () => { details.append(rowTable(view, () => true)); }, { once: true });
  details.toggleAttribute("open", count <= 30);
  return section("rows", "All rows", "", count > 0 ? [details] : []);
}
