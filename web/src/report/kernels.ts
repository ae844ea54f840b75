// A user's kernel: the winner at each problem size, and the configurations behind it.
import { barCard } from "./bars";
import type { View } from "./chart";
import { element, section } from "./dom";
import { fieldsText, figureOf, shareOf, si } from "./format";
import { fastestFirst, groupBy, matches, measured, type Fields, type Measured, type Result, type Winner } from "./result";
import { table } from "./table";

/** The part of `params` that sets the size of the problem, or the rest. */
export function part(file: Result, params: Fields, problem: boolean): Fields {
  const isSize = (name: string): boolean => file.axes?.some((axis) => axis.name === name && axis.problem) ?? false;
  return Object.fromEntries(Object.entries(params).filter(([name]) => isSize(name) === problem));
}

export function winnersOf(file: Result): { winner: Winner; row: Measured }[] {
  const rows = measured(file);
  return (file.winners ?? []).flatMap((winner) => {
    const row = rows.find(({ id, params }) => id === winner.id && matches(params, winner.params));
    return row ? [{ winner, row }] : [];
  });
}

export function winners(view: View): HTMLElement[] {
  const lines = view.files.flatMap((file) => winnersOf(file).map(({ winner, row }) => [
    `${winner.id} ${fieldsText(winner.problem)}`,
    fieldsText(part(file, winner.params, false)),
    { shown: si(winner.seconds, "s"), key: winner.seconds },
    { shown: figureOf(row), key: row.value },
    shareOf(row) + (row.bound_by ? `; bound by ${row.bound_by}` : ""),
    winner.tied.length > 3 ? `${String(winner.tied.length)} others` : winner.tied.map((params) => fieldsText(part(file, params, false))).join("; "),
    view.all.length > 1 ? file.label : "",
  ]));
  const heads = ["problem", "winner", "one run", "best", "share of the ceiling", "tied with", "file"];
  const note = "The fastest configuration at each size. A tie is a difference within the noise.";
  return section("winners", "Winners", note, lines.length > 0 ? [element("div.card.wide", table(heads, lines))] : []);
}

export function rankings(view: View): HTMLElement[] {
  const maxBars = 16;
  const cards = view.files.filter((file) => file.kind === "kernel").flatMap((file) =>
    groupBy(measured(file), (row) => `${row.id} ${fieldsText(part(file, row.params, true))}`).map(([title, rows]) => {
      const [best, ...rest] = rows.sort(fastestFirst);
      return barCard(view, title, [best, ...rest.slice(0, maxBars - 1)], (row) => fieldsText(part(file, row.params, false)) || row.id);
    }),
  );
  return section("rankings", "Configurations", `Up to ${String(maxBars)} of each problem, fastest first.`, cards);
}
