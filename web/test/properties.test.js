// Seeded property tests of the library on Dawn. Each answer is compared with a plain loop.
import assert from "node:assert/strict";

import * as fc from "fast-check";

import { hostProduct, signed, words } from "./support/numbers.js";
import { anyType, between, gpu, holds, integers, lead, length, library, seed, sliceOf } from "./support/properties.js";

const { dequantize, quantize } = library;

const operators = {
  add: (a, b) => a + b,
  min: Math.min,
  max: Math.max,
};
const identityOf = (op, Type) => ({ add: 0, min: Type === Int32Array ? 2 ** 31 - 1 : 2 ** 32 - 1, max: Type === Int32Array ? -(2 ** 31) : 0 })[op];

holds("any array comes back as it went", { Type: fc.constantFrom(Uint32Array, Float32Array, Float16Array, Int8Array), length, seed, lead }, async (c) => {
  const values = c.Type.from(words(c.length, c.seed, 2048));
  assert.deepEqual(await gpu.download(sliceOf(values, c.lead)), values);
});

holds("scans and reduce combine in order", { Type: integers, length, seed, lead, op: fc.constantFrom("add", "min", "max") }, async (c) => {
  const values = new c.Type(words(c.length, c.seed).buffer);
  const running = new c.Type(c.length + 1).fill(identityOf(c.op, c.Type));
  values.forEach((value, i) => (running[i + 1] = operators[c.op](running[i], value)));
  const [input, total] = [sliceOf(values, c.lead), gpu.allocate(c.Type, 1)];
  assert.deepEqual(await gpu.download(await gpu.exclusiveScan(input, { op: c.op, total })), running.slice(0, -1));
  assert.deepEqual(await gpu.download(await gpu.inclusiveScan(input, { op: c.op })), running.slice(1));
  assert.deepEqual(await gpu.download(await gpu.reduce(input, { op: c.op })), running.slice(-1));
  assert.deepEqual(await gpu.download(total), running.slice(-1));
  await gpu.inclusiveScan(input, { op: c.op, output: input });
  assert.deepEqual(await gpu.download(input), running.slice(1));
});

holds("an operator that is not commutative keeps its order", { length, seed }, async (c) => {
  const values = words(c.length, c.seed, 1000).map((value) => (value % 7 === 0 ? value : 0));
  let last = 0;
  const op = { combine: "select(b, a, b == 0u)", identity: "0u" };
  assert.deepEqual(await gpu.download(await gpu.inclusiveScan(gpu.upload(values), { op })), values.map((value) => (last = value || last)));
}, 15);

holds("a histogram counts each value once", { Type: anyType, length, seed, bins: between(1, 5000), lower: between(0, 50), width: fc.constantFrom(1, 2, 8) }, async (c) => {
  const values = c.Type.from(words(c.length, c.seed, 4096));
  const counts = new Uint32Array(c.bins);
  for (const value of values) ++counts[Math.floor((value - c.lower) / c.width)];
  assert.deepEqual(await gpu.download(await gpu.histogram(gpu.upload(values), { bins: c.bins, lower: c.lower, width: c.width })), counts);
});

holds("a sort is stable", { Type: anyType, length, seed, lead, range: fc.constantFrom(3, 2 ** 24), descending: fc.boolean() }, async (c) => {
  const values = c.Type.from(words(c.length, c.seed, c.range), (value) => value - Math.floor(c.range / 2));
  const order = Uint32Array.from([...values.keys()].sort((a, b) => (values[a] - values[b]) * (c.descending ? -1 : 1)));
  const [keys, alone, places] = [sliceOf(values, c.lead), gpu.upload(values), gpu.upload(Uint32Array.from(values.keys()))];
  await gpu.sortByKey(keys, places, { descending: c.descending });
  await gpu.sort(alone, { descending: c.descending });
  assert.deepEqual(await gpu.download(places), order);
  for (const sorted of [keys, alone]) assert.deepEqual(await gpu.download(sorted), c.Type.from(order, (i) => values[i]));
}, 25);

