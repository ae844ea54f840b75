// What the seeded property tests share: the open device, and the inputs that they draw.
import { after, test } from "node:test";

import * as fc from "fast-check";

import { importInProject } from "./installed.js";
import { sliceOn } from "./numbers.js";

export const library = await importInProject("gpuassay");
export const gpu = await library.open();
after(() => gpu.close());

export const holds = (title, inputs, check, numRuns = 40) => test(title, () => fc.assert(fc.asyncProperty(fc.record(inputs), check), { seed: 2026, numRuns }));
export const between = (min, max) => fc.integer({ min, max });
/** Lengths around the edges of vectors, workgroups and tiles, and some of many tiles. */
export const length = fc.oneof(between(0, 9), fc.tuple(between(6, 17), between(-2, 2)).map(([power, offset]) => 2 ** power + offset), between(0, 150_000));
export const seed = between(1, 2 ** 31 - 1);
export const integers = fc.constantFrom(Uint32Array, Int32Array);
export const anyType = fc.constantFrom(Uint32Array, Int32Array, Float32Array);

export const sliceOf = (values, lead) => sliceOn(gpu, values, lead);
export const lead = fc.constantFrom(0, 0, 1, 3, 64);
