// How Dawn describes matrix units. The API is experimental, so WebGPU's published types leave it out.

export const matrixFeature = "chromium-experimental-subgroup-matrix" as GPUFeatureName;

type MatrixConfig = Record<"componentType" | "resultComponentType", string> & Record<"M" | "N" | "K", number>;
type MatrixInfo = GPUAdapterInfo & { subgroupMatrixConfigs?: Iterable<MatrixConfig> };

/** See MatrixUnits in src/gpu/matrices.hpp. */
export interface MatrixUnits {
  shapes: (Record<"input" | "result", string> & Record<"m" | "n" | "k", number>)[];
  minSubgroupSize: number;
  maxSubgroupSize: number;
}

/** The shapes that shaders on `device` can use, of those that its adapter's `info` lists. */
export function matrixUnitsOf({ features }: GPUDevice, info: MatrixInfo): MatrixUnits {
  const { subgroupMatrixConfigs = [], subgroupMinSize = 4, subgroupMaxSize = 128 } = info;
  const shapes = [...(features.has(matrixFeature) ? subgroupMatrixConfigs : [])]
    .filter(({ componentType }) => componentType !== "f16" || features.has("shader-f16"))
    .map(({ componentType, resultComponentType, M, N, K }) => ({ input: componentType, result: resultComponentType, m: M, n: N, k: K }));
  return { shapes, minSubgroupSize: subgroupMinSize, maxSubgroupSize: subgroupMaxSize };
}

/** The same for an application's own device. In Node a device lists no shapes, so they are taken from an adapter that is described alike. */
export async function matrixUnitsOfOwn(device: GPUDevice, findAdapters: () => Promise<{ adapter: GPUAdapter }[]>): Promise<MatrixUnits> {
  const units = matrixUnitsOf(device, device.adapterInfo);
  if (units.shapes.length > 0 || !device.features.has(matrixFeature)) return units;
  const keys = ["vendor", "architecture", "device", "description"] as const;
  const alike = (await findAdapters()).find(({ adapter }) => keys.every((key) => adapter.info[key] === device.adapterInfo[key]));
  return alike ? matrixUnitsOf(device, alike.adapter.info) : units;
}
