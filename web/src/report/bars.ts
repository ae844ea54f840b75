import * as Plot from "@observablehq/plot";

import { chart, fileColours, tooltip, type View } from "./chart";
import { element, section, table } from "./dom";
import { fieldsText, figureOf, label } from "./format";
import { fastestFirst, groupBy, measured, type Fields, type Measured, type Result } from "./result";

/** A bar for each file under each name. On a narrow page the name stands over its bars. */
function barChart(view: View, title: string, rows: [Measured, ...Measured[]], name: (row: Measured) => string): HTMLElement {
  const names = [...new Set(rows.map(name))];
  const files = [...new Set(rows.map((row) => row.file))];
  const longest = 6.6 * Math.max(...names.map((text) => text.length));
  const above = longest > 0.4 * view.column;
  const gap = above ? 19 : 5;
  const pitch = 15 * files.length + gap;
  const top = (row: Measured): number => names.indexOf(name(row)) * pitch + gap + 15 * files.indexOf(row.file);
  const middle = (row: Measured): number => top(row) + 7;
  const height = names.length * pitch;
  return chart(`${title}${rows[0].better === "lower" ? " (shorter is better)" : ""}`, {
    width: view.column,
    height,
    marginTop: 0,
    marginBottom: 0,
    marginLeft: above ? 0 : longest + 8,
    marginRight: 7 * Math.max(...rows.map((row) => figureOf(row).length)),
    x: { axis: null },
    y: { axis: null, domain: [height, 0] },
    color: fileColours(view, rows),
    marks: [
      Plot.rect(rows, { x1: 0, x2: "value", y1: top, y2: (row: Measured) => top(row) + 13, fill: "file" }),
      Plot.text(rows, { x: "value", y: middle, text: figureOf, textAnchor: "start", dx: 4 }),
      Plot.text(names, { x: 0, y: (_, i) => i * pitch + (above ? 11 : (pitch + gap) / 2), text: (text: string) => text, textAnchor: above ? "start" : "end", dx: above ? 0 : -6 }),
      Plot.tip(rows, Plot.pointerY({ x: (row: Measured) => row.value / 2, y: middle, title: tooltip })),
    ],
  });
}

export function bars(view: View): HTMLElement[] {
  const rows = view.files.filter((file) => file.kind === "run").flatMap((file) => measured(file));
  const single = rows.filter((row) => Object.keys(row.params).length === 0);
  const groups = groupBy(single, (row) => `${row.group}, ${row.unit}`);
  const charts = groups.filter(([, group]) => group.length > 1).map(([title, group]) => barChart(view, title, group, label));
  // One bar with nothing beside it would say nothing.
  const lone = groups.flatMap(([, group]) => (group.length > 1 ? [] : [[label(group[0]), figureOf(group[0])]]));
  if (lone.length > 0) charts.push(element("div.card", element("h3", "Single figures"), table(["benchmark", "best"], lone)));
  return section("bars", "Benchmarks", "The best sample of each. Every chart has its own scale.", charts);
}

function part(file: Result, row: Measured, problem: boolean): Fields {
  const isSize = (name: string): boolean => file.axes?.some((axis) => axis.name === name && axis.problem) ?? false;
  return Object.fromEntries(Object.entries(row.params).filter(([name]) => isSize(name) === problem));
}

export function rankings(view: View): HTMLElement[] {
  const most = 16;
  const charts = view.files.filter((file) => file.kind === "kernel").flatMap((file) =>
    groupBy(measured(file).sort(fastestFirst), (row) => `${row.id} ${fieldsText(part(file, row, true))}`).map(([title, [best, ...rest]]) =>
      barChart(view, title, [best, ...rest.slice(0, most - 1)], (row) => fieldsText(part(file, row, false)) || row.id),
    ),
  );
  return section("rankings", "Configurations", `The fastest ${String(most)} of each problem.`, charts);
}
