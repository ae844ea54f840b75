// What `run` and `check` find.

export type Params = Record<string, boolean | number | string>;

/** The result of one benchmark with one set of parameters. */
export interface Measurement {
  id: string;
  /** The rows of a curve share an id, and these tell them apart. */
  params: Params;
  /** Only a row that is "ok" has been verified. */
  status: "ok" | "unverified" | "wrong" | "error" | "skipped" | "not_run";
  /** Why there is no value. */
  reason: string;
  /** A rate such as "FLOP/s", where higher is better, or "s", where lower is better. */
  unit: string;
  /** From the best sample, and from the median sample. */
  value?: number;
  sustained?: number;
  /** Set when the samples disagree, so that the values may be far off. */
  noisy: boolean;
  /** Cautions about the value, for people to read. */
  notes: string[];
}

export interface CheckResult {
  id: string;
  /** A deviation breaks the WebGPU specification in a way that gpuassay's own kernels avoid. */
  status: "pass" | "skipped" | "deviation" | "fail";
  /** These three are for people to read. */
  expected: string;
  found: string;
  meaning: string;
  /** Whose defect a deviation is. Empty if the check cannot tell. */
  culprit: "runtime" | "driver" | "";
}

export interface Result {
  /** Whether the job finished with no wrong row, no row with an error and no failed check. */
  readonly ok: boolean;
  /** Why the job stopped early, such as "interrupted". Empty if it finished. */
  readonly failure: string;
  readonly rows: Measurement[];
  readonly checks: CheckResult[];
  /** Conclusions from the rows, a sentence each. */
  readonly findings: string[];
  /** The best value of a benchmark, unless it is a curve or has no value. */
  value(id: string): number | undefined;
  /** The text of a result file, which the commands and the page read too. */
  toJson(): string;
}

export interface RunOptions {
  /** Ids or groups, which may hold `*`, as in "f32-*". The default is all. */
  benchmarks?: string[];
  /** Take fewer and shorter samples, and try only one shape of each kernel. */
  quick?: boolean;
  /** How many bytes of device memory to use, at least 64 MB. */
  memoryBudget?: number;
  onRow?: (row: Measurement) => void;
  /** Ends the run after its current step. The result keeps the finished rows. */
  signal?: AbortSignal;
}

export interface CheckOptions {
  /** Ids or groups, which may hold `*`. The default is all. The self-check always runs. */
  checks?: string[];
  onCheck?: (check: CheckResult) => void;
  /** Ends the job after the current check. */
  signal?: AbortSignal;
}

export interface CompareOptions {
  /** The fraction by which a time may change and still count as the same. The default is 0.05. */
  threshold?: number;
  /** Ids or groups of the rows to compare. The default is all. */
  benchmarks?: string[];
  /** Judge only the rows that both results have. If there are none, `compare` throws. */
  common?: boolean;
}

export interface Comparison {
  rows: {
    id: string;
    params: Params;
    verdict: "same" | "faster" | "slower" | "too_noisy" | "added" | "lost" | "wrong" | "no_longer_ok" | "fixed" | "unmeasured";
    regression: boolean;
    /** The later best time divided by the earlier one, for the same work. */
    timeRatio?: number;
  }[];
  regressions: number;
  /** How many rows could not be judged. They may hide a regression. */
  tooNoisy: number;
  /** What else differs between the two results, such as the runtime or the driver. */
  warnings: string[];
}

/** Finds what got slower or went wrong from one result to another. */
export async function compare(before: Result, after: Result, options?: CompareOptions): Promise<Comparison> {
  return (await import("./assay.js")).compare(before, after, options);
}

/** Reads the text of a result file, from any release or front of gpuassay. */
export async function readResult(json: string): Promise<Result> {
  return (await import("./assay.js")).readResult(json);
}
