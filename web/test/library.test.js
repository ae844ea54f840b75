// The library's promises on Dawn, apart from the answers of its primitives: order, errors, memory,
// an application's own device, graphs and measuring.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

import { importInProject } from "./support/installed.js";
import { storedFile } from "./support/programs.js";

const { compare, GpuassayError, listAdapters, open, readGraph, readPersonalization, readPositions, readResult, recommendedRequest } = await importInProject("gpuassay");
const { create, globals: { GPUBufferUsage } } = await importInProject("webgpu");
const gpu = await open();
after(() => gpu.close());

const u32 = (...values) => new Uint32Array(values);
const fails = (code, pattern) => (error) => {
  assert.ok(error instanceof GpuassayError, error.stack);
  assert.equal(error.code, code, error.message);
  assert.match(error.message, pattern);
  return true;
};

/** Dawn's instance must outlive its devices. */
const instance = create([]);
const ownDevice = async (request = () => ({})) => {
  const adapter = await instance.requestAdapter();
  return adapter.requestDevice(request(adapter));
};

test("adapters are listed, chosen and self-checked", async () => {
  assert.deepEqual((await listAdapters()).map(({ name }) => name), [gpu.adapter.name]);
  assert.match((await gpu.selfCheck()).description, /passed the self-check/);
  await assert.rejects(open({ adapter: { requireGpu: true } }), fails("no_adapter", /is software/));
  await assert.rejects(open({ adapter: { indexOrName: "nonsense" } }), fails("invalid_argument", /no adapter matches/));
  const plain = await open({ adapter: { defaultLimits: true } });
  assert.deepEqual([plain.adapter.features, plain.adapter.limits.workgroupStorageBytes], [[], 16384]);
  await plain.close();
});

test("calls that overlap take effect in order, and a failure among them stops no other", async () => {
  const fresh = await open();
  const keys = fresh.upload(u32(3, 1, 2));
  const calls = [fresh.download(keys), fresh.sort(keys), fresh.sort(keys, { endBit: 99 }), fresh.download(keys), fresh.sort(keys, { descending: true }), fresh.download(keys)];
  const other = fresh.upload(u32(7));
  keys.destroy();
  calls.push(fresh.download(other), fresh.close());
  const outcomes = await Promise.allSettled(calls);
  assert.deepEqual(outcomes.map(({ value, reason }) => reason?.code ?? value), [u32(3, 1, 2), undefined, "invalid_argument", u32(1, 2, 3), undefined, u32(3, 2, 1), u32(7), undefined]);
  await assert.rejects(fresh.download(other), fails("invalid_argument", /closed/));
  assert.equal((await fresh.device.lost).reason, "destroyed");
});

