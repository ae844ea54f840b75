// The overview of many files: the verdict on each device, and how far each benchmark spreads.
import { badge, card, element, folded, section, statusBadges } from "./dom";
import type { Filter } from "./filter";
import { label, si } from "./format";
import { noteOn } from "./notes";
import type { Fields, Notes } from "./result";
import { table, type Cell } from "./table";

interface Device {
  name: string;
  files: string[];
  verdict: string;
  evidence: string[];
  /** How many further lines of evidence `gpuassay fleet` would print. */
  more_evidence: number;
  figures: Record<string, { value: number; unit: string }>;
}

/** A benchmark or a check, over the devices of one model. */
interface Spread {
  id: string;
  params: Fields;
  /** A check has none. */
  group?: string;
  statuses: Record<string, number>;
  figures?: { unit: string; median: number; best: number; worst: number; worst_device: string };
}

interface Model {
  name: string;
  devices: Device[];
  rows: Spread[];
}

/** src/report/fleet_overview.cpp makes this. */
export interface Fleet {
  files: number;
  warnings: string[];
  models: Model[];
}

const isBad = ({ verdict }: Device): boolean => verdict !== "ok" && verdict !== "not_judged";

export function fleetSummary({ files, warnings, models }: Fleet): HTMLElement {
  const devices = models.flatMap((model) => model.devices);
  const bad = devices.filter(isBad).length;
  return element(
    "div.card.wide.summary",
    element("h2", bad > 0 ? `${String(bad)} of ${String(devices.length)} devices need attention` : `No fault was found in ${String(devices.length)} devices`),
    element("p.note", `An overview of ${String(files)} result files, with the verdicts of gpuassay fleet. Each further run of one card counts as a device. For charts, make a report of 12 files or fewer.`),
    ...models.map((model) => element("p.verdict", element("b", model.name), ...statusBadges(model.devices.map(({ verdict }) => (verdict === "ok" ? "good" : verdict))))),
    element("ul.note.warnings", ...warnings.map((warning) => element("li", warning))),
  );
}

function deviceTable(devices: Device[]): HTMLElement {
  const ids = [...new Set(devices.flatMap((device) => Object.keys(device.figures)))];
  return table(["device", "verdict", ...ids, "evidence", "files"], devices.map(({ name, verdict, figures, evidence, more_evidence: more, files }) => [
    name,
    badge(verdict === "ok" ? "good" : verdict),
    ...ids.map((id) => figures[id]).map((figure) => ({ shown: figure && si(figure.value, figure.unit), key: figure?.value })),
    [...evidence, ...(more > 0 ? [`and ${String(more)} more`] : [])].join("; "),
    files.join(", "),
  ]));
}

function spreadTable(rows: Spread[], notes: Notes): HTMLElement {
  let lastWhy: string | undefined;
  return table(["benchmark", "devices", "median", "best", "worst", "worst against median", "worst device"], rows.map((row): Cell[] => {
    const { figures } = row;
    const note = row.group === undefined ? undefined : noteOn(notes, row);
    const about = note && element("small.faint", `${note.summary}. ${note.why === lastWhy ? "" : note.why}`);
    lastWhy = note?.why;
    const statuses = element("span.verdict", ...Object.entries(row.statuses).map(([status, count]) => badge(status, count)));
    if (!figures) return [element("span", label(row), about), statuses];
    const gap = figures.worst / figures.median - 1;
    return [
      element("span", label(row), about),
      statuses,
      ...[figures.median, figures.best, figures.worst].map((value) => ({ shown: si(value, figures.unit), key: value })),
      { shown: `${(100 * Math.abs(gap)).toFixed(1)}% ${gap > 0 ? "over" : "under"}`, key: Math.abs(gap) },
      figures.worst_device.replace(/ (\d+)$/, "\u00a0$1"),
    ];
  }));
}

/** The sections, and how many of how many devices and rows pass `filter`. */
export function fleetSections(fleet: Fleet, notes: Notes, filter: Filter): { sections: HTMLElement[]; shown: number; total: number } {
  const models = fleet.models.map(({ name, devices, rows }) => ({
    name,
    devices: devices.filter((device) => filter({ names: [device.name, device.name.split(",")[0] ?? "", ...device.files, ...device.evidence], marks: [device.verdict] })),
    rows: rows.filter((row) => filter({ names: [row.id, label(row), row.group ?? ""], marks: Object.keys(row.statuses) })),
  }));
  const cards = <T>(pick: (model: Model) => T[], show: (items: T[]) => HTMLElement): HTMLElement[] =>
    models.filter((model) => pick(model).length > 0).map((model) => card(model.name, show(pick(model))));
  const count = (all: Model[]): number => all.reduce((sum, { devices, rows }) => sum + devices.length + rows.length, 0);
  const sections = [
    ...section("attention", "Devices that need attention", "Each device is held against the median of its model. Slow means over 8% more time, and more than the noise.", cards(({ devices }) => devices.filter(isBad), deviceTable)),
    ...section("devices", "All devices", "Click a heading to sort.", cards(({ devices }) => devices, (devices) => folded(`${String(devices.length)} devices`, () => deviceTable(devices), devices.length <= 30))),
    ...section("spreads", "Benchmarks and checks", "How each device's best figure varies across a model.", cards(({ rows }) => rows, (rows) => spreadTable(rows, notes))),
  ];
  return { sections, shown: count(models), total: count(fleet.models) };
}
