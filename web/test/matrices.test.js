// The matrix units, which only Dawn reaches. Lavapipe emulates them. A test watches or changes the
// shaders by wrapping the device's own functions.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import * as fc from "fast-check";

import { importInProject, nodeCommand, project } from "./support/installed.js";
import { hostProduct, signed, sliceOn } from "./support/numbers.js";
import { nativeCommand, root, skip } from "./support/programs.js";

const { open, recommendedRequest } = await importInProject("gpuassay");
const { create } = await importInProject("webgpu");
/** Dawn's instance must outlive its devices. */
const instance = create(["enable-dawn-features=allow_unsafe_apis,vulkan_enable_f16_on_nvidia,use_vulkan_memory_model"]);
const { info } = await instance.requestAdapter();
const listed = [...info.subgroupMatrixConfigs].map(({ componentType, resultComponentType, M, N, K }) => ({ componentType, resultComponentType, M, N, K }));
if (listed.length === 0) skip("This needs an adapter with matrix units, such as Mesa 26's lavapipe.");

/** Opens a device whose shaders go through `rewrite`, and whose description is changed by `facts`. `used` gets the names of the shaders that are bound. */
async function openWith(t, { rewrite = (code) => code, facts } = {}) {
  const adapter = await instance.requestAdapter();
  const device = await adapter.requestDevice(recommendedRequest(adapter));
  const { description, subgroupMinSize, subgroupMaxSize } = info;
  if (facts) Object.defineProperty(device, "adapterInfo", { value: { description, isFallbackAdapter: true, subgroupMinSize, subgroupMaxSize, subgroupMatrixConfigs: listed, ...facts } });
  const [createShaderModule, createCommandEncoder] = [device.createShaderModule.bind(device), device.createCommandEncoder.bind(device)];
  device.createShaderModule = ({ label, code }) => createShaderModule({ label, code: rewrite(code, label) });
  const used = [];
  device.createCommandEncoder = () => {
    const encoder = createCommandEncoder();
    const begin = encoder.beginComputePass.bind(encoder);
    encoder.beginComputePass = (options) => {
      const pass = begin(options);
      const setPipeline = pass.setPipeline.bind(pass);
      pass.setPipeline = (pipeline) => (used.push(pipeline.label), setPipeline(pipeline));
      return pass;
    };
    return encoder;
  };
  const gpu = await open({ device });
  t.after(() => gpu.close().then(() => device.destroy()));
  return { gpu, used };
}

/** Replaces `from` in the shaders whose names match. */
const replacing = (names, from, to) => (code, label) => {
  if (!names.test(label)) return code;
  assert.notEqual(code.replace(from, to), code, `${label} lacks ${from}`);
  return code.replace(from, to);
};
const newerSyntax = (code) => code.replaceAll("subgroupMatrixLoad", "subgroupMatrixFetch");

/** Checks one product, and returns the name of the kernel that computed it. */
async function productMatches({ gpu, used }, Type, shape, { lead = 0, shared, Out = Type === Int8Array ? Int32Array : Float32Array, ...options } = {}) {
  const { batches = 1, alpha = 1, beta = 0 } = options;
  const limit = Type === Int8Array ? 127 : 2;
  const a = signed(Type, shape.m * shape.k * (shared === "a" ? 1 : batches), 1, limit);
  const b = signed(Type, shape.k * shape.n * (shared === "b" ? 1 : batches), 2, limit);
  const old = signed(Out, shape.m * shape.n * batches, 3, 9);
  const output = sliceOn(gpu, beta === 0 ? old.map(() => NaN) : old, lead);
  await gpu.matmul(sliceOn(gpu, a, lead), sliceOn(gpu, b, lead), shape, { ...options, output });
  const kernel = used.findLast((name) => name.startsWith("matmul"));
  const expected = hostProduct(a, b, shape, options).map((sum, i) => alpha * sum + beta * old[i] + 0);
  assert.deepEqual([...(await gpu.download(output))].map((value) => value + 0), expected);
  return kernel;
}

