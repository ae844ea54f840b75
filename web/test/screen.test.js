// The Graph view's two routes from the device to the canvas, in Chromium.
import assert from "node:assert/strict";
import { test } from "node:test";

import { visit } from "./support/page.js";

const { bundle } = await import("../tools/bundle.js");
const { outputFiles: [{ text: script }] } = await bundle({ entryPoints: ["src/page/graph/drawing/screen.ts"], write: false, format: "iife", globalName: "routes" });

/** Runs in the page. Presents `frames` with no wait between them, and returns the canvas's pixels. */
async function presentAll(frames) {
  const adapter = await navigator.gpu.requestAdapter() ?? await navigator.gpu.requestAdapter();
  const gpu = await adapter.requestDevice();
  const canvas = new OffscreenCanvas(1, 1);
  const screen = new globalThis.GraphScreen(gpu, canvas);
  const module = gpu.createShaderModule({
    code: `struct Corner { @builtin(position) place: vec4f, @location(0) @interpolate(flat) number: u32 }
      @vertex fn corner(@builtin(vertex_index) i: u32, @builtin(instance_index) number: u32) -> Corner {
        return Corner(vec4f(vec2f(vec2u(i & 1u, i >> 1u)) * 4.0 - 1.0, 0.0, 1.0), number);
      }
      @fragment fn pixel(at: Corner) -> @location(0) vec4f { return vec4f(floor(at.place.xy), f32(at.number), 255.0) / 255.0; }`,
  });
  const pipeline = gpu.createRenderPipeline({ layout: "auto", vertex: { module }, fragment: { module, targets: [{ format: screen.format }] } });
  await Promise.all(frames.map(({ route, size }, number) => {
    if (size) screen.resize(size);
    const encoder = gpu.createCommandEncoder();
    return screen.present(route, encoder, (target) => {
      const pass = encoder.beginRenderPass({ colorAttachments: [{ view: target.createView(), loadOp: "clear", storeOp: "store" }] });
      pass.setPipeline(pipeline);
      pass.draw(3, 1, 0, number);
      pass.end();
    });
  }));
  const bitmap = canvas.transferToImageBitmap();
  const pen = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
  pen.drawImage(bitmap, 0, 0);
  return [...pen.getImageData(0, 0, bitmap.width, bitmap.height).data];
}

const cases = {
  "the direct route": [{ route: "direct", size: [101, 7] }],
  "the host's route, with rows that need padding": [{ route: "host", size: [101, 7] }],
  "the host's route, with rows that need none": [{ route: "host", size: [128, 3] }, { route: "host" }],
  "a direct frame that overtakes another": [{ route: "host", size: [65, 4] }, { route: "direct" }],
  "a new size while a frame is on its way": [{ route: "host", size: [30, 9] }, { route: "host", size: [70, 5] }],
};

for (const [name, frames] of Object.entries(cases)) {
  test(`the canvas ends with every pixel of the last frame: ${name}`, () =>
    visit("graph", async (page) => {
      await page.evaluate(`${script}; globalThis.GraphScreen = routes.Screen;`);
      const [width, height] = frames.findLast(({ size }) => size).size;
      const expected = Array.from({ length: width * height }, (_, at) => [at % width, Math.floor(at / width), frames.length - 1, 255]);
      assert.deepEqual(await page.evaluate(presentAll, frames), expected.flat());
    }));
}
