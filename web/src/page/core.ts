// The page's use of the C++ core. src/bindings/assay/page.cpp is the other side.
import glue, { packed } from "#modules/assay";
import { script } from "#worker";

import { runtime } from "../core/browser";
import { parentMethods, type Spawn } from "../core/children";
import { Core } from "../core/host";
import { unpacker } from "../core/unpack";
import type { Check, Difference, Fields, ReportData, Result, Row } from "../report/result";
import type { ToWorker } from "./worker";

/** The text of a result file, and its name for messages and labels. */
export interface NamedText {
  name: string;
  text: string;
}

export interface JobEvent {
  start?: Result;
  progress?: { activity: string; secondsLeft?: number };
  row?: Row;
  check?: Check;
  checkpoint?: string;
}

export interface Profile {
  traits: { title: string; purpose: string; id: string; unit: string; value: number; speed?: number }[];
  strongest: string;
  weakest: string;
}

export interface Comparison {
  warnings: string[];
  rows: (Difference & { label: string; before: string; after: string })[];
}

/** The configurations of one problem size. Rows are given by their index in the result. */
export interface Ranking {
  id: string;
  problem: Fields;
  /** From the winner on, with the time of one run. */
  timed: { row: number; seconds: number }[];
  /** How many of the first are within the noise of the winner. */
  tied: number;
  untimed: number[];
}

export type Description = Record<"id" | "summary" | "why" | "counted" | "checked", string>;

export const compiled = unpacker(packed);

/** All that needs no device. It never waits, so it works in a browser without JSPI too. */
export class Desk {
  private readonly core: Core;

  private constructor(core: Core) {
    this.core = core;
  }

  static async open(): Promise<Desk> {
    return new Desk(await Core.start({ compiled: await compiled(), glue }, runtime));
  }

  /** Returns the file's text in today's form, or throws with the reason why it is not a result file. */
  read(name: string, content: Uint8Array): string {
    return this.core.module.invokeNow("readDropped", { name, content }) as string;
  }

  export(format: "json" | "html" | "csv" | "markdown", files: NamedText[]): string {
    return this.core.module.invokeNow("export", { format, files }) as string;
  }

  reportData(files: NamedText[]): ReportData {
    return JSON.parse(this.core.module.invokeNow("export", { format: "report", files }) as string) as ReportData;
  }

  compare(before: NamedText, after: NamedText): Comparison {
    return this.core.module.invokeNow("compareFiles", { before, after }) as Comparison;
  }

  profile(file: NamedText, reference: NamedText): Profile {
    return this.core.module.invokeNow("profile", { file, reference }) as Profile;
  }

  rank(file: NamedText): Ranking[] {
    return this.core.module.invokeNow("rank", file) as Ranking[];
  }

  /** A spec to start from for one of `files`, or throws with the reason why it cannot be read. */
  starterSpec(files: Record<string, string>, shader: string): string {
    return this.core.module.invokeNow("starterSpec", { files: Object.entries(files), shader }) as string;
  }

  catalogue(): Description[] {
    return this.core.module.invokeNow("catalogue") as Description[];
  }
}

export function startWorker(onDeath: (reason: string) => void): { worker: Worker; end: () => void } {
  // A page that was opened from file:// can start a worker only from a blob.
  const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const worker = new Worker(address);
  worker.onmessageerror = () => { onDeath("a message from the worker was lost"); };
  worker.onerror = (event) => {
    event.preventDefault();
    onDeath(event.message || "the worker did not start");
  };
  const end = (): void => {
    worker.terminate();
    URL.revokeObjectURL(address);
  };
  return { worker, end };
}

function spawnWorker(program: WebAssembly.Module): Spawn {
  return (image, onMessage, onDeath) => {
    const { worker, end } = startWorker(onDeath);
    const tell = (start?: ToWorker["start"]): void => { worker.postMessage({ hidden: document.hidden, start } satisfies ToWorker); };
    const ended = new AbortController();
    document.addEventListener("visibilitychange", () => { tell(); }, { signal: ended.signal });
    worker.onmessage = ({ data }: MessageEvent<Uint8Array | null>) => { onMessage(data); };
    tell({ compiled: program, image });
    return () => {
      ended.abort();
      end();
    };
  };
}

export type JobRequest = { quick: boolean; adapter: string } & (
  | { kind: "run" | "check"; globs: string[]; largeMemory: boolean }
  | { kind: "kernel"; files: [name: string, content: string | Uint8Array][]; spec: string; searchSeconds?: number; timeoutSeconds: number }
);

export interface JobOutcome {
  /** The text of the result file. */
  result: string;
  /** For a kernel, each winning shader after its label. */
  winners?: [string, string][];
}

const methods = { run: "measureInWorker", check: "checkInWorker", kernel: "tuneInWorker" };

/** Returns the outcome also when the job is stopped or the device fails. A bad request is thrown. */
export async function runJob(request: JobRequest, onEvent: (event: JobEvent) => void, stop: AbortSignal): Promise<JobOutcome> {
  const program = await compiled();
  const core = await Core.start({ compiled: program, glue }, runtime, (self) => ({
    ...parentMethods(self, spawnWorker(program)),
    // Stop is the page's Ctrl-C.
    caughtSignal: () => (stop.aborted ? 2 : 0),
    hostName: () => "",
  }));
  const ended = new AbortController();
  runtime.watchPauses(core.pauses, ended.signal);
  try {
    return (await core.invoke(methods[request.kind], core.module.encode(request), onEvent)) as JobOutcome;
  } finally {
    ended.abort();
  }
}
