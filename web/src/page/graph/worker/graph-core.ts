// The Graph view's use of the C++ core. src/bindings/assay/explorer/ is the other side.
import glue from "#modules/assay";

import { runtime } from "../../../core/browser";
import type { Device } from "../../../core/device";
import { GpuassayError } from "../../../core/error";
import { Core } from "../../../core/host";
import type { Place } from "../../../core/module";
import { pngMethods } from "../../../core/png";
import type { Point } from "../drawing/frame";
import type { GraphBuffers } from "../drawing/painter";
import type { Described, FromWorker, Look, Named, Opened, SaveFormat, Shown, Source, Styled } from "../protocol";

export const send = (message: FromWorker): void => { postMessage(message); };
export const show = (change: Shown): void => { send({ change }); };

/** How long the core may work before the worker looks for messages. */
const reportMilliseconds = 100;

async function given(file: File): Promise<{ name: string; content: Uint8Array }> {
  const bytes = await file.arrayBuffer().catch(() => Promise.reject(new Error(`${file.name}: it cannot be read as a file, or is too large for this browser`)));
  return { name: file.name, content: new Uint8Array(bytes) };
}

export class GraphCore {
  /** How many calls that may wait are under way or queued. */
  pending = 0;
  /** Set to end the long work that is under way, which then throws. */
  stopping = false;
  private core!: Core;
  private queue: Promise<unknown> = Promise.resolve();
  private lastReport = { at: 0, activity: "" };
  private pieces: Blob[] = [];

  static async start(compiled: WebAssembly.Module): Promise<GraphCore> {
    const self = new GraphCore();
    self.core = await Core.start({ compiled, glue }, runtime, (core) => ({
      ...pngMethods(core.module),
      reportWork: self.report.bind(self),
      appendToSaved: (place: Place) => { self.pieces.push(new Blob([core.module.bytes(place)])); },
    }));
    return self;
  }

  get device(): Device {
    return this.core.backend.device as Device;
  }

  async open(source: Source, adapter: string): Promise<Opened> {
    if ("sample" in source) return this.call("openSample", { ...source, adapter });
    const [file, nodes] = [await given(source.file), source.nodes && await given(source.nodes)];
    // The core tells files apart by their names.
    if (nodes?.name === file.name) nodes.name += " (the node table)";
    return this.call("openGraph", { ...source.reading, adapter, file, nodes });
  }

  /** Frees the buffers of the layout before. */
  async startLayout(method: string): Promise<{ buffers: GraphBuffers; arcs: number }> {
    const { ranges, arcs } = await this.call<{ ranges: Record<string, [handle: number, offset: number, size: number]>; arcs: number }>("startLayout", { method });
    const bindings = Object.entries(ranges).map(([name, [handle, offset, size]]) => [name, { buffer: this.core.backend.handles.get(handle), offset, size }]);
    return { buffers: Object.fromEntries(bindings) as GraphBuffers, arcs };
  }

  /** Submits at most `iterations`. */
  step = (iterations: number): Promise<{ iterations: number; state: Shown["layout"] }> => this.call("stepLayout", { iterations });
  style = (look: Look): Promise<Omit<Styled, keyof Look>> => this.call("styleGraph", look);
  neighbours = (node: number): Promise<{ first: number; arcs: number; neighbours: number; listed: Named[] }> => this.call("neighboursOf", { node });

  async save(format: SaveFormat, labels: boolean): Promise<Blob> {
    await this.call("saveGraph", { format, labels }).catch((thrown: unknown) => {
      this.pieces = [];
      throw thrown;
    });
    return new Blob(this.pieces.splice(0));
  }

  // These never wait, so they work during long work too.
  describe = (node: number): Described => this.core.module.invokeNow("describeNode", { node }) as Described;
  find = (text: string): { count: number; listed: Named[] } => this.core.module.invokeNow("findNodes", { text }) as { count: number; listed: Named[] };
  atHeights = (heights: number[]): Named[] => this.core.module.invokeNow("nodesAtHeights", { heights }) as Named[];
  pin = (node: number, position?: Point): unknown => this.core.module.invokeNow("pinNode", { node, position });
  unpin = (node: number): unknown => this.core.module.invokeNow("unpinNode", { node });
  /** Gives a layout that has come to rest a new run of iterations. */
  wakeLayout = (): unknown => this.core.module.invokeNow("wakeLayout");

  private call<T>(method: string, value: object): Promise<T> {
    ++this.pending;
    const called = this.queue.then(() => this.core.invoke(method, this.core.module.encode(value))).finally(() => --this.pending);
    this.queue = called.catch(() => undefined);
    return called as Promise<T>;
  }

  private async report(work: NonNullable<Shown["work"]>): Promise<void> {
    if (work.activity !== this.lastReport.activity || performance.now() - this.lastReport.at > reportMilliseconds) {
      show({ work });
      await new Promise((resolve) => setTimeout(resolve));
      this.lastReport = { at: performance.now(), activity: work.activity };
    }
    if (this.stopping) throw new GpuassayError("invalid_argument", "stopped");
  }
}
