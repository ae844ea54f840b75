// The benchmarks and checks. Only a dynamic import reaches this file, so that an application which
// only computes never downloads it.
import glue, { packed } from "#modules/assay";

import type { Device } from "../core/device.js";
import { GpuassayError } from "../core/error.js";
import { Core } from "../core/host.js";
import { unpacker } from "../core/unpack.js";
import type { CompareOptions, Comparison, Result } from "./result.js";
import { runtime } from "./runtime.js";

const compiled = unpacker(packed);

/** Each job gets a module of its own, whose memory is freed afterwards. */
async function startCore(): Promise<Core> {
  return Core.start({ compiled: await compiled(), glue }, runtime);
}

function resultOf(reply: unknown): Result {
  const { json, ...parts } = reply as Omit<Result, "value" | "toJson"> & { json: string };
  return {
    ...parts,
    value: (id) => parts.rows.find((row) => row.id === id && Object.keys(row.params).length === 0)?.value,
    toJson: () => json,
  };
}

export async function onDevice(method: "run" | "check", device: Device, options: { signal?: AbortSignal }, onEvent?: (event: never) => void): Promise<Result> {
  const core = await startCore();
  const ended = new AbortController();
  const stop = (): void => {
    core.module.invokeNow("stop");
    ended.abort();
  };
  runtime.watchPauses(core.pauses, ended.signal);
  options.signal?.addEventListener("abort", stop, { signal: ended.signal });
  if (options.signal?.aborted) stop();
  try {
    return resultOf(await core.invoke(method, core.module.encode({ ...options, device: core.backend.handles.add(device) }), onEvent));
  } finally {
    ended.abort();
  }
}

export async function readResult(json: string): Promise<Result> {
  return resultOf((await startCore()).module.invokeNow("readResult", { json }));
}

function textOf(result: Partial<Result> | undefined): string {
  if (result?.toJson) return result.toJson();
  throw new GpuassayError("invalid_argument", "compare takes two results of run, check or readResult");
}

export async function compare(before: Result, after: Result, options?: CompareOptions): Promise<Comparison> {
  return (await startCore()).module.invokeNow("compare", { ...options, before: textOf(before), after: textOf(after) }) as Comparison;
}
