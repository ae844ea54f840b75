// Compiles every variant of our WGSL with Dawn, which keeps to the specification where wgpu-native
// is lenient. SHADER_VARIANTS names the program that prints them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";

import { skip } from "./support/programs.js";

const dawn = await import("webgpu").catch(() => skip("This needs Dawn: run `npm ci` in web/."));
const gpu = dawn.create(["backend=null", "enable-dawn-features=allow_unsafe_apis"]);

const variants = (...flags) =>
  execFileSync(process.env.SHADER_VARIANTS, flags, { encoding: "utf8", maxBuffer: 1 << 30 })
    .trim().split("\n").map((line) => JSON.parse(line));
const raised = variants();
const plain = variants("--default-limits");

async function open(raise) {
  const adapter = await gpu.requestAdapter();
  return adapter.requestDevice(raise ? { requiredFeatures: ["shader-f16", "subgroups", "chromium-experimental-subgroup-matrix"] } : {});
}

/** With `pipelines`, the device's limits are checked too. */
async function complaints(device, shaders, pipelines) {
  const found = [];
  for (const { name, wgsl } of shaders) {
    device.pushErrorScope("validation");
    const module = device.createShaderModule({ code: wgsl });
    if (pipelines) device.createComputePipeline({ layout: "auto", compute: { module } });
    const error = await device.popErrorScope();
    if (error) found.push(`${name}: ${error.message}`);
  }
  return found;
}

test("every variant is WGSL, but for wgpu-native's own f64 and i64", async () => {
  const standard = raised.filter(({ name }) => !/^[fi]64-/.test(name));
  assert.deepEqual(await complaints(await open(true), standard, false), []);
});

test("those for the default limits fit them", async () => {
  assert.deepEqual(await complaints(await open(false), plain, true), []);
});

test("a barrier that only some lanes reach is refused", async () => {
  const wgsl = `@compute @workgroup_size(2) fn main(@builtin(local_invocation_index) lane: u32) {
    if lane == 0 { workgroupBarrier(); } }`;
  assert.match((await complaints(await open(false), [{ name: "", wgsl }], false))[0], /uniform control flow/);
});

test("the variants hold every line of every template", () => {
  const lines = new Set([...raised, ...plain].flatMap(({ wgsl }) => wgsl.split("\n").map((line) => line.trim())));
  const missing = fs.globSync("../src/**/*.wgsl").flatMap((file) =>
    fs.readFileSync(file, "utf8").split("\n").map((line) => line.trim())
      .filter((line) => !/\{[{%#]|^\/\//.test(line) && !lines.has(line)).map((line) => `${file}: ${line}`));
  assert.deepEqual(missing, []);
});
