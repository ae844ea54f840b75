// The JavaScript half of src/graph/files/web/gunzip.cpp.
import { Handles } from "./handles.js";
import type { HostMethods, Module, Place } from "./module.js";
import type { Runtime } from "./runtime.js";

type Step = number | "hungry" | "ended" | "damaged";

/** Turns the host's stream, which asks for input, into one that the module can poll. */
class Gunzip {
  private hungry = Promise.withResolvers<"hungry">();
  private input!: ReadableStreamDefaultController<BufferSource>;
  private readonly output: ReadableStreamDefaultReader<Uint8Array>;
  private next: Promise<Uint8Array | "ended" | "damaged"> | undefined;
  private ready: Uint8Array = new Uint8Array();

  constructor(runtime: Runtime) {
    const source: UnderlyingDefaultSource<BufferSource> = {
      start: (controller) => (this.input = controller),
      pull: () => { this.hungry.resolve("hungry"); },
    };
    this.output = new ReadableStream(source, { highWaterMark: 0 }).pipeThrough(runtime.gunzip()).getReader();
  }

  /** No bytes mean the end of the file. */
  feed(bytes: Uint8Array<ArrayBuffer>): void {
    this.hungry = Promise.withResolvers();
    try {
      if (bytes.length > 0) this.input.enqueue(bytes);
      else this.input.close();
    } catch {
      // The stream has ended or failed meanwhile, which the next read reports.
    }
  }

  async read(room: () => Uint8Array): Promise<Step> {
    if (this.ready.length === 0) {
      this.next ??= this.output.read().then(({ value }) => value ?? "ended", () => "damaged");
      const step = await Promise.race([this.next, this.hungry.promise]);
      if (typeof step === "string") return step;
      this.next = undefined;
      this.ready = step;
    }
    const piece = this.ready.subarray(0, room().length);
    room().set(piece);
    this.ready = this.ready.subarray(piece.length);
    return piece.length;
  }
}

export function gunzipMethods(module: Module, runtime: Runtime): HostMethods {
  const streams = new Handles();
  return {
    startGunzip: () => streams.add(new Gunzip(runtime)),
    feedGunzip: ({ stream, from }: { stream: number; from: Place }) => { streams.get<Gunzip>(stream).feed(module.bytes(from).slice()); },
    readGunzip: ({ stream, into }: { stream: number; into: Place }) => streams.get<Gunzip>(stream).read(() => module.bytes(into)),
    endGunzip: (stream: number) => { streams.release(stream); },
  };
}