const { M, N, K } = listed.find(({ resultComponentType }) => resultComponentType === "f32");
const tiles = [[8, 16, 2, 4, 4], [8, 8, 2, 4, 4], [8, 8, 4, 2, 4], [4, 4, 4, 2, 2]]
  .map(([rows, columns, depth, down, across]) => `matrix-${rows * M}x${columns * N}x${depth * K}-${down * M}x${across * N}`);
const between = (min, max) => fc.integer({ min, max });
const side = fc.oneof(between(1, 3), between(1, 150), between(1, 9).map((count) => 16 * count));

test("any product of halves or bytes runs on the units, and is exact", async (t) => {
  const opened = await openWith(t);
  assert.ok(opened.gpu.adapter.features.includes("matrices"));
  const options = fc.record({
    transposeA: fc.boolean(), transposeB: fc.boolean(), batches: fc.constantFrom(1, 1, 3), shared: fc.constantFrom("a", "b", "neither"),
    alpha: fc.constantFrom(1, -2), beta: fc.constantFrom(0, 3), lead: fc.constantFrom(0, 0, 1, 256),
  });
  const types = fc.constantFrom([Int8Array], [Float16Array], [Float16Array, Float16Array]);
  await fc.assert(fc.asyncProperty(types, fc.record({ m: side, n: side, k: side }), options, async ([Type, Out], shape, chosen) => {
    assert.equal(await productMatches(opened, Type, shape, { ...chosen, Out }), "matmul_fragments");
  }), { seed: 2026, numRuns: 80 });
  assert.equal(await productMatches(opened, Float16Array, { m: 3, n: 5, k: 0 }, { beta: 2 }), "matmul");
});

test("every tile is exact, and the fastest can be kept", async (t) => {
  const compiled = [];
  const opened = await openWith(t, { rewrite: (code, label) => (label === "matmul_fragments" && compiled.push(code), code) });
  // More than one band of tile rows.
  const shape = { m: 75 * M, n: 17 * N, k: 6 * K };
  for (const tile of tiles) assert.equal(await productMatches(opened, Float16Array, shape, { tile }), "matmul_fragments");
  assert.equal(new Set(compiled).size, tiles.length);

  const { gpu } = opened;
  const a = gpu.allocate(Float16Array, 64 * 64);
  const tile = await gpu.tuneMatmul(a, a, { m: 64, n: 64, k: 64 });
  assert.equal(await productMatches(opened, Float16Array, shape, { tile }), tiles.includes(tile) ? "matmul_fragments" : "matmul");
  assert.equal(await productMatches(opened, Float16Array, shape, { tile: "plain-32x64x32-4x4" }), "matmul");
  assert.equal(await productMatches(opened, Float16Array, shape, { tile: "matrix-1x1x1-1x1" }), "matmul_fragments");

  await gpu.prepare((batch) => batch.matmul(a, a, { m: 64, n: 64, k: 64 }));
  const large = gpu.allocate(Float16Array, 701 * 701);
  opened.used.length = 0;
  await gpu.matmul(large, large, { m: 701, n: 701, k: 701 });
  assert.deepEqual(opened.used.filter((name) => name !== "repack"), ["matmul_fragments", "pack_halves"], "after prepare, nothing is checked or timed");
  assert.equal(compiled.length, tiles.length);
});

test("subgroups may be smaller than the largest size", async (t) => {
  const opened = await openWith(t, { facts: { subgroupMaxSize: 4 * info.subgroupMaxSize } });
  for (const Type of [Float16Array, Int8Array]) assert.equal(await productMatches(opened, Type, { m: 70, n: 90, k: 100 }), "matmul_fragments");
  assert.equal((await opened.gpu.run({ benchmarks: ["matrix-i8"], quick: true })).rows[0].status, "ok");
});

test("floats keep all their bits", async (t) => {
  // The listed f32 shape is a lie here. The check must catch a unit that is really f16.
  const f32 = { componentType: "f32", resultComponentType: "f32", M, N, K };
  const { gpu } = await openWith(t, { facts: { subgroupMatrixConfigs: [...listed, f32] }, rewrite: (code) => `enable f16;\n${code.replace(/(_left|_right)<f32/g, "$1<f16")}` });
  const product = await gpu.matmul(gpu.upload(Float32Array.of(2 ** 24 - 1, 2049)), gpu.upload(Float32Array.of(1)), { m: 2, n: 1, k: 1 });
  assert.deepEqual([...(await gpu.download(product))], [2 ** 24 - 1, 2049]);
});

