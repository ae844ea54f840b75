// Times the library's products on Dawn beside cuBLAS, and prints a Markdown table. A row is printed only
// if the two outputs are equal. cuBLAS has no quantised product, so those rows stand beside `read-linear`.
//
//   make web benchmarks && node web/benchmarks/against-cublas.js build-cuda/benchmarks/cublas_product
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { temporaryFolder } from "../test/support/programs.js";

// As on the peer's side, in benchmarks/peers.hpp.
const callsPerRun = 10;
const runs = 7;

const [peerProgram, library = "../../build-web/package/library/node.js"] = process.argv.slice(2);
const { dequantize, open, quantize } = await import(library);
const { globals: { GPUBufferUsage } } = await import("webgpu");
const gpu = await open({ adapter: { indexOrName: "NVIDIA", backend: "vulkan" } });
const folder = temporaryFolder();

/** Fills `array` with repeats of `start`. */
function repeated(array, start) {
  for (let at = 0; at < array.length; at += start.length) array.set(start.subarray(0, array.length - at), at);
  return array;
}

let state = 1;
/** Whole numbers from `-limit` to `limit`, which repeat with a prime period. Every sum here is exact. */
function numbers(Type, length, limit) {
  const next = () => ((state = (state * 48271) % 2147483647) % (2 * limit + 1)) - limit;
  return repeated(new Type(length), Type.from({ length: Math.min(length, 1000003) }, next));
}

/** A card lowers its clocks while the host works. This keeps it busy until they are back up. */
async function raiseClocks() {
  const shape = { m: 4096, n: 4096, k: 4096 };
  const [input, output] = [0, 1].map(() => gpu.allocate(Float32Array, 4096 * 4096));
  for (const start = performance.now(); performance.now() < start + 1000;) {
    for (let i = 0; i < 30; ++i) await gpu.matmul(input, input, shape, { output });
    await gpu.download(output.slice(0, 1));
  }
  for (const array of [input, output]) array.destroy();
}

/** The seconds of one `call`, by the device's clock. */
async function secondsOf(call) {
  const { device } = gpu;
  const querySet = device.createQuerySet({ type: "timestamp", count: 2 });
  const resolved = device.createBuffer({ size: 16, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
  let best = Infinity;
  await raiseClocks();
  for (let run = 0; run < runs; ++run) {
    const encoder = device.createCommandEncoder();
    // The first calls keep the device busy, and the second are timed.
    for (const endOfPassWriteIndex of [0, 1]) {
      const batch = gpu.batch();
      for (let i = 0; i < callsPerRun; ++i) await call(batch);
      await batch.encode(encoder);
      encoder.beginComputePass({ timestampWrites: { querySet, endOfPassWriteIndex } }).end();
    }
    encoder.resolveQuerySet(querySet, 0, 2, resolved, 0);
    device.queue.submit([encoder.finish()]);
    const [start, end] = new BigUint64Array((await gpu.download(gpu.wrap(resolved, Uint32Array))).buffer);
    best = Math.min(best, (Number(end - start) * 1e-9) / callsPerRun);
  }
  return best;
}

function peerProduct(a, b, { m, n, k }, transposeB) {
  const files = ["a", "b", "product"].map((name) => path.join(folder, name));
  [a, b].forEach((values, i) => { fs.writeFileSync(files[i], values); });
  const integers = a instanceof Int8Array;
  const seconds = Number(execFileSync(peerProgram, [integers ? "i8" : "f16", m, n, k, transposeB ? "transposed" : "plain", ...files].map(String)));
  return { name: "cuBLAS", seconds, output: new (integers ? Int32Array : Float32Array)(new Uint8Array(fs.readFileSync(files[2])).buffer) };
}

/** `amount` is the work of one call, in `unit`. */
async function row(title, amount, unit, peer, call) {
  const output = gpu.upload(peer.output.map(() => -123456789));
  await gpu.prepare((batch) => call(batch, output));
  const seconds = await secondsOf((batch) => call(batch, output));
  assert.ok((await gpu.download(output)).every((value, i) => value === peer.output[i]), `${title}: the outputs differ`);
  const rate = (time) => `${(amount / time).toFixed(0)} ${unit}`;
  console.log(`| ${title} | ${rate(seconds)} | ${peer.name} | ${rate(peer.seconds)} | ${(peer.seconds / seconds).toFixed(2)}× |`);
}

async function matmul(Type, shape, transposeB) {
  const { m, n, k } = shape;
  const integers = Type === Int8Array;
  const hosts = [m * k, k * n].map((length) => numbers(Type, length, integers ? 127 : 31));
  const [a, b] = hosts.map((values) => gpu.upload(values));
  await row(`matmul, ${m}×${n}×${k} ${integers ? "int8" : "f16"}${transposeB ? ", B transposed" : ""}`, 2e-12 * m * n * k, integers ? "TOP/s" : "TFLOP/s",
    peerProduct(...hosts, shape, transposeB), (target, output) => target.matmul(a, b, shape, { output, transposeB }));
}

async function matvec(rows, columns) {
  const [weights, vector] = [rows * columns, columns].map((length) => numbers(Float16Array, length, 15));
  const [matrix, x] = [gpu.upload(weights), gpu.upload(Float32Array.from(vector))];
  await row(`matvec, ${rows}×${columns} f16`, weights.byteLength * 1e-9, "GB/s", peerProduct(weights, vector, { m: rows, n: 1, k: columns }, true),
    (target, output) => target.matvec(matrix, x, { rows, columns }, { output }));
  matrix.destroy();
}

async function quantizedMatvec(rows, columns, format) {
  // The first weight of each block makes its scale 1.
  const [first, limit] = format === "q8_0" ? [127, 127] : [-8, 7];
  const some = await quantize(numbers(Float32Array, 61 * columns, limit).map((value, i) => (i % 32 === 0 ? first : value)), format);
  const [weights, vector] = [await dequantize(some, format), numbers(Float32Array, columns, 7)];
  const sums = Float32Array.from({ length: 61 }, (_, r) => vector.reduce((sum, value, i) => sum + value * weights[r * columns + i], 0));
  const blocks = repeated(new Uint8Array((some.length / 61) * rows), some);
  const [matrix, x] = [await gpu.quantizedMatrix(blocks, format, { rows, columns }), gpu.upload(vector)];
  await row(`matvec, ${rows}×${columns} ${format.toUpperCase()}`, blocks.length * 1e-9, "GB/s",
    { name: "`read-linear`", seconds: blocks.length / readRate, output: repeated(new Float32Array(rows), sums) },
    (target, output) => target.matvec(matrix, x, { output }));
  matrix.destroy();
}

const readRate = (await gpu.run({ benchmarks: ["read-linear"], memoryBudget: 2560 * 2 ** 20 })).value("read-linear");
console.log(`${gpu.adapter.name}, ${gpu.adapter.driver}\n\n| work | ours | peer | peer's rate | our speed |\n| --- | --- | --- | --- | --- |`);
for (const Type of [Float16Array, Int8Array]) {
  for (const transposeB of [false, true]) await matmul(Type, { m: 4096, n: 4096, k: 4096 }, transposeB);
}
for (const transposeB of [false, true]) await matmul(Float16Array, { m: 512, n: 14336, k: 4096 }, transposeB);
await matmul(Float16Array, { m: 1024, n: 1024, k: 1024 }, false);
await matvec(32768, 16384);
await matvec(14336, 4096);
for (const format of ["q8_0", "q4_0"]) {
  await quantizedMatvec(32768, 16384, format);
  await quantizedMatvec(14336, 4096, format);
}
await gpu.close();
