// What is known of an adapter. A browser may hide most of it, and nothing here is guessed.
import { matrixFeature } from "./matrices.js";

export type Feature = "f16" | "subgroups" | "timestamps" | "matrices";
export type Backend = "vulkan" | "metal" | "dx12" | "gl";

/** The limits that matter to compute. */
export interface Limits {
  bufferBytes: number;
  storageBindingBytes: number;
  storageOffsetAlignment: number;
  workgroupStorageBytes: number;
  workgroupInvocations: number;
  workgroupsPerDimension: number;
}

export interface AdapterInfo {
  /** The adapter's position in `listAdapters()`. */
  index: number;
  /** Often just the vendor and the architecture, such as "nvidia hopper". */
  name: string;
  backend: Backend | "unknown";
  type: "discrete" | "integrated" | "cpu" | "unknown";
  /** Empty if it is not known. */
  driver: string;
  features: Feature[];
  limits: Limits;
}

const features = new Map<GPUFeatureName, Feature>([
  ["shader-f16", "f16"], ["subgroups", "subgroups"], ["timestamp-query", "timestamps"], [matrixFeature, "matrices"],
]);

/** By the names that Chromium and Dawn give them, in lower case. */
export const backends = new Map<string, Backend>([["vulkan", "vulkan"], ["metal", "metal"], ["d3d12", "dx12"], ["opengl", "gl"], ["opengles", "gl"]]);
const types = new Map<string, AdapterInfo["type"]>([["discrete GPU", "discrete"], ["integrated GPU", "integrated"], ["CPU", "cpu"]]);

/** Chromium adds these with its developer features on. */
type FullInfo = GPUAdapterInfo & Partial<Record<"backend" | "type" | "driver", string | null>>;

export function capabilitiesOf({ features: offered, limits }: GPUAdapter | GPUDevice): Pick<AdapterInfo, "features" | "limits"> {
  return {
    features: [...features].filter(([name]) => offered.has(name)).map(([, feature]) => feature),
    limits: {
      bufferBytes: limits.maxBufferSize,
      storageBindingBytes: limits.maxStorageBufferBindingSize,
      storageOffsetAlignment: limits.minStorageBufferOffsetAlignment,
      workgroupStorageBytes: limits.maxComputeWorkgroupStorageSize,
      workgroupInvocations: Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX),
      workgroupsPerDimension: limits.maxComputeWorkgroupsPerDimension,
    },
  };
}

export function describe(source: GPUAdapter | GPUDevice, index: number): AdapterInfo {
  const info: FullInfo = "adapterInfo" in source ? source.adapterInfo : source.info;
  return {
    index,
    name: info.description || `${info.vendor} ${info.architecture}`.trim() || "Unnamed adapter",
    backend: backends.get(info.backend?.toLowerCase() ?? "") ?? "unknown",
    type: info.isFallbackAdapter ? "cpu" : (types.get(info.type ?? "") ?? "unknown"),
    driver: info.driver ?? "",
    ...capabilitiesOf(source),
  };
}

const computeLimits = [
  "maxBufferSize", "maxStorageBufferBindingSize", "maxUniformBufferBindingSize", "minStorageBufferOffsetAlignment",
  "maxStorageBuffersPerShaderStage", "maxUniformBuffersPerShaderStage", "maxBindGroups", "maxComputeWorkgroupStorageSize",
  "maxComputeInvocationsPerWorkgroup", "maxComputeWorkgroupSizeX", "maxComputeWorkgroupSizeY", "maxComputeWorkgroupSizeZ",
  "maxComputeWorkgroupsPerDimension",
] as const;

/**
 * What to ask for when you create the device yourself: the features that gpuassay can use, and the
 * adapter's best limits. WebGPU's defaults work too, with smaller inputs and tiles.
 */
export function recommendedRequest(adapter: GPUAdapter): { requiredFeatures: GPUFeatureName[]; requiredLimits: Record<string, number> } {
  return {
    requiredFeatures: [...features.keys()].filter((name) => adapter.features.has(name)),
    requiredLimits: Object.fromEntries(computeLimits.map((name) => [name, adapter.limits[name]])),
  };
}