for (const [fault, rewrite] of Object.entries({
  "rejects the syntax": newerSyntax,
  "forgets the sums": replacing(/matmul_fragments/, "Accumulate(left, right, sums)", "Accumulate(left, right, Sums())"),
  "mixes up the layouts": replacing(/matmul_fragments/, "<Left, row_major>", "<Left, col_major>"),
  "loses the last slice": replacing(/matmul_fragments/, "slice + 1u < slices", "slice + 2u < slices"),
})) {
  test(`the library falls back on a device that ${fault}`, async (t) => {
    const opened = await openWith(t, { rewrite });
    for (const Type of [Float16Array, Int8Array]) assert.equal(await productMatches(opened, Type, { m: 40, n: 40, k: 64 }, { tile: tiles[3] }), "matmul");
  });
}

const rowsOf = (result) => {
  const { results, ceilings = [] } = JSON.parse(result.toJson());
  return Object.fromEntries([...results, ...ceilings].map((row) => [row.id, row]));
};

test("the probes try every shape, and are the workloads' ceilings", async (t) => {
  const compiled = [];
  const { gpu } = await openWith(t, { rewrite: (code, label) => (compiled.push(label), code), facts: { subgroupMatrixConfigs: [...listed, ...listed.map((shape) => ({ ...shape, K: 4 * shape.K }))] } });
  // The device does not really have the second set of shapes.
  assert.equal(rowsOf(await gpu.run({ benchmarks: ["matrix-f16"] }))["matrix-f16"].status, "skipped");
  assert.ok(compiled.filter((label) => label === "matrix-f16").length >= 2);

  const rows = rowsOf(await (await openWith(t)).gpu.run({ benchmarks: ["matrix", "matmul-f16", "matmul-i8"], quick: true }));
  assert.match(rows["matrix-f32"].reason, /list no shape for f32/);
  for (const id of ["matrix-f16", "matrix-f16-f32", "matrix-i8"]) assert.equal(rows[id].status, "ok", rows[id].reason);
  for (const [id, ceiling] of [["matmul-f16", "matrix-f16-f32"], ["matmul-i8", "matrix-i8"]]) {
    assert.deepEqual([rows[id].status, rows[id].ceiling.id], ["ok", ceiling]);
    assert.equal(rows[id].ceiling.share, rows[id].value / rows[ceiling].value);
  }
});

// The operands of two trips nearly cancel, so that fault is tried with every type of sum.
for (const [fault, from, to, benchmarks = ["matrix-i8"]] of [
  ["one trip too few", "trip < parameters.trips", "trip + 1u < parameters.trips"],
  ["two trips too many", "trip < parameters.trips", "trip < parameters.trips + 2u", ["matrix-f16", "matrix-f16-f32", "matrix-i8"]],
  ["a missing product", "c5 = multiply_add(a2, b5, c5);", ""],
  ["an idle subgroup", "subgroup >= SUBGROUPS", "subgroup >= SUBGROUPS - 1u"],
  ["an idle workgroup", "group >= parameters.workgroups", "group >= parameters.workgroups - 1u"],
]) {
  test(`the probes notice ${fault}`, async (t) => {
    const { gpu } = await openWith(t, { rewrite: replacing(/^matrix-/, from, to) });
    const rows = Object.values(rowsOf(await gpu.run({ benchmarks, quick: true })));
    assert.deepEqual(rows.map(({ status, value }) => [status, value ?? null]), benchmarks.map(() => ["wrong", null]));
  });
}

