// One open device: its module, and the queue of calls into that module.
import glue, { packed } from "#modules/compute";

import type { Device } from "../core/device.js";
import { asError, GpuassayError } from "../core/error.js";
import { Core } from "../core/host.js";
import { unpacker } from "../core/unpack.js";
import { runtime } from "./runtime.js";

const compiled = unpacker(packed);
/** Counts across devices, so that an object from another device is never taken for one of ours. */
let lastObjectId = 0;

export class Session {
  readonly core: Core;
  private queue: Promise<unknown> = Promise.resolve();
  private queued = 0;
  private closing: Promise<void> | undefined;
  /** Frees the objects that the application has dropped without destroying them. */
  readonly forgotten = new FinalizationRegistry<number>((id) => { this.destroy(id); });

  private constructor(core: Core) {
    this.core = core;
  }

  static async start(): Promise<Session> {
    const program = { compiled: await compiled(), glue };
    return new Session(await Core.start(program, runtime, () => ({ newObjectId: () => ++lastObjectId })));
  }

  get device(): Device {
    return this.core.backend.device as Device;
  }

  /** Calls a method that touches nothing that is queued, and so need not wait for its turn. */
  now(method: string, argument?: unknown): unknown {
    this.requireOpen();
    try {
      return this.core.module.invokeNow(method, argument);
    } catch (thrown) {
      throw asError(thrown, "invalid_argument");
    }
  }

  /** Calls a method once all earlier calls are done. The argument is read now, except for its typed arrays. */
  async call<T = undefined>(method: string, argument?: unknown, onEvent?: (event: never) => void): Promise<T> {
    this.requireOpen();
    const encoded = this.core.module.encode(argument);
    return this.inTurn(async () => {
      const reply = await this.core.invoke(method, encoded, onEvent);
      // An application that never waits for the device must still hear of its errors.
      this.core.backend.device?.throwIfFailed();
      return (reply ?? undefined) as T;
    });
  }

  inTurn<T>(work: () => Promise<T> | T): Promise<T> {
    this.requireOpen();
    ++this.queued;
    const done = this.queue.then(work).finally(() => --this.queued);
    this.queue = done.catch(() => undefined);
    return done;
  }

  destroy(id: number): void {
    if (this.closing) return;
    const free = (): unknown => this.core.module.invokeNow("destroy", id);
    // A loop that never awaits would otherwise keep all that it has destroyed.
    if (this.queued === 0) free();
    else void this.inTurn(free);
  }

  close(): Promise<void> {
    return (this.closing ??= this.inTurn(() => { this.core.module.invokeNow("close"); }));
  }

  private requireOpen(): void {
    if (this.closing) throw new GpuassayError("invalid_argument", "the device is closed");
  }
}
