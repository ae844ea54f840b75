// The runtime in Node: Dawn, from npm's `webgpu`.
import { createRequire } from "node:module";
import { Duplex } from "node:stream";
import { createGunzip } from "node:zlib";

import { backends, describe } from "./adapter.js";
import { GpuassayError, messageOf } from "./error.js";
import type { FoundAdapter, Runtime } from "./runtime.js";

// These give f16 on NVIDIA's cards, the matrix units, and timestamps that are not rounded.
const turnedOn = ["allow_unsafe_apis", "vulkan_enable_f16_on_nvidia", "use_vulkan_memory_model"];
const turnedOff = ["timestamp_quantization"];

const systems = new Map([
  ["linux", { system: "Linux", tried: ["vulkan"] }],
  ["darwin", { system: "macOS", tried: ["metal"] }],
  ["win32", { system: "Windows", tried: ["d3d12", "vulkan"] }],
]);
const { system, tried } = systems.get(process.platform) ?? { system: process.platform, tried: ["vulkan"] };

/** Dawn crashes if one of these is collected while its device is in use. */
const instances = new Map<string, GPU>();

async function requestAdapter(backend: string, name: string): Promise<GPUAdapter | null> {
  const { create } = await import("webgpu").catch((thrown: unknown) => {
    throw new GpuassayError("unsupported", `Dawn (npm's webgpu) cannot be loaded: ${messageOf(thrown)}`);
  });
  const flags = [`backend=${backend}`, `adapter=${name}`, `enable-dawn-features=${turnedOn.join()}`, `disable-dawn-features=${turnedOff.join()}`];
  const instance = instances.get(flags.join()) ?? create(flags);
  instances.set(flags.join(), instance);
  return instance.requestAdapter({ powerPreference: "high-performance" });
}

/** Dawn lists its adapters only when it is asked for one that does not exist. The best comes first. */
async function namesOn(backend: string): Promise<Set<string>> {
  const listing = await requestAdapter(backend, "<none>").then(() => "", (thrown: unknown) => {
    if (thrown instanceof GpuassayError) throw thrown;
    return messageOf(thrown);
  });
  return new Set(listing.match(/(?<=name: ').*(?='$)/gm));
}

async function findAdapters(): Promise<FoundAdapter[]> {
  const found: FoundAdapter[] = [];
  for (const backend of tried) {
    for (const name of await namesOn(backend)) {
      const adapter = await requestAdapter(backend, name);
      if (!adapter) continue;
      const known = { name, backend: backends.get(backend) ?? "unknown", driver: adapter.info.description } as const;
      found.push({ adapter, info: { ...describe(adapter, found.length), ...known } });
    }
  }
  return found;
}

export const runtime: Runtime = {
  facts() {
    const { version } = createRequire(import.meta.url)("webgpu/package.json") as { version: string };
    return {
      name: `Dawn (webgpu ${version}) in Node ${process.versions.node}`,
      system,
      toggles: [...turnedOn, ...turnedOff.map((toggle) => `-${toggle}`)],
      advice: "install your GPU's driver. Linux also needs the Vulkan loader, and can run in software with Mesa's lavapipe (Debian: mesa-vulkan-drivers)",
    };
  },
  findAdapters,
  needsNudging: false,
  pollMilliseconds: 0,
  // Dawn compiles on only two threads, however many cores there are. This many keeps both busy.
  maxPendingShaders: 24,
  // Unlike DecompressionStream, this reads gzip files that were joined with `cat`.
  gunzip: () => Duplex.toWeb(createGunzip()) as unknown as ReadableWritablePair<Uint8Array, BufferSource>,
  watchPauses(pauses, signal) {
    const continued = (): void => { pauses.noteInterruption(); };
    process.on("SIGCONT", continued);
    signal.addEventListener("abort", () => process.off("SIGCONT", continued));
  },
};