holds("64-bit keys sort stably", { Type: fc.constantFrom(BigUint64Array, BigInt64Array, Float64Array), length, seed, lead, descending: fc.boolean() }, async (c) => {
  // Few high words, so that the low words matter. None makes a NaN, or a zero with a sign.
  const highs = [1, 0x40000000, 0x7fe00000, 0x80000001, 0xc1234567];
  const values = new c.Type(words(2 * c.length, c.seed).map((word, i) => (i % 2 === 1 ? highs[word % 5] : word & 0x800000ff)).buffer);
  const order = Uint32Array.from([...values.keys()].sort((a, b) => (Number(values[a] > values[b]) - Number(values[a] < values[b])) * (c.descending ? -1 : 1)));
  const [keys, alone, places] = [sliceOf(values, c.lead), gpu.upload(values), gpu.upload(Uint32Array.from(values.keys()))];
  await gpu.sortByKey(keys, places, { descending: c.descending });
  await gpu.sort(alone, { descending: c.descending });
  assert.deepEqual(await gpu.download(places), order);
  for (const sorted of [keys, alone]) assert.deepEqual(await gpu.download(sorted), c.Type.from(order, (i) => values[i]));
}, 12);

holds("dot and axpy are exact on whole numbers", { length, seed, lead }, async (c) => {
  const [x, y] = [signed(Float32Array, c.length, c.seed, 4), signed(Float32Array, c.length, c.seed + 1, 4)];
  const [left, right] = [sliceOf(x, c.lead), gpu.upload(y)];
  assert.equal((await gpu.download(await gpu.dot(left, right)))[0] + 0, x.reduce((sum, value, i) => sum + value * y[i], 0));
  await gpu.axpy(0.5, left, right, { factor: gpu.upload(Float32Array.of(6)) });
  assert.deepEqual(await gpu.download(right), y.map((value, i) => value + 3 * x[i]));
}, 20);

// Every sum is a whole number under 2048, and so is exact even as a half.
holds("matmul and a kernel give the exact product", { Type: fc.constantFrom(Float32Array, Float16Array), m: between(1, 70), n: between(1, 70), k: between(1, 70), seed }, async ({ Type, m, n, k, seed: start }) => {
  const [a, b] = [words(m * k, start, 5), words(k * n, start + 1, 5)];
  const product = hostProduct(a, b, { m, n, k });
  assert.deepEqual(await gpu.download(await gpu.matmul(gpu.upload(Type.from(a)), gpu.upload(Type.from(b)), { m, n, k })), Type.from(product));
  const body = "var sum = 0u; for (var at = 0u; at < K; at++) { sum += a[i * K + at] * b[at * N + j]; } return sum;";
  const kernel = gpu.kernel({ inputs: ["a", "b"], shape: [m, n], constants: { K: k, N: n }, body, type: Uint32Array });
  assert.deepEqual(await gpu.download(await kernel.run(a, gpu.upload(b))), Uint32Array.from(product));
}, 15);

holds("halves give floats on request, and bytes give integers", { m: between(1, 40), n: between(1, 40), k: between(1, 70), seed }, async ({ seed: start, ...shape }) => {
  const [a, b] = [signed(Int8Array, shape.m * shape.k, start, 127), signed(Int8Array, shape.k * shape.n, start + 1, 127)];
  const product = hostProduct(a, b, shape);
  assert.deepEqual(await gpu.download(await gpu.matmul(gpu.upload(a), gpu.upload(b), shape)), Int32Array.from(product));
  const [left, right] = [a, b].map((values) => gpu.upload(Float16Array.from(values)));
  assert.deepEqual(await gpu.download(await gpu.matmul(left, right, shape, { type: Float32Array })), Float32Array.from(product));
}, 5);

holds("matvec gives the exact product", { Type: fc.constantFrom(Float32Array, Float16Array), rows: between(0, 40), columns: between(0, 5000), seed, lead }, async ({ rows, columns, ...c }) => {
  const [weights, x] = [signed(c.Type, rows * columns, c.seed, 50), signed(Float32Array, columns, c.seed + 1, 50)];
  const y = await gpu.matvec(sliceOf(weights, c.lead), sliceOf(x, c.lead), { rows, columns });
  assert.deepEqual(await gpu.download(y), Float32Array.from(hostProduct(weights, x, { m: rows, n: 1, k: columns })));
}, 15);

