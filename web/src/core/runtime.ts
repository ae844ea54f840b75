// What differs between a browser (browser.ts) and Node (dawn.ts).
import type { AdapterInfo } from "./adapter.js";
import type { Pauses } from "./pauses.js";

/** WebGPU lets each GPUAdapter be opened only once. */
export interface FoundAdapter {
  adapter: GPUAdapter;
  info: AdapterInfo;
}

export interface Runtime {
  /** The fields of backend::Runtime in src/gpu/backend.hpp. */
  facts: () => { name: string; system: string; toggles: string[]; advice: string };
  findAdapters: () => Promise<FoundAdapter[]>;
  /** Set for a runtime that looks for finished work only on a slow timer, or when work is submitted. */
  needsNudging: boolean;
  /** How long the runtime may take to notice that work is done. */
  pollMilliseconds: number;
  /** How many shaders the runtime gets to compile at a time. While we wait for it, we compile the others. */
  maxPendingShaders: number;
  gunzip: () => ReadableWritablePair<Uint8Array, BufferSource>;
  /** Tells `pauses` when this program is held back, until `signal` aborts. */
  watchPauses: (pauses: Pauses, signal: AbortSignal) => void;
}