test("each mistake has its code, and leaves the device usable", async () => {
  const [keys, gone, bytes] = [gpu.upload(u32(2, 1)), gpu.upload(u32(1)), gpu.allocate(Int8Array, 2)];
  gone.destroy();
  const other = await open();
  const mistakes = [
    [() => gpu.upload([1, 2]), "invalid_argument", /one of Uint32Array/],
    [() => gpu.matmul(keys, keys, { m: 1, n: 1, k: 2 }), "invalid_argument", /Float16Array or Int8Array/],
    [() => gpu.matmul(bytes, bytes, { m: 1, n: 1, k: 2 }, { alpha: 0.5 }), "invalid_argument", /alpha must be a whole number/],
    [() => gpu.matmul(bytes, bytes, { m: 1, n: 1, k: 2 }, { type: Float32Array }), "invalid_argument", /type must be Int32Array/],
    [() => gpu.tuneMatmul(bytes, bytes, { m: 1, n: 1, k: 2 }, { tile: "fast" }), "invalid_argument", /not the name of a tile/],
    [() => gpu.quantizedMatrix(new Uint8Array(18), "q4_1", { rows: 1, columns: 32 }), "invalid_argument", /one of q8_0, q4_0/],
    [() => gpu.quantizedMatrix(new Uint8Array(18), "q8_0", { rows: 1, columns: 32 }), "invalid_argument", /1 blocks of 34 bytes/],
    [() => gpu.quantizedMatrix([0], "q8_0", { rows: 1, columns: 32 }), "invalid_argument", /blocks must be a Uint8Array/],
    [() => gpu.upload(new Uint16Array(1)), "invalid_argument", /one of Uint32Array/],
    [() => gpu.allocate(Uint32Array, -1), "invalid_argument", /length must be a whole number/],
    [() => gpu.allocate(Uint32Array, 2 ** 45), "too_large", /over this device's limit/],
    [() => keys.slice(1, 2), "invalid_argument", /does not fit/],
    [() => gpu.sort(u32(1)), "invalid_argument", /keys must be/],
    [() => gpu.download(undefined), "invalid_argument", /array must be/],
    [() => gpu.sort(gone), "invalid_argument", /after destroy/],
    [() => gpu.sort(other.upload(u32(1))), "invalid_argument", /from this device/],
    [() => gpu.sort(gpu.allocate(Float16Array, 2)), "invalid_argument", /keys must be of Uint32Array/],
    [() => gpu.sort(keys, { beginBit: 1.5 }), "invalid_argument", /beginBit must be a whole number/],
    [() => gpu.histogram(keys, { bins: NaN }), "invalid_argument", /bins must be/],
    [() => gpu.reduce(keys, { op: "product" }), "invalid_argument", /op must be one of add, min, max/],
    [() => gpu.reduce(keys, { output: keys.slice(0, 1) }), "invalid_argument", /overlaps/],
    [() => gpu.reduce(keys, { output: gpu.wrap(keys.buffer, Uint32Array).slice(0, 1) }), "invalid_argument", /overlaps/],
    [() => gpu.kernel({ shape: [1], body: "\n  return nothing;" }).run(), "shader_compile", /:2:10: .*nothing/],
    [() => gpu.graph({ nodes: 2, sources: [0], targets: [2] }), "invalid_argument", /2/],
    [() => gpu.graph({ nodes: 2, sources: new Float32Array(1), targets: [1] }), "invalid_argument", /sources must be a Uint32Array/],
    [() => gpu.run({ benchmarks: ["nonsense"] }), "invalid_argument", /nonsense/],
    [() => readResult("{}"), "invalid_argument", /not a gpuassay result/],
    [() => readGraph("a b"), "invalid_argument", /Blob or a Uint8Array/],
  ];
  for (const [mistake, code, pattern] of mistakes) await assert.rejects(async () => mistake(), fails(code, pattern), String(mistake));
  await other.close();
  await gpu.sort(keys);
  assert.deepEqual(await gpu.download(keys), u32(1, 2));
});

test("an array that is longer than a piece of a transfer arrives whole", async () => {
  const values = Uint32Array.from({ length: 5_000_001 }, (_, i) => i * 7);
  assert.deepEqual(await gpu.download(gpu.upload(values.subarray(1))), values.slice(1));
});

test("destroy frees the memory once no slice needs it, and scratch memory can be released", async () => {
  const whole = gpu.upload(u32(1, 2, 3));
  const [part, { buffer }] = [whole.slice(1, 2), whole];
  let destroyed = 0;
  buffer.destroy = () => ++destroyed;
  whole.destroy();
  await gpu.sort(part, { descending: true });
  assert.deepEqual([await gpu.download(part), destroyed], [u32(3, 2), 0]);
  part.destroy();
  assert.ok((await gpu.scratchBytes()) > 0);
  assert.equal(destroyed, 1);
  await gpu.releaseScratch();
  assert.equal(await gpu.scratchBytes(), 0);
});

test("a batch runs only when it is submitted, and prepare runs nothing", async () => {
  const keys = gpu.upload(u32(3, 1, 2));
  await gpu.prepare((batch) => batch.sort(keys));
  const batch = gpu.batch();
  await batch.sort(keys);
  const sums = await batch.inclusiveScan(keys);
  const doubled = gpu.allocate(Uint32Array, 3);
  await gpu.kernel({ inputs: ["x"], shape: [3], body: "return 2 * x[i];", type: Uint32Array }).into(batch, doubled, sums);
  assert.deepEqual(await gpu.download(keys), u32(3, 1, 2));
  await batch.submit();
  assert.deepEqual(await gpu.download(doubled), u32(2, 6, 12));
});

for (const [title, request] of Object.entries({ "WebGPU's defaults": undefined, "the recommended request": recommendedRequest })) {
  test(`it works in an application's own buffer and encoder, with ${title}`, async () => {
    const device = await ownDevice(request);
    const guest = await open({ device });
    const buffer = device.createBuffer({ size: 512, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST });
    device.queue.writeBuffer(buffer, 256, u32(5, 4, 6, 0));
    const keys = guest.wrap(buffer, Uint32Array, { byteOffset: 256, length: 3 });

    // The application's own mistake, made between two calls, must reach the application.
    device.pushErrorScope("validation");
    const sorting = guest.sort(guest.upload(u32(2, 1)));
    device.createBuffer({ size: 4, usage: 0 });
    await sorting;
    assert.ok(await device.popErrorScope());

    const [batch, encoder] = [guest.batch(), device.createCommandEncoder()];
    await batch.sort(keys);
    await batch.encode(encoder);
    await guest.releaseScratch();
    await guest.close();
    device.pushErrorScope("validation");
    device.queue.submit([encoder.finish()]);
    assert.equal(await device.popErrorScope(), null);

    const reader = await open({ device });
    assert.deepEqual(await reader.download(reader.wrap(buffer, Uint32Array, { byteOffset: 256 }).slice(0, 4)), u32(4, 5, 6, 0));
    const unreadable = reader.wrap(device.createBuffer({ size: 4, usage: GPUBufferUsage.STORAGE }), Uint32Array);
    await assert.rejects(reader.download(unreadable), fails("invalid_argument", /CopySrc/));
    assert.throws(() => reader.wrap(device.createBuffer({ size: 4, usage: GPUBufferUsage.UNIFORM }), Uint32Array), fails("invalid_argument", /STORAGE/));
    const kept = reader.upload(u32(1));
    device.destroy();
    await assert.rejects(reader.download(kept), fails("device_lost", /lost/));
    await reader.close();
  });
}

test("a device that computes wrongly is refused", async () => {
  const device = await ownDevice();
  const write = device.queue.writeBuffer.bind(device.queue);
  device.queue.writeBuffer = (buffer, offset, bytes) => write(buffer, offset, bytes.length > 1000 ? bytes.map((byte) => byte ^ 1) : bytes);
  const guest = await open({ device });
  assert.equal((await guest.selfCheck()).ok, false);
  await assert.rejects(guest.sort(guest.upload(u32(1))), fails("device_incorrect", /failed the self-check/));
  await guest.close();
});

test("a run compiles on this thread too, and never uses a pipeline that was refused there", async () => {
  const device = await ownDevice();
  const create = device.createComputePipeline.bind(device);
  let made = 0;
  device.createComputePipeline = (descriptor) =>
    create(++made === 1 ? { ...descriptor, compute: { ...descriptor.compute, entryPoint: "absent" } } : descriptor);
  const guest = await open({ device });
  const result = await guest.run({ quick: true, benchmarks: ["u32-*", "pagerank", "layout-grid"], memoryBudget: 64e6 });
  await guest.close();
  assert.ok(made > 0);
  assert.deepEqual(result.rows.filter(({ status }) => status !== "ok"), []);
});

test("graph files are read as users save them, and errors name JavaScript's options", async () => {
  const text = "\ufefffrom;to;weight\r\nä;b;1,5\r\nb;c;2\r\n";
  const file = await readGraph(new File([gzipSync(text)], "edges.csv.gz"));
  assert.deepEqual([file.names, file.edges.sources, file.edges.targets, file.edges.weights], [["ä", "b", "c"], u32(0, 1), u32(1, 2), new Float32Array([1.5, 2])]);
  assert.deepEqual(await readGraph(Buffer.from(text)), file);
  await assert.rejects(readGraph(new File([text], "e.csv"), { columns: ["from"] }), fails("invalid_argument", /^columns must name/));
  await assert.rejects(readGraph(gzipSync(text).subarray(0, 20)), fails("invalid_argument", /truncated/));
  assert.deepEqual(await readPersonalization(Buffer.from("b 2\n"), file.names), new Float32Array([0, 2, 0]));
  assert.deepEqual(await readPositions(Buffer.from("c 1 2\n"), file.names, 2), new Float32Array([NaN, NaN, NaN, NaN, 1, 2]));
  assert.equal((await gpu.graph(file.edges)).edges, 2);
});

test("the centralities of a triangle with a tail have their known values", async () => {
  const graph = await gpu.graph({ nodes: 4, sources: [0, 1, 2, 2], targets: [1, 2, 0, 3], undirected: true });
  // The expected values have four decimals.
  const near = async (array, expected) => (await gpu.download(array)).forEach((value, i) => assert.ok(Math.abs(value - expected[i]) < 1e-4, `${value} at ${i}`));
  await near((await graph.eigenvectorCentrality()).scores, [0.5227, 0.5227, 0.6116, 0.2818]);
  await near((await graph.hits()).hubs, [0.2696, 0.2696, 0.3154, 0.1454]);
  await near((await graph.katzCentrality()).scores, [0.5012, 0.5012, 0.5422, 0.4511]);
  assert.ok((await graph.katzCentrality({ alpha: 0.9 })).usableAlpha < 1 / 2.17);
  const mine = new Error("mine");
  await assert.rejects(graph.pagerank({ onProgress: () => { throw mine; } }), (error) => error === mine);

  const layout = await graph.layout({ dimensions: 3, seed: 4 });
  await layout.pin(0, [1, 2, 3]);
  await layout.step(2);
  const state = await layout.settle({ maxIterations: 20 });
  await layout.unpin(0);
  const positions = await layout.positions();
  assert.deepEqual([layout.repulsion, positions.length, [...positions.subarray(0, 3)]], ["exact", 12, [1, 2, 3]]);
  assert.ok(state.iterations > 2 && positions.every(Number.isFinite));
  assert.deepEqual((await gpu.calibrateLayout({ sizes: [256] })).sizes.map(({ nodes, exactMs }) => [nodes, exactMs > 0]), [[256, true]]);
});

test("run and check report as they go, stop at a signal, and compare with a stored file", async () => {
  const stop = new AbortController();
  const stopped = await gpu.run({ quick: true, benchmarks: ["f32-fma-scalar", "f32-fma-vec4"], memoryBudget: 64e6, signal: stop.signal, onRow: () => stop.abort() });
  assert.deepEqual([stopped.ok, stopped.failure, stopped.rows.map(({ status }) => status).sort()], [false, "interrupted", ["not_run", "ok"]]);
  assert.ok((await gpu.run({ signal: AbortSignal.abort() })).rows.every(({ status }) => status === "not_run"));

  const seen = [];
  const checked = await gpu.check({ checks: ["barriers"], onCheck: ({ id }) => seen.push(id) });
  assert.deepEqual([checked.ok, seen], [true, ["self-check", "barriers"]]);

  const [h100, result] = [await readResult(fs.readFileSync(storedFile("run"), "utf8")), await gpu.run({ quick: true, benchmarks: ["f32-fma-scalar"] })];
  assert.ok(h100.value("f32-fma-scalar") > 6e13 && result.value("f32-fma-scalar") > 0);
  assert.ok((await compare(h100, result, { common: true })).rows.every(({ verdict }) => verdict !== "lost"));
  const { rows, warnings } = await compare(h100, result, { benchmarks: ["f32-fma-scalar"] });
  assert.ok(rows[0].timeRatio > 10);
  assert.match(warnings.join(), /runtime differs/);
});