test("a runtime that rejects the syntax skips the probes and checks, and runs the workloads", async (t) => {
  const { gpu } = await openWith(t, { rewrite: newerSyntax });
  const result = await gpu.run({ benchmarks: ["matmul-f16"], quick: true });
  const rows = rowsOf(result);
  assert.ok(result.ok);
  assert.deepEqual([rows["matmul-f16"].status, rows["matmul-f16"].ceiling.id, rows["matrix-f16-f32"].status], ["ok", "f32-fma-scalar", "skipped"]);
  assert.match(rows["matrix-f16-f32"].reason, /rejects this version of the experimental matrix syntax/);
  assert.deepEqual((await gpu.check({ checks: ["matrix"] })).checks.filter(({ id }) => id !== "self-check").map(({ status }) => status), ["skipped", "skipped"]);
});

test("the checks pass, and name a wrong layout or sums that lose bits", async (t) => {
  const checked = async (rewrite) => (await (await openWith(t, { rewrite })).gpu.check({ checks: ["matrix"] })).checks.filter(({ id }) => id !== "self-check");
  const [products, sums] = await checked();
  assert.deepEqual([products.status, products.found, sums.status], ["pass", `exact for ${listed.length} shapes in 8 layouts`, "pass"]);
  const [swapped] = await checked(replacing(/fragments/, "<Right, col_major>", "<Right, row_major>"));
  assert.equal(swapped.status, "fail");
  assert.match(swapped.found, /A by rows, B by columns and the result by rows/);
  // Adding 2^22 and taking it off again leaves a sum with the bits of a half.
  const rounded = (code) => (code.includes("alias Sum = f32") ? code.replace(/return (subgroupMatrixMultiplyAccumulate.*);/, "return subgroupMatrixScalarSubtract(subgroupMatrixScalarAdd($1, 4194304.0), f32(parameters.steps / parameters.steps) * 4194304.0);") : code);
  assert.deepEqual((await checked(rounded)).map(({ status }) => status), ["pass", "fail"]);
});

test("a user's kernel is held against the matrix ceiling, and is skipped natively with advice", () => {
  const syntax = fs.readFileSync(path.join(root, "src/gpu/matrices.wgsl"), "utf8").match(/^(enable|diagnostic).*$/gm).join("\n");
  fs.writeFileSync(path.join(project, "square.wgsl"), `${syntax}
    @group(0) @binding(0) var<storage, read> a: array<f16>;
    @group(0) @binding(1) var<storage, read_write> c: array<f32>;
    @compute @workgroup_size(${info.subgroupMaxSize}) fn main() {
      let left = subgroupMatrixLoad<subgroup_matrix_left<f16, ${K}, ${M}>, row_major>(&a, 0, ${K});
      let right = subgroupMatrixLoad<subgroup_matrix_right<f16, ${N}, ${K}>, row_major>(&a, 0, ${N});
      subgroupMatrixStore<row_major>(&c, 0, subgroupMatrixMultiplyAccumulate(left, right, subgroup_matrix_result<f32, ${N}, ${M}>()), ${N});
    }
    @compute @workgroup_size(${M * N}) fn plain(@builtin(local_invocation_index) i: u32) { c[i] = ${K}; }`);
  fs.writeFileSync(path.join(project, "square.toml"), `version = 1
    shader = "square.wgsl"
    workgroup_size = [${info.subgroupMaxSize}]
    workgroups = [1]
    operations = ${2 * M * N * K}
    arithmetic = "matrix-f16-f32"
    [[buffer]]
    name = "a"
    binding = 0
    type = "f16"
    length = ${K * Math.max(M, N)}
    fill = 1
    [[buffer]]
    name = "c"
    binding = 1
    type = "f32"
    role = "output"
    length = ${M * N}
    [reference]
    entry = "plain"
    workgroup_size = [${M * N}]`);
  const [inNode, native] = [nodeCommand, nativeCommand].map((command) => {
    const done = spawnSync(command, ["kernel", "square.toml", "--quick", "--json", "-"], { cwd: project, encoding: "utf8" });
    assert.notEqual(done.stdout, "", done.stderr);
    return JSON.parse(done.stdout).results[0];
  });
  assert.deepEqual([inNode.status, inNode.unit, inNode.ceiling.id, inNode.ceiling.share > 0], ["ok", "FLOP/s", "matrix-f16-f32", true]);
  assert.deepEqual(native.status, "skipped");
  assert.match(native.reason, /needs the matrices feature.*Node/);
});