holds("quantised weights keep what they can hold", { format: fc.constantFrom("q8_0", "q4_0"), rows: between(0, 40), blocks: between(0, 70), seed, lead }, async ({ format, rows, ...c }) => {
  const columns = 32 * c.blocks;
  const weights = signed(Float32Array, rows * columns, c.seed, 7).map((value, i) => (i % 32 > 0 ? value : format === "q8_0" ? 127 : -8) / 4);
  const blocks = await quantize(weights, format);
  assert.deepEqual(await dequantize(blocks, format), weights);
  const [x, output] = [signed(Float32Array, columns, c.seed + 1, 50), gpu.allocate(Float32Array, rows)];
  await gpu.matvec(await gpu.quantizedMatrix(blocks, format, { rows, columns }), sliceOf(x, c.lead), { output });
  assert.deepEqual(await gpu.download(output), Float32Array.from(hostProduct(weights, x, { m: rows, n: 1, k: columns })));
}, 15);

holds("spmv sums each row", { rows: fc.array(fc.oneof(between(0, 8), between(0, 3000)), { maxLength: 60 }), columns: between(1, 500), seed, method: fc.constantFrom("tiered", "threadPerRow") }, async (c) => {
  let end = 0;
  const offsets = Uint32Array.from([0, ...c.rows], (count) => (end += count));
  const [indices, weights, x] = [words(end, c.seed, c.columns), Float32Array.from(words(end, c.seed + 1, 9)), Float32Array.from(words(c.columns, c.seed + 2, 9))];
  const matrix = await gpu.sparseMatrix({ columns: c.columns, rowOffsets: gpu.upload(offsets), columnIndices: gpu.upload(indices), weights: gpu.upload(weights) });
  const expected = Float32Array.from(c.rows, (_, row) => 3 + 2 * indices.subarray(offsets[row], offsets[row + 1]).reduce((sum, column, i) => sum + weights[offsets[row] + i] * x[column], 0));
  assert.deepEqual(await gpu.download(await gpu.spmv(matrix, gpu.upload(x), { alpha: 2, beta: 3, method: c.method })), expected);
  const y = gpu.upload(expected);
  await gpu.csrmv(matrix, gpu.upload(x), y, { alpha: -2, beta: 1 });
  assert.deepEqual(await gpu.download(y), expected.map(() => 3));
}, 20);

const edges = between(2, 60).chain((nodes) => fc.record({
  nodes: fc.constant(nodes),
  arcs: fc.uniqueArray(fc.tuple(between(0, nodes - 1), between(0, nodes - 1)), { minLength: 1, maxLength: 150, size: "max", selector: String }),
}));
const graphOf = ({ nodes, arcs }) => gpu.graph({ nodes, sources: arcs.map(([from]) => from), targets: Uint32Array.from(arcs, ([, to]) => to) });

holds("degrees and components agree with the arcs", { edges }, async ({ edges: { nodes, arcs } }) => {
  const graph = await graphOf({ nodes, arcs });
  const degrees = await graph.degrees();
  const count = (side) => Uint32Array.from({ length: nodes }, (_, node) => arcs.filter((arc) => arc[side] === node).length);
  assert.deepEqual([await gpu.download(degrees.out), await gpu.download(degrees.in)], [count(0), count(1)]);
  let roots = Array.from({ length: nodes }, (_, node) => node);
  for (const [from, to] of arcs) roots = roots.map((root) => (root === roots[from] ? roots[to] : root));
  const found = await graph.components();
  const labels = [...(await gpu.download(found.labels))];
  assert.equal(found.count, new Set(roots).size);
  assert.deepEqual(labels.map((label) => labels.indexOf(label)), roots.map((root) => roots.indexOf(root)));
}, 20);

holds("PageRank is the fixed point of its update", { edges, damping: fc.constantFrom(0.5, 0.85) }, async ({ edges: { nodes, arcs }, damping }) => {
  const { scores, convergence } = await (await graphOf({ nodes, arcs })).pagerank({ damping });
  assert.ok(convergence.ok);
  const ranks = await gpu.download(scores);
  const out = (node) => arcs.filter(([from]) => from === node).length;
  const dangling = ranks.reduce((sum, rank, node) => sum + (out(node) === 0 ? rank : 0), 0);
  const next = Array.from(ranks, () => (1 - damping + damping * dangling) / nodes);
  for (const [from, to] of arcs) next[to] += (damping * ranks[from]) / out(from);
  // One more step changes the ranks by less than the last did, plus the rounding of a sum of up to `nodes` terms.
  assert.ok(next.reduce((sum, rank, node) => sum + Math.abs(rank - ranks[node]), 0) <= convergence.change + (nodes + 4) * 2 ** -24);
}, 20);
