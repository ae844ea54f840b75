// The runtime in a page or a worker.
import { describe } from "./adapter.js";
import type { FoundAdapter, Runtime } from "./runtime.js";

// Each browser also claims to be those after it, and each system likewise.
const browsers = [["Edge", /Edg\/(\d+)/], ["Firefox", /Firefox\/(\d+)/], ["Chromium", /Chrome\/(\d+)/], ["Safari", /Version\/([\d.]+).*Safari/]] as const;
const systems = [["Android", /Android/], ["iOS", /iPhone|iPad/], ["ChromeOS", /CrOS/], ["Windows", /Windows/], ["macOS", /Macintosh/], ["Linux", /Linux/]] as const;

export function identify(userAgent: string): { name: string; system: string } {
  const [name, pattern] = browsers.find(([, one]) => one.test(userAgent)) ?? ["an unknown browser"];
  return {
    name: `${name} ${pattern?.exec(userAgent)?.[1] ?? ""}`.trim(),
    system: systems.find(([, one]) => one.test(userAgent))?.[0] ?? "",
  };
}

async function findAdapters(): Promise<FoundAdapter[]> {
  if (!("gpu" in navigator)) return [];
  const found = new Map<string, FoundAdapter>();
  for (const powerPreference of ["high-performance", "low-power"] as const) {
    // Chromium can refuse the first request while its GPU process is still starting.
    const adapter = (await navigator.gpu.requestAdapter({ powerPreference })) ?? (await navigator.gpu.requestAdapter({ powerPreference }));
    if (!adapter) continue;
    const key = JSON.stringify(describe(adapter, 0));
    if (!found.has(key)) found.set(key, { adapter, info: describe(adapter, found.size) });
  }
  return [...found.values()];
}

export const runtime: Runtime = {
  facts: () => ({
    ...identify(navigator.userAgent),
    toggles: [],
    advice: "WebGPU is missing or turned off in this browser, or the browser has blocked this GPU or its driver",
  }),
  findAdapters,
  get needsNudging() {
    return identify(navigator.userAgent).name.startsWith("Firefox");
  },
  pollMilliseconds: 5,
  maxPendingShaders: Infinity,
  gunzip: () => new DecompressionStream("gzip"),
  watchPauses(pauses, signal) {
    if (!("document" in globalThis)) return;
    pauses.hidden = document.hidden;
    document.addEventListener("visibilitychange", () => { pauses.hidden = document.hidden; }, { signal });
    signal.addEventListener("abort", () => { pauses.hidden = false; });
  },
};
