// One instance of a WebAssembly module, and the calls that cross into it and out of it.
// src/base/web/host.hpp and src/bindings/methods.hpp describe them from the other side.
import { asError, GpuassayError, type ErrorCode } from "./error.js";

/** The address and the size of some bytes in the module's memory. */
export type Place = [address: number, size: number];

/** What a module may call. A method that returns a promise suspends the module. */
export type HostMethods = Record<string, (argument: never) => unknown>;

export interface Host {
  methods: HostMethods;
  /** Called whenever other JavaScript is about to run. */
  onLeave?: () => void;
}

/** A module, with the JavaScript that Emscripten wrote for it. */
export interface Program {
  compiled: WebAssembly.Module;
  glue: (settings: object) => Promise<unknown>;
  environment?: Record<string, string | undefined>;
}

/** All that a child needs in order to go on from where its parent is. */
export interface Image {
  memory: Uint8Array<ArrayBuffer>;
  stack: number;
  child: number;
}

/** Arguments that are ready to be passed. Their typed arrays are read only during the call. */
export interface Encoded {
  json: string;
  attachments: number[];
}

interface Exports {
  memory: WebAssembly.Memory;
  malloc: (size: number) => number;
  free: (address: number) => void;
  _emscripten_stack_restore: (address: number) => void;
  gpuassay_invoke: (method: number, argument: number) => number;
  gpuassay_be_child: (child: number) => void;
}

interface Jspi {
  Suspending: new (method: (a: number, b: number) => Promise<number>) => WebAssembly.ImportValue;
  promising: <A extends number[], R>(exported: (...values: A) => R) => (...values: A) => Promise<R>;
}

/** JSPI lets WebAssembly wait for a promise. Without it, a module can still do all that never waits. */
const jspi = "Suspending" in WebAssembly ? (WebAssembly as unknown as Jspi) : undefined;
export const canSuspend = jspi !== undefined;

