import type { Runtime } from "../core/runtime.js";

/** The entry, for-browsers.ts or for-node.ts, sets this before any other code of the library runs. */
export let runtime: Runtime;

export function useRuntime(chosen: Runtime): void {
  runtime = chosen;
}
