import * as Plot from "@observablehq/plot";

import { chart, fileColours, logAxis, tooltip, type View } from "./chart";
import { section } from "./dom";
import { si } from "./format";
import { fastestFirst, groupBy, measured, probe, type Measured, type Result } from "./result";

interface Place {
  intensity: number;
  rate: number;
  row: Measured;
  /** The best of its benchmark at its intensity. */
  best: boolean;
}

function placesOf(file: Result): Place[] {
  const places = measured(file).sort(fastestFirst).flatMap((row) => {
    if (!row.demand) return [];
    const { operations, bytes } = row.demand;
    return [{ intensity: operations / bytes, rate: row.value * operations, row, best: false }];
  });
  for (const [, [first]] of groupBy(places, (p) => `${p.row.id} ${String(p.intensity)}`)) first.best = true;
  return places.filter((place) => place.best || file.kind === "kernel");
}

/** The probes that make a roof, with the words for each. */
const peaks = new Map([["f32-fma-scalar", "f32"], ["matrix-f16-f32", "f16 matrix units"], ["matrix-i8", "int8 matrix units"]]);

interface Roof {
  file: string;
  id: string;
  peak: number;
  bandwidth: number;
  text: string;
}

function roofsOf(file: Result): Roof[] {
  const bandwidth = Math.max(...["read-linear", "copy-linear"].map((id) => probe(file, id)?.value ?? 0));
  // A user's kernel is held against the arithmetic that its spec names.
  const ids = file.kind === "kernel" ? file.results.filter((row) => row.group !== "kernels" && row.unit !== "B/s").map((row) => row.id) : [...peaks.keys()];
  return ids.flatMap((id) => {
    const row = probe(file, id);
    return row && bandwidth > 0 ? [{ file: file.label, id, peak: row.value, bandwidth, text: `${peaks.get(id) ?? id}: ${si(row.value, row.unit)}` }] : [];
  });
}

/** A name at each benchmark's best point. Those that would print over each other share a line. */
function named(places: Place[]): (Place & { text: string })[] {
  const kept: (Place & { text: string })[] = [];
  const near = (a: number, b: number, factor: number): boolean => a < b * factor && b < a * factor;
  for (const [id, group] of groupBy(places, (place) => place.row.id)) {
    const top = group.reduce((a, b) => (b.rate > a.rate ? b : a));
    const text = id + (top.row.status === "ok" ? "" : " UNVERIFIED");
    const neighbour = kept.find((k) => near(k.intensity, top.intensity, 1.5) && near(k.rate, top.rate, 1.3));
    if (neighbour) neighbour.text += `, ${text}`;
    else kept.push({ ...top, text });
  }
  return kept;
}

export function roofline(view: View): HTMLElement[] {
  const roofs = view.all.flatMap(roofsOf);
  const places = view.files.flatMap(placesOf);
  const [first] = roofs;
  if (!first) return [];
  const intensities = [...places.map((p) => p.intensity), ...roofs.map((r) => r.peak / r.bandwidth)];
  const left = Math.min(0.25, ...intensities) / 1.5;
  const right = Math.max(64, ...intensities) * 4;
  const lines = roofs.flatMap(({ file, id, peak, bandwidth }) =>
    [left, peak / bandwidth, right].map((x) => ({ file, roof: `${file} ${id}`, x, y: Math.min(peak, bandwidth * x) })),
  );
  const at = { x: "intensity", y: "rate" };
  const plot = chart("Operations per second against operations per byte", {
    width: view.wide,
    height: Math.min(400, view.wide),
    x: { ...logAxis("operations per byte"), tickFormat: "~g" },
    y: { ...logAxis("operations/s"), insetTop: 16, insetBottom: 16 },
    color: fileColours(view, [...roofs, ...places.map((place) => place.row)]),
    marks: [
      Plot.line(lines, { x: "x", y: "y", z: "roof", stroke: "file", strokeWidth: 2 }),
      Plot.text(roofs.filter((roof) => roof.file === first.file), { x: right, y: "peak", text: "text", dy: -8, textAnchor: "end" }),
      Plot.text([`memory: ${si(first.bandwidth, "B/s")}`], { frameAnchor: "top-left", dx: 8 }),
      Plot.dot(places, { ...at, r: 4.5, fill: (p: Place) => p.row.file, fillOpacity: (p: Place) => (p.best ? 1 : 0.25) }),
      Plot.text(named(places), { ...at, text: "text", dx: 8, dy: 3, textAnchor: "start" }),
      Plot.tip(places, Plot.pointer({ ...at, title: (p: Place) => tooltip(p.row) })),
    ],
  }, "div.card.wide");
  const note = "The slope is what this device's memory allows, and each level line is a peak of its arithmetic. A point above the slope works from a cache.";
  return section("roofline", "Roofline", note, [plot]);
}
