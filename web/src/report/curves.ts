// Log-log lines: the cache curves and the sweeps.
import * as Plot from "@observablehq/plot";

import { chart, fileColours, logAxis, tooltip, type View } from "./chart";
import { element, section } from "./dom";
import { binary, fieldsText, si } from "./format";
import { explained } from "./notes";
import { fastestFirst, groupBy, matches, measured, type Axis, type Fields, type Measured } from "./result";
import { table } from "./table";

interface Lines {
  title: string;
  x: string;
  /** The axis with a line for each value. With none, each file has a colour. */
  by?: string;
  marks?: Plot.Markish[];
}

function sizeAxis(name: string, values: number[], width: number): Plot.ScaleOptions {
  if (values.some((value) => !(value > 0))) return { label: name, grid: true };
  const bytes = name.endsWith("_bytes");
  return { type: "log", base: 2, label: bytes ? "working set" : name, grid: true, ticks: width / 80, tickFormat: (value: number) => binary(value, bytes ? "B" : "") };
}

function lineChart(view: View, all: Measured[], { title, x, by, marks = [] }: Lines): HTMLElement {
  const along = (row: Measured): number => Number(row.params[x]);
  const stroke = (row: Measured): string => (by === undefined ? row.file : `${by}=${String(row.params[by])}`);
  const domain = [...new Set(all.map(stroke))];
  const rows = groupBy(all, (row) => JSON.stringify([row.file, stroke(row), along(row)]))
    .map(([, group]) => group.sort(fastestFirst)[0])
    .sort((a, b) => along(a) - along(b));
  const files = groupBy(rows, (row) => row.file);
  const dashes = ["none", "6 3", "2 3", "8 3 2 3"];
  const dashed = by !== undefined && files.length > 1 ? ` (solid: ${files[0]?.[0] ?? ""})` : "";
  const unverified = rows.some((row) => row.status !== "ok") ? ", UNVERIFIED" : "";
  return chart(title + unverified + dashed, {
    width: view.column,
    height: 300,
    x: sizeAxis(x, rows.map(along), view.column),
    y: { ...logAxis(rows[0]?.unit ?? ""), inset: 8 },
    color: by === undefined ? fileColours(view, rows) : { type: "ordinal", domain, scheme: "turbo", range: [0.12, 0.92], legend: true },
    marks: [
      ...marks,
      files.map(([, own], i) => Plot.line(own, { x: along, y: "value", stroke, strokeDasharray: dashes[i % dashes.length] })),
      Plot.dot(rows, { x: along, y: "value", fill: stroke, r: 2.2 }),
      Plot.tip(rows, Plot.pointer({ x: along, y: "value", title: tooltip })),
    ],
  }, [rows[0] && explained(view.notes, rows[0])]);
}

function levelTable(view: View): HTMLElement {
  const lines = view.all.flatMap((file) => (file.memory_levels ?? []).map(({ name, size_bytes: size, latency_s: latency, bytes_per_s: rate }) => [
    name,
    { shown: size === undefined ? "" : `about ${binary(size, "B")}`, key: size },
    { shown: si(latency, "s"), key: latency },
    { shown: rate === undefined ? "" : si(rate, "B/s"), key: rate },
    view.all.length > 1 ? file.label : "",
  ]));
  const found = lines.length > 0 ? table(["level", "size", "latency", "bandwidth", "file"], lines) : element("p.note", "The levels cannot be told, because the latency curve is missing or too noisy.");
  return element("div.card.levels", element("h3", "Memory levels"), found);
}

export function caches(view: View): HTMLElement[] {
  const x = "working_set_bytes";
  const runs = view.files.filter((file) => file.kind === "run");
  const levels = (runs[0]?.memory_levels ?? []).filter((level) => level.size_bytes !== undefined);
  const marks = [
    Plot.ruleX(levels, { x: "size_bytes", strokeDasharray: "3 3", strokeOpacity: 0.6 }),
    Plot.text(levels, { x: "size_bytes", text: "name", frameAnchor: "top", dy: -14 }),
  ];
  const rows = runs.flatMap((file) => measured(file)).filter((row) => x in row.params);
  const charts = groupBy(rows, (row) => row.id).map(([title, group]) => lineChart(view, group, { title, x, marks }));
  return section("caches", "Caches", "The working set is the amount of data in use. A step in a curve shows where a level of the cache ends.", charts.length > 0 ? [levelTable(view), ...charts] : []);
}

/** The plots that make madd the device's measured roofline. */
const maddPlots: { by: string; at: Fields }[] = [
  { by: "ops", at: { workgroup_size: 64 } },
  ...[16, 64, 256].map((ops) => ({ by: "workgroup_size", at: { ops } })),
];

function sweepCharts(view: View, id: string, rows: Measured[], axes: Axis[]): HTMLElement[] {
  const count = (axis: Axis): number => new Set(rows.map((row) => row.params[axis.name])).size;
  const varied = groupBy(axes, (axis) => axis.name).map(([, [axis]]) => axis).filter((axis) => count(axis) > 1);
  const [x] = varied
    .filter((axis) => axis.values.every((value) => typeof value === "number"))
    .sort((a, b) => Number(b.problem) - Number(a.problem) || count(b) - count(a));
  if (!x) return [];
  const having = (name: string): Measured[] => rows.filter((row) => x.name in row.params && name in row.params);
  const madd = (id === "madd" && x.name === "threads" ? maddPlots : []).flatMap(({ by, at }) => {
    const chosen = rows.filter((row) => matches(row.params, at));
    return chosen.length > 0 ? [lineChart(view, chosen, { title: `madd at ${fieldsText(at)}`, x: x.name, by })] : [];
  });
  if (madd.length > 0) return madd;
  const others = varied.filter((axis) => axis !== x);
  if (others.length === 0) return [lineChart(view, having(x.name), { title: id, x: x.name })];
  const rest = others.length > 1 ? ", at the best of the other axes" : "";
  return others.map(({ name }) => lineChart(view, having(name), { title: `${id} by ${name}${rest}`, x: x.name, by: name }));
}

export function sweeps(view: View): HTMLElement[] {
  const swept = view.files.filter((file) => file.axes !== undefined);
  const axes = swept.flatMap((file) => file.axes ?? []);
  const charts = groupBy(swept.flatMap((file) => measured(file)), (row) => `${row.id} ${row.unit}`)
    .flatMap(([, rows]) => sweepCharts(view, rows[0].id, rows, axes));
  return section("sweeps", "Sweeps", "", charts);
}
