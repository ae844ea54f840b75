// The parts of a result file that the page reads. docs/results.md describes them.
import type { Fleet } from "./fleet";

export type Field = string | number | boolean | null;
export type Fields = Record<string, Field>;

export interface Row {
  id: string;
  params: Fields;
  group: string;
  status: string;
  unit: string;
  better: "higher" | "lower";
  reason?: string;
  error?: string;
  value?: number;
  sustained?: number;
  noisy?: boolean;
  notes?: string[];
  ceiling?: { id: string; share?: number };
  other_ceiling?: { id: string; share?: number };
  bound_by?: string;
  demand?: { operations: number; bytes: number };
  tuned?: Fields;
  timer?: string;
  clock_step_ns?: number;
  work_per_sample?: number;
  suspended_samples?: number;
  samples_ns?: number[];
  samples_at_s?: number[];
  discarded_ns?: number[];
  discarded_at_s?: number[];
}

export interface Adapter {
  index: number;
  name: string;
  backend: string;
  type: string;
  driver: string;
  software: boolean;
  failure?: string;
}

export interface Check {
  id: string;
  adapter: number;
  status: string;
  found: string;
  expected: string;
  meaning: string;
  culprit?: string;
  throughput_fall?: number;
  measurements: Fields[];
}

export interface Axis {
  name: string;
  values: Field[];
  problem: boolean;
}

export interface Winner {
  id: string;
  problem: Fields;
  params: Fields;
  seconds: number;
  tied: Fields[];
}

/** A row of what `compare --json` writes. The ratios are the new time over the old. */
export interface Difference {
  id: string;
  params: Fields;
  verdict: string;
  regression: boolean;
  best_ratio?: number;
  sustained_ratio?: number;
}

export interface Result {
  /** Added by the report: a name that no other file of the page has. */
  label: string;
  /** Added by the report: the comparison with the file whose label is `against`. */
  change?: { against: string; regressions: number; warnings: string[]; rows: Difference[] };
  kind: string;
  complete: boolean;
  failure?: string;
  host: string;
  started: string;
  tool_version: string;
  runtime: string;
  system?: string;
  device_name?: string;
  adapter: Adapter | null;
  self_check: { ok: boolean; single_pass_mismatch?: object; subgroup_mismatch?: object } | null;
  settings?: { memory_budget_bytes: number };
  results: Row[];
  ceilings?: Row[];
  axes?: Axis[];
  winners?: Winner[];
  memory_levels?: { name: string; latency_s: number; size_bytes?: number; bytes_per_s?: number }[];
  findings?: string[];
  adapters?: Adapter[];
  checks?: Check[];
}

/** By the id of a benchmark: what it measures, and why that matters. */
export type Notes = Record<string, { summary: string; why: string }>;

/** What src/report/html.cpp gives the report. With many files, `fleet` takes the place of `files`. */
export interface ReportData {
  files: Result[];
  fleet?: Fleet;
  notes: Notes;
}

export function deviceTitle(file: Result): string {
  const count = file.adapters?.length ?? 1;
  return file.device_name ?? (count > 1 ? `${String(count)} adapters${file.host && ` of ${file.host}`}` : (file.adapter?.name ?? "No adapter"));
}

export function adapterTitle({ index, name, backend }: Adapter): string {
  return `${String(index)}: ${name}${backend === "unknown" ? "" : ` (${backend})`}`;
}

/** The check's status, except that a soak which passed but slowed down is "throttled". */
export function shownStatus(check: Check): string {
  return check.status === "pass" && check.throughput_fall !== undefined ? "throttled" : check.status;
}

/** Equal for the rows of two files that measure the same thing. */
export function keyOf({ id, params }: Pick<Row, "id" | "params">): string {
  return JSON.stringify([id, params]);
}

/** Such as "Firefox 153 on Linux". */
export function runtimeOf(file: Pick<Result, "runtime" | "system">): string {
  return file.system ? `${file.runtime} on ${file.system}` : file.runtime;
}

/** What is known of an adapter besides its name. A browser may hide all of it. */
export function adapterFacts({ backend, type, driver }: Pick<Adapter, "backend" | "type" | "driver">): string[] {
  return [backend, type, driver && `driver ${driver}`].filter((fact) => fact !== "" && fact !== "unknown");
}

/** A row that has a value, with the label of its file. */
export type Measured = Row & { value: number; file: string };

export function measured(file: Result, rows: Row[] = file.results): Measured[] {
  return rows.flatMap((row) =>
    row.value === undefined ? [] : [{ ...row, value: row.value, file: file.label }],
  );
}

/** One of the ceilings, whether it was asked for or not. */
export function probe(file: Result, id: string): Measured | undefined {
  return measured(file, [...file.results, ...(file.ceilings ?? [])]).find(
    (row) => row.id === id && Object.keys(row.params).length === 0,
  );
}

export function matches(params: Fields, wanted: Fields): boolean {
  return Object.entries(wanted).every(([name, value]) => params[name] === value);
}

export function groupBy<T>(items: T[], key: (item: T) => string): [string, [T, ...T[]]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const group = groups.get(key(item));
    if (group) group.push(item);
    else groups.set(key(item), [item]);
  }
  return [...groups];
}

export function fastestFirst(a: Measured, b: Measured): number {
  return a.better === "higher" ? b.value - a.value : a.value - b.value;
}
