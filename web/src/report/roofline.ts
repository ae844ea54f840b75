import * as Plot from "@observablehq/plot";

import { chart, fileColours, logAxis, tooltip, type View } from "./chart";
import { section } from "./dom";
import { si } from "./format";
import { labelMarks, laidOut, type Point } from "./point-labels";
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

/** A name at the best point of each benchmark. `at` gives a point's place in pixels. */
function namesOf(places: Place[], at: (place: Place) => Point): (Point & { text: string })[] {
  const tops = groupBy(places, (place) => place.row.id).map(([, group]) => group.reduce((a, b) => (b.rate > a.rate ? b : a)));
  return tops.map((place) => ({ ...at(place), text: place.row.id + (place.row.status === "ok" ? "" : " UNVERIFIED") }));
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
  const rates = [...places.map((p) => p.rate), ...lines.map((line) => line.y)];
  const [low, high] = [Math.min(...rates), Math.max(...rates)];
  const [xRange, yRange]: [[number, number], [number, number]] = [[46, view.wide - 8], [380, 44]];
  const scale = (from: number, to: number, [start, end]: [number, number]) => (value: number): number => start + ((end - start) * Math.log(value / from)) / Math.log(to / from);
  const [x, y] = [scale(left, right, xRange), scale(low, high, yRange)];
  const roofNames = roofs.filter((roof) => roof.file === first.file).map((roof) => ({ x: view.wide, y: y(roof.peak) - 8, text: roof.text, bare: true }));
  const labels = laidOut([...roofNames, ...namesOf(places, (place) => ({ x: x(place.intensity), y: y(place.rate) }))], view.wide);
  const plot = chart("Operations per second against operations per byte", {
    width: view.wide,
    height: Math.max(yRange[0], ...labels.map((label) => label.to.y)) + 52,
    marginRight: 8,
    x: { ...logAxis("operations per byte"), tickFormat: "~g", domain: [left, right], range: xRange },
    y: { ...logAxis("operations/s"), domain: [low, high], range: yRange },
    color: fileColours(view, [...roofs, ...places.map((place) => place.row)]),
    marks: [
      Plot.line(lines, { x: "x", y: "y", z: "roof", stroke: "file", strokeWidth: 2 }),
      Plot.text([`memory: ${si(first.bandwidth, "B/s")}`], { frameAnchor: "bottom-right", dy: -4 }),
      labelMarks(labels),
      Plot.dot(places, { ...at, r: 4.5, fill: (p: Place) => p.row.file, fillOpacity: (p: Place) => (p.best ? 1 : 0.25) }),
      Plot.tip(places, Plot.pointer({ ...at, title: (p: Place) => tooltip(p.row) })),
    ],
  }, [], "div.card.wide");
  const note = "The slope is what this device's memory allows, and each level line is a peak of its arithmetic. A point above the slope works from a cache.";
  return section("roofline", "Roofline", note, [plot]);
}
