// Seeded property tests, on Dawn, of the calls that move, select and group elements, and of users' kernels.
import assert from "node:assert/strict";
import { test } from "node:test";

import * as fc from "fast-check";

import { signed, words } from "./support/numbers.js";
import { anyType, between, gpu, holds, lead, length, seed, sliceOf } from "./support/properties.js";

/** The share of an array that the option `length` leaves in use, if the option is given. */
const share = fc.option(fc.constantFrom(0, 0.3, 0.99, 1), { nil: undefined, freq: 2 });
const lengthOf = (size, part) => {
  const used = Math.floor(size * (part ?? 1));
  return [used, part === undefined ? undefined : gpu.upload(Uint32Array.of(used))];
};
const countOf = async ({ count }) => (await gpu.download(count))[0];
const front = (array, count) => gpu.download(array.slice(0, count));

holds("write, copy, fill and downloadInto reach any slice", { Type: fc.constantFrom(Float32Array, Float16Array, Int8Array, Float64Array), length, seed, lead }, async (c) => {
  const values = signed(c.Type, c.length, c.seed, 100);
  const whole = gpu.allocate(c.Type, c.lead + c.length + 1);
  const [first, second] = [whole.slice(c.lead, c.length), sliceOf(new c.Type(c.length), 1)];
  await gpu.write(first, values);
  await gpu.copy(first, second);
  await gpu.fill(first, -7);
  const into = new c.Type(c.length);
  await gpu.downloadInto(second, into);
  assert.deepEqual(into, values);
  assert.deepEqual(await gpu.download(whole), new c.Type(whole.length).fill(-7, c.lead, -1));
});

holds("scatter undoes gather", { length, seed, lead, width: fc.constantFrom(1, 3), share }, async ({ width, ...c }) => {
  const values = words(c.length * width, c.seed);
  const indices = Uint32Array.from({ length: c.length }, (_, i) => c.length - 1 - i);
  const [used, given] = lengthOf(c.length, c.share);
  const gathered = await gpu.gather(sliceOf(values, c.lead), gpu.upload(indices), { width, length: given });
  assert.deepEqual(await gpu.download(gathered), values.map((_, i) => values[indices[Math.floor(i / width)] * width + (i % width)]).fill(0, used * width));
  const back = gpu.allocate(Uint32Array, values.length);
  await gpu.scatter(gathered, gpu.upload(indices), back, { width });
  assert.deepEqual(await gpu.download(back), values.slice().fill(0, 0, (c.length - used) * width));
}, 20);

holds("select and partition keep the order", { length, seed, lead, limit: fc.constantFrom(-99, -40, 0, 99), flags: fc.boolean(), share }, async (c) => {
  const values = signed(Int32Array, c.length, c.seed, 50);
  const [used, given] = lengthOf(c.length, c.share);
  const criterion = c.flags ? gpu.upload(Uint32Array.from(values, (x) => Number(x < c.limit))) : { condition: "x < limit", parameters: { limit: { i32: c.limit } } };
  const places = [...values.subarray(0, used).keys()];
  const [kept, others] = [true, false].map((wanted) => places.filter((i) => values[i] < c.limit === wanted));
  const selected = await gpu.select(sliceOf(values, c.lead), criterion, { length: given });
  assert.equal(await countOf(selected), kept.length);
  assert.deepEqual(await front(selected.values, kept.length), Int32Array.from(kept, (i) => values[i]));

  const [output, count, indices] = [gpu.allocate(Int32Array, c.length), gpu.allocate(Uint32Array, 1), gpu.allocate(Uint32Array, c.length)];
  assert.deepEqual(await gpu.partition(gpu.upload(values), criterion, { output, count, indices, length: given }), { values: output, count });
  assert.equal(await countOf({ count }), kept.length);
  assert.deepEqual(await front(indices, used), Uint32Array.from([...kept, ...others]));
  assert.deepEqual(await front(output, used), Int32Array.from([...kept, ...others], (i) => values[i]));
}, 25);

