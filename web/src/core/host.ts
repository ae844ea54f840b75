// A module with all that every front gives it. A front adds its own methods.
import { Backend } from "./backend.js";
import { GpuassayError } from "./error.js";
import { gunzipMethods } from "./gunzip.js";
import { Module, type Encoded, type HostMethods, type Place, type Program } from "./module.js";
import { Pauses } from "./pauses.js";
import type { Runtime } from "./runtime.js";
import type { XmlEvents } from "./xml.js";

export class Core {
  module!: Module;
  backend!: Backend;
  readonly pauses = new Pauses();
  private xml: XmlEvents | undefined;
  private onEvent: ((event: never) => void) | undefined;
  private thrownByCallback: [unknown] | undefined;

  static async start(program: Program, runtime: Runtime, more: (core: Core) => HostMethods = () => ({})): Promise<Core> {
    const core = new Core();
    await Module.start(program, (module) => {
      core.module = module;
      core.backend = new Backend(module, runtime);
      const methods = {
        ...core.backend.methods(),
        ...gunzipMethods(module, runtime),
        parseXml: core.parseXml.bind(core),
        sleep: (seconds: number) => new Promise((resolve) => setTimeout(resolve, Math.ceil(seconds * 1000))),
        wasHeldBack: () => core.pauses.wasHeldBack(),
        notify: core.notify.bind(core),
        ...more(core),
      };
      return { methods, onLeave: () => core.backend.device?.closeScopes() };
    });
    return core;
  }

  /** Calls a method that may wait. `onEvent` gets the method's events, and what it throws is passed on. */
  async invoke(method: string, encoded: Encoded, onEvent?: (event: never) => void): Promise<unknown> {
    this.onEvent = onEvent;
    this.thrownByCallback = undefined;
    try {
      return await this.module.invoke(method, encoded);
    } catch (thrown) {
      throw (this.thrownByCallback ?? [thrown])[0];
    }
  }

  /** A module reads one document at a time. */
  private async parseXml({ first, from }: { first: boolean; from: Place }): Promise<Uint8Array> {
    if (first || !this.xml) this.xml = new (await import("./xml.js")).XmlEvents();
    return this.xml.parse(this.module.bytes(from));
  }

  private notify(event: never): void {
    this.backend.device?.closeScopes();
    try {
      this.onEvent?.(event);
    } catch (thrown) {
      this.thrownByCallback = [thrown];
      throw new GpuassayError("invalid_argument", "a callback failed");
    }
  }
}
