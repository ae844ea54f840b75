// A module with all that every front gives it. A front adds its own methods.
import { Backend } from "./backend.js";
import { GpuassayError } from "./error.js";
import { gunzipMethods } from "./gunzip.js";
import { Module, type Encoded, type HostMethods, type Program } from "./module.js";
import { Pauses } from "./pauses.js";
import type { Runtime } from "./runtime.js";

export class Core {
  module!: Module;
  backend!: Backend;
  readonly pauses = new Pauses();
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