holds("runs of keys give segments", { length, seed, lead, run: fc.constantFrom(1, 10, 9000), share }, async (c) => {
  let key = 0;
  const keys = words(c.length, c.seed, c.run).map((word) => (word === 0 ? ++key % 3 : key % 3));
  const values = signed(Float32Array, c.length, c.seed + 1, 9);
  const [used, given] = lengthOf(c.length, c.share);
  const [starts, sums, before] = [[], [], new Float32Array(c.length)];
  for (let i = 0; i < used; ++i) {
    if (i === 0 || keys[i] !== keys[i - 1]) sums[starts.push(i) - 1] = 0;
    before[i] = sums.at(-1);
    sums[sums.length - 1] += values[i];
  }
  const [firsts, input, offsets] = [Uint32Array.from(starts, (i) => keys[i]), sliceOf(values, c.lead), gpu.allocate(Uint32Array, c.length + 1)];

  const found = await gpu.unique(gpu.upload(keys), { offsets, length: given });
  assert.deepEqual(await front(found.values, await countOf(found)), firsts);
  assert.deepEqual(await front(offsets, starts.length + 1), Uint32Array.from([...starts, used]));
  const segments = { length: found.count };
  assert.deepEqual(await front(await gpu.segmentedReduce(input, offsets, segments), sums.length), Float32Array.from(sums));
  assert.deepEqual(await gpu.download(await gpu.segmentedExclusiveScan(input, offsets, segments)), before);
  assert.deepEqual(await gpu.download(await gpu.segmentedInclusiveScan(input, offsets, segments)), before.map((sum, i) => (i < used ? sum + values[i] : 0)));
  const runs = await gpu.reduceByKey(gpu.upload(keys), input, { length: given });
  assert.deepEqual([await front(runs.keys, await countOf(runs)), await front(runs.values, sums.length)], [firsts, Float32Array.from(sums)]);
}, 25);

holds("topK, argmin and argmax prefer the lower index", { Type: anyType, length, seed, lead, k: fc.constantFrom(0, 1, 100, 300), range: fc.constantFrom(3, 2 ** 24), smallest: fc.boolean(), share }, async ({ smallest, k, ...c }) => {
  const values = c.Type.from(words(c.length, c.seed, c.range), (value) => value - 1);
  const [used, given] = lengthOf(c.length, c.share);
  const order = [...values.subarray(0, used).keys()].sort((a, b) => (values[a] - values[b]) * (smallest ? 1 : -1));
  const input = sliceOf(values, c.lead);
  for (const [count, ranked] of [[k, gpu.topK(input, k, { smallest, length: given })], [1, gpu[smallest ? "argmin" : "argmax"](input, { length: given })]]) {
    const expected = Uint32Array.from({ length: count }, (_, i) => order[i] ?? 0xffffffff);
    assert.deepEqual(await gpu.download((await ranked).indices), expected);
    assert.deepEqual(await gpu.download((await ranked).values), c.Type.from(expected, (i) => values[i] ?? 0));
  }
}, 25);

holds("a kernel takes parameters, and works in place", { length, seed, lead, step: between(-5, 5), reverses: fc.boolean() }, async (c) => {
  const values = signed(Int32Array, c.length, c.seed, 1000);
  const body = `return x[${c.reverses ? "last - i" : "i"}] + step;`;
  const kernel = gpu.kernel({ inputs: ["x"], shape: [c.length], parameters: { step: { i32: 0 }, last: { u32: Math.max(c.length - 1, 0) } }, body, type: Int32Array });
  const x = sliceOf(values, c.lead);
  await kernel.with({ step: c.step }).into(gpu, x, x);
  assert.deepEqual(await gpu.download(x), (c.reverses ? values.toReversed() : values).map((value) => value + c.step));
}, 20);

