import * as Plot from "@observablehq/plot";

import { chart, fileColours, type View } from "./chart";
import { section } from "./dom";
import { label, si } from "./format";
import { measured, type Measured } from "./result";

interface Sample {
  row: Measured;
  at: number;
  ns: number;
  /** Its speed as a percentage of the fastest that its row kept. */
  speed: number;
  aside: boolean;
}

function samplesOf(row: Measured): Sample[] {
  const best = Math.min(...(row.samples_ns ?? []));
  const listed = (aside: boolean, times: number[] = [], ends: number[] = []): Sample[] =>
    times.map((ns, i) => ({ row, at: ends[i] ?? i, ns, speed: (100 * best) / ns, aside }));
  return [...listed(false, row.samples_ns, row.samples_at_s), ...listed(true, row.discarded_ns, row.discarded_at_s)];
}

export function samples(view: View): HTMLElement[] {
  const all = view.files.flatMap((file) => measured(file).flatMap(samplesOf));
  if (all.length === 0) return [];
  const aside = all.filter((sample) => sample.aside);
  const at = { x: "at", y: "speed" };
  const title = (s: Sample): string => `${label(s.row)}\n${si(s.ns * 1e-9, "s", 4)}${s.aside ? ", set aside" : ""}\n${s.row.file}`;
  const plot = chart(`${String(all.length)} samples, ${String(aside.length)} set aside`, {
    width: view.wide,
    height: 260,
    x: { label: "seconds of sampling", inset: 6 },
    y: { label: "% of the row's best speed", grid: true, zero: true, insetTop: 6 },
    color: fileColours(view, all.map((sample) => sample.row)),
    marks: [
      Plot.dot(all.filter((sample) => !sample.aside), { ...at, fill: (s: Sample) => s.row.file, r: 2, fillOpacity: 0.6, className: "kept" }),
      Plot.dot(aside, { ...at, symbol: "times", stroke: "var(--bad)", r: 4, className: "aside" }),
      Plot.tip(all, Plot.pointer({ ...at, title })),
    ],
  }, [], "div.card.wide");
  return section("samples", "Samples over time", "A red cross was set aside as too slow. Many in a row mean throttling, or another user of the device.", [plot]);
}
