// An application of the library. The package's tests check its types, and run it in Node and in a page.
import { compare, GpuassayError, open, readResult, type DeviceArray, type Measurement } from "gpuassay";

export async function sorted(): Promise<number[]> {
  const gpu = await open();
  const keys = gpu.upload(new Float32Array([3, 1, 2]));
  await gpu.sort(keys);
  const values: Float32Array = await gpu.download(keys);
  await gpu.close();
  return [...values];
}

/** Never called. It shows that the types of a product follow from its operands. */
export async function products(): Promise<[Float16Array, Float32Array, Int32Array, Float32Array]> {
  const gpu = await open();
  const [halves, bytes, shape] = [gpu.upload(new Float16Array(1)), gpu.upload(new Int8Array(1)), { m: 1, n: 1, k: 1 }];
  const floats = await gpu.matmul(halves, halves, shape, { type: Float32Array, tile: await gpu.tuneMatmul(halves, halves, shape) });
  return [
    await gpu.download(await gpu.matmul(halves, halves, shape)),
    await gpu.download(floats),
    await gpu.download(await gpu.matmul(bytes, bytes, shape)),
    await gpu.download(await gpu.matvec(halves, floats, { rows: 1, columns: 1 })),
  ];
}

export async function measured(): Promise<unknown[]> {
  const gpu = await open();
  const rows: Measurement[] = [];
  const result = await gpu.run({ quick: true, benchmarks: ["f32-fma-scalar"], onRow: (row) => rows.push(row) });
  await gpu.close();
  const { regressions } = await compare(result, await readResult(result.toJson()));
  return [result.ok, rows.map((row) => row.status), regressions];
}

export async function refusal(): Promise<string> {
  const gpu = await open();
  const counts: DeviceArray<Uint32Array> = gpu.allocate(Uint32Array, 4);
  const floats = gpu.allocate(Float32Array, 4);
  try {
    // @ts-expect-error -- the types must catch an output of another type, and so must the library.
    await gpu.exclusiveScan(counts, { output: floats });
    return "nothing";
  } catch (error) {
    return error instanceof GpuassayError ? error.code : "another class";
  } finally {
    await gpu.close();
  }
}