const tally = gpu.rawKernel({
  source: `
    override weight: u32;
    @group(0) @binding(0) var<uniform> count: u32;
    @group(0) @binding(1) var<storage, read> items: array<u32>;
    @group(1) @binding(0) var<storage, read_write> tallies: array<atomic<u32>>;
    @group(1) @binding(1) var<storage, read_write> highest: atomic<u32>;
    @compute @workgroup_size(64) fn run(@builtin(global_invocation_id) id: vec3u) {
      if id.x >= count { return; }
      atomicAdd(&tallies[items[id.x] % 7u], weight);
      atomicMax(&highest, items[id.x]);
    }`,
  entry: "run",
  overrides: { weight: 3 },
});

holds("a raw kernel scatters, and a batch with it can be replayed", { length, seed, lead, indirect: fc.boolean(), replays: between(1, 3) }, async (c) => {
  const items = words(c.length, c.seed, 1000);
  const [tallies, highest] = [sliceOf(new Uint32Array(7), c.lead), gpu.allocate(Uint32Array, 1)];
  const batch = gpu.batch();
  if (c.indirect) {
    const { values, count } = await batch.select(gpu.upload(items), { condition: "true" });
    await tally.dispatchIndirect(batch, { count, items: values, tallies, highest }, { counts: count, perWorkgroup: 64 });
  } else {
    await tally.dispatch(batch, { count: Uint32Array.of(c.length), items: sliceOf(items, c.lead), tallies, highest }, [Math.ceil(c.length / 64)]);
  }
  for (let i = 0; i < c.replays; ++i) await batch.replay();
  const expected = new Uint32Array(7);
  for (const item of items) expected[item % 7] += 3 * c.replays;
  assert.deepEqual(await gpu.download(tallies), expected);
  assert.deepEqual(await gpu.download(highest), Uint32Array.of(items.reduce((a, b) => Math.max(a, b), 0)));
}, 20);

test("each mistake is named", async () => {
  const [floats, indices] = [gpu.allocate(Float32Array, 4), gpu.allocate(Uint32Array, 4)];
  for (const [call, message] of [
    [() => gpu.write(floats, new Float32Array(3)), /values must be a Float32Array of length 4/],
    [() => gpu.write(floats, [1, 2, 3, 4]), /values must be a Float32Array/],
    [() => gpu.downloadInto(floats, new Uint32Array(4)), /into must be a Float32Array/],
    [() => gpu.fill(gpu.allocate(BigInt64Array, 1), 1), /value must suit a BigInt64Array/],
    [() => gpu.fill(new Float32Array(1), 1), /array must be/],
    [() => gpu.copy(floats, indices), /to must be a device array of Float32Array/],
    [() => gpu.gather(floats, indices, { width: 3 }), /width must be a divisor/],
    [() => gpu.select(floats, "x > 0"), /criterion must be/],
    [() => gpu.select(floats, { condition: "i < n", parameters: { n: { u32: -1 } } }), /cannot hold -1/],
    [() => gpu.reduce(floats, { length: 2 }), /length must be/],
    [() => gpu.topK(floats, -1), /k must be a whole number/],
    [() => gpu.kernel({ shape: [1], constants: { i: 1 }, body: "return 1;" }).run(), /cannot be named i/],
    [() => gpu.kernel({ shape: [1], body: "return 1;" }).with({ a: 1 }).run(), /no parameter named a/],
    [() => tally.dispatch(gpu, { items: indices }, [1]), /nothing is bound to count/],
    [() => tally.dispatch(gpu, {}, []), /workgroups must be one to three numbers/],
  ]) await assert.rejects(call, { code: "invalid_argument", message });
});

// If every array were kept, these would take 1 GB. The back end lets 16 MiB of writes pile up, with their buffers.
test("memory stays flat over uploads in a loop that never awaits", async () => {
  const values = new Float32Array(100_000);
  await gpu.wait();
  const before = process.memoryUsage.rss();
  for (let i = 0; i < 2500; ++i) gpu.upload(values).destroy();
  const growth = process.memoryUsage.rss() - before;
  assert.ok(growth < 300e6, `${growth} bytes`);
});