function requireJspi(): Jspi {
  if (jspi) return jspi;
  throw new GpuassayError("unsupported", "gpuassay needs WebAssembly's JSPI, which is in Chrome 137, Firefox 153, Safari 27 and Node 25");
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class Module {
  private exports!: Exports;
  private host!: Host;
  private readonly attachments = new Map<number, Uint8Array>();
  private lastAttachment = 0;

  static async start(program: Program, hostFor: (module: Module) => Host): Promise<Module> {
    const module = new Module();
    const host = hostFor(module);
    module.host = { ...host, methods: { ...module.attachmentMethods(), ...host.methods } };
    await new Promise((resolve, reject) => {
      const instantiateWasm = (imports: WebAssembly.Imports, use: (made: WebAssembly.Instance) => void): void => {
        WebAssembly.instantiate(program.compiled, { ...imports, env: { ...imports.env, ...module.imports() } }).then((instance) => {
          module.exports = instance.exports as unknown as Exports;
          use(instance);
        }).catch(reject);
      };
      const preRun = [(made: { ENV?: object }): object => Object.assign(made.ENV ?? {}, program.environment)];
      program.glue({ instantiateWasm, preRun, locateFile: String }).then(resolve, reject);
    });
    return module;
  }

  /** A view that is valid until the module next runs. */
  bytes([address, size]: Place): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.exports.memory.buffer, address, size);
  }

  text(place: Place): string {
    return decoder.decode(this.bytes(place));
  }

  encode(value: unknown): Encoded {
    const attachments: number[] = [];
    const json = JSON.stringify(value ?? null, (_, part: unknown) => {
      if (!ArrayBuffer.isView(part)) return typeof part === "string" ? part.toWellFormed() : part;
      const attachment = this.attach(new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
      attachments.push(attachment);
      return { attachment, bytes: part.byteLength, type: (part as Uint8Array)[Symbol.toStringTag] };
    });
    return { json, attachments };
  }

  /** Calls a method that never waits. It may be called while another call is suspended. */
  invokeNow(method: string, value?: unknown): unknown {
    const call = this.beginCall(method, this.encode(value));
    try {
      return this.valueOfReply(this.exports.gpuassay_invoke(...call.addresses));
    } catch (thrown) {
      throw asError(thrown, "device_lost");
    } finally {
      call.end();
    }
  }

  /** Calls a method that may wait. Only one such call may be under way. */
  async invoke(method: string, encoded: Encoded): Promise<unknown> {
    const call = this.beginCall(method, encoded);
    try {
      return this.valueOfReply(await requireJspi().promising(this.exports.gpuassay_invoke)(...call.addresses));
    } catch (thrown) {
      throw asError(thrown, "device_lost");
    } finally {
      call.end();
    }
  }

  /** Turns this instance into a copy of the parent, and runs the child's work in it. */
  async beChild({ memory, stack, child }: Image): Promise<void> {
    // Only the module itself may grow its memory, or Emscripten's views of that memory go stale.
    this.exports.malloc(memory.length);
    this.bytes([0, memory.length]).set(memory);
    this.exports._emscripten_stack_restore(stack);
    await requireJspi().promising(this.exports.gpuassay_be_child)(child);
  }

  private beginCall(method: string, { json, attachments }: Encoded): { addresses: [number, number]; end: () => void } {
    const addresses: [number, number] = [this.newString(method), this.newString(json)];
    const end = (): void => {
      for (const address of addresses) this.exports.free(address);
      for (const id of attachments) this.attachments.delete(id);
      this.host.onLeave?.();
    };
    return { addresses, end };
  }

  private valueOfReply(address: number): unknown {
    const text = this.stringAt(address);
    this.exports.free(address);
    const withBytes = (_: string, part: unknown): unknown => {
      const id = (part as { attachment?: number } | null)?.attachment;
      const bytes = id === undefined ? undefined : this.attachments.get(id);
      return id !== undefined && this.attachments.delete(id) ? bytes : part;
    };
    const reply = JSON.parse(text, withBytes) as { value: unknown } | { code: ErrorCode; message: string };
    if ("code" in reply) throw new GpuassayError(reply.code, reply.message);
    return reply.value;
  }

  private imports(): WebAssembly.ModuleImports {
    const run = (name: number, argument: number): unknown => {
      const method = this.host.methods[this.stringAt(name)];
      if (!method) throw new GpuassayError("unsupported", `${this.stringAt(name)} is not available here`);
      return method(JSON.parse(this.stringAt(argument)) as never);
    };
    // No exception may pass through WebAssembly, so C++ is told of it and throws its own.
    const failed = (thrown: unknown): number => {
      const { code, message } = asError(thrown, "invalid_argument");
      return this.newString(this.encode({ code, message }).json);
    };
    const succeeded = (value: unknown): number => this.newString(this.encode({ value }).json);
    const call = (name: number, argument: number): number => {
      try {
        return succeeded(run(name, argument));
      } catch (thrown) {
        return failed(thrown);
      }
    };
    const waitFor = async (name: number, argument: number): Promise<number> => {
      try {
        const promise = run(name, argument);
        this.host.onLeave?.();
        return succeeded(await promise);
      } catch (thrown) {
        return failed(thrown);
      }
    };
    return { gpuassay_call: call, gpuassay_wait_for: jspi ? new jspi.Suspending(waitFor) : requireJspi };
  }

  private attach(bytes: Uint8Array): number {
    this.attachments.set(++this.lastAttachment, bytes);
    return this.lastAttachment;
  }

  private attachmentMethods(): HostMethods {
    const part = (id: number, offset: number, size: number): Uint8Array => {
      const bytes = this.attachments.get(id);
      if (!bytes || offset + size > bytes.length) throw new GpuassayError("invalid_argument", "an array was detached or shortened during the call");
      if (offset + size === bytes.length) this.attachments.delete(id);
      return bytes.subarray(offset, offset + size);
    };
    return {
      attach: (place: Place) => ({ attachment: this.attach(this.bytes(place).slice()) }),
      copyFrom: ({ id, offset, to }: { id: number; offset: number; to: Place }) => { this.bytes(to).set(part(id, offset, to[1])); },
      copyInto: ({ id, offset, from }: { id: number; offset: number; from: Place }) => { part(id, offset, from[1]).set(this.bytes(from)); },
    };
  }

  // An address past 2 GiB reaches JavaScript as a negative number, hence the `>>> 0`.
  private stringAt(address: number): string {
    const rest = new Uint8Array(this.exports.memory.buffer, address >>> 0);
    return decoder.decode(rest.subarray(0, rest.indexOf(0)));
  }

  private newString(text: string): number {
    const bytes = encoder.encode(text + "\0");
    const address = this.exports.malloc(bytes.length) >>> 0;
    if (address === 0) throw new GpuassayError("out_of_memory", "WebAssembly is out of memory");
    this.bytes([address, bytes.length]).set(bytes);
    return address;
  }
}
