// What `check` found: verdicts, precision tables and the soak.
import * as Plot from "@observablehq/plot";

import { chart, colour, type View } from "./chart";
import { badge, card, element, folded, section } from "./dom";
import { fieldText, si } from "./format";
import { adapterTitle, groupBy, shownStatus, type Check, type Field, type Fields, type Result } from "./result";
import { table, type Cell } from "./table";

type Found = Check & { device: string };

function deviceOf(view: View, file: Result, index: number): string {
  const adapter = file.adapters?.find((one) => one.index === index);
  const title = adapter ? adapterTitle(adapter) : String(index);
  if (view.all.length === 1) return title;
  return file.adapters?.length === 1 ? file.label : `${file.label}, adapter ${title}`;
}

function checksOf(view: View, files = view.files): Found[] {
  return files.flatMap((file) => (file.checks ?? []).map((check) => ({ ...check, device: deviceOf(view, file, check.adapter) })));
}

const fallOf = (check: Check): string => `throughput fell by ${(100 * (check.throughput_fall ?? 0)).toFixed(0)}%`;

export function verdicts(view: View): HTMLElement[] {
  const isQuiet = (check: Check): boolean => shownStatus(check) === "pass";
  const listed = (chosen: Found[]): HTMLElement => table(["check", "verdict", "found", "expected", "whose defect", "what it means"], chosen.map((check) => {
    const fell = check.throughput_fall !== undefined;
    const status = shownStatus(check);
    return [
      check.id,
      badge(status),
      fell ? `${check.found}; ${fallOf(check)}` : check.found,
      check.expected,
      check.culprit,
      status === "throttled" ? "The answers were right, but the device slowed down. Check its cooling and power, and whether anything else used it." : check.meaning,
    ];
  }));
  const cards = groupBy(checksOf(view), (check) => check.device).map(([device, checks]) => {
    const [quiet, others] = [checks.filter(isQuiet), checks.filter((check) => !isQuiet(check))];
    return card(device, others.length > 0 ? listed(others) : undefined, quiet.length > 0 ? folded(`${String(quiet.length)} passed`, () => listed(quiet), checks.length <= 12) : undefined);
  });
  const stopped = view.files.flatMap((file) => (file.adapters ?? []).flatMap(({ index, failure }) =>
    failure === undefined ? [] : [card(deviceOf(view, file, index), element("p.bad", failure))],
  ));
  return section("checks", "Checks", "A deviation breaks the specification in a way that gpuassay's own kernels avoid.", [...stopped, ...cards]);
}

/**
 * A function's error is measured in ULP, or as an absolute error, or each on a part of its domain.
 * The file has 0 for the measure that was not taken, and for the second input of a function of one.
 */
function asMeasured(check: Check, fields: Fields): Record<string, Field | undefined> {
  const { ulp, absolute, worst_y: y } = fields;
  return { ...fields, ulp: ulp === 0 && absolute !== 0 ? undefined : ulp, absolute: absolute === 0 ? undefined : absolute, worst_y: check.found.includes(", y = ") ? y : undefined };
}

function errorCell(name: string, value: Field | undefined): Cell {
  if (typeof value === "string") return value;
  // Nine digits tell any two f32 inputs apart.
  const shown = value === undefined ? "–" : name.startsWith("worst") && typeof value === "number" ? String(Number.isInteger(value) && Math.abs(value) <= 2 ** 32 ? value : Number(value.toPrecision(9))) : fieldText(value);
  return { shown, key: value === null ? Infinity : value === undefined ? undefined : Number(value) };
}

function errorTable(title: string, checks: Found[], columns: Record<string, string>, read: typeof asMeasured): HTMLElement[] {
  const rows = checks.flatMap((check) => check.measurements.map((fields) => {
    const known = read(check, fields);
    return [check.id, badge(check.status), ...Object.keys(columns).map((name) => errorCell(name, known[name]))];
  }));
  return rows.length > 0 ? [card(title, table(["check", "verdict", ...Object.values(columns)], rows))] : [];
}

export function precision(view: View): HTMLElement[] {
  const ofMatmul = { shape: "shape", inputs: "inputs", absolute: "absolute", relative: "relative", ulp: "ULP", bound: "absolute bound", host_absolute: "absolute on the CPU" };
  const ofFunctions = { inputs: "inputs", outside: "out of bounds", ulp: "ULP", absolute: "absolute", worst_x: "worst x", worst_y: "worst y" };
  const cards = groupBy(checksOf(view), (check) => check.device).flatMap(([device, checks]) => {
    const having = (name: string): Found[] => checks.filter((check) => name in (check.measurements[0] ?? {}));
    return [
      ...errorTable(`Matmul on ${device}`, having("shape"), ofMatmul, (_, fields) => fields),
      ...errorTable(`Built-in functions on ${device}`, having("worst_x"), ofFunctions, asMeasured),
    ];
  });
  const note = "The largest errors against a double-precision reference. One ULP is the gap between two neighbouring floats. A dash was not measured.";
  return section("precision", "Precision", note, cards);
}

export function soak(view: View): HTMLElement[] {
  const isSoak = (check: Check): boolean => check.id.startsWith("soak") && check.measurements.length > 0;
  // Each device keeps its colour in every chart, whatever the filter.
  const devices = [...new Set(checksOf(view, view.all).filter(isSoak).map((check) => check.device))];
  const fileIndex = (device: string): number => view.all.findIndex((file) => file.label === device);
  const range = devices.map((device, i) => colour(devices.every((one) => fileIndex(one) >= 0) ? fileIndex(device) : i));
  const title = (s: Fields): string => `${si(Number(s.value), String(s.unit))}\n${String(s.wrong)} wrong of ${String(s.answers)}\n${String(s.device)}`;
  const charts = groupBy(checksOf(view).filter(isSoak), (check) => check.id).map(([id, checks]) => {
    const stretches = checks.flatMap(({ device, measurements }) => measurements.map((fields): Fields => ({ ...fields, device })));
    const cautions = checks.filter((check) => check.throughput_fall !== undefined).map((check) => element("p.caution", `${check.device}: ${fallOf(check)}`));
    return chart(id, {
      width: view.column,
      height: 240,
      x: { label: "seconds" },
      y: { label: String(stretches[0]?.unit), zero: true, grid: true, tickFormat: "~s" },
      color: { type: "categorical", domain: devices, range, legend: true },
      marks: [Plot.line(stretches, { x: "at_s", y: "value", stroke: "device", marker: "dot", tip: true, title })],
    }, cautions);
  });
  return section("soak", "Soak", "Throughput at full load. A fall usually means that the device is too hot or short of power.", charts);
}
