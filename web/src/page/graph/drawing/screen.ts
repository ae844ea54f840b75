// Gets a picture from the device to the page's canvas, by one of two routes. worker/router.ts chooses.
import { bufferUsage, mapMode, textureUsage } from "../../../core/flags";
import type { Point } from "./frame";

/** "direct" hands the browser a texture, and "host" hands it pixels that were read back. */
export type Route = "direct" | "host";

/** Records the drawing of an opaque picture. */
type Draw = (target: GPUTexture) => void;

/** WebGPU copies rows of a multiple of this many pixels. */
const rowStep = 64;

export class Screen {
  readonly format = navigator.gpu.getPreferredCanvasFormat();
  /** ImageData takes its channels in one order only. */
  readonly hasHostRoute = this.format === "rgba8unorm";
  private readonly gpu: GPUDevice;
  private readonly visible: ImageBitmapRenderingContext;
  /** Chromium shows nothing of a WebGPU canvas when it composes the page in software, but does show a bitmap of one. */
  private readonly hidden = new OffscreenCanvas(1, 1);
  private readonly context = this.hidden.getContext("webgpu") as GPUCanvasContext;
  /** What the host's route has taken for the canvas's present size. */
  private staging: { texture: GPUTexture; idle: GPUBuffer[] } | undefined;
  private submitted = 0;
  private shown = 0;

  constructor(gpu: GPUDevice, canvas: OffscreenCanvas) {
    this.gpu = gpu;
    this.visible = canvas.getContext("bitmaprenderer") as ImageBitmapRenderingContext;
  }

  resize([width, height]: Point): void {
    for (const canvas of [this.hidden, this.visible.canvas]) Object.assign(canvas, { width, height });
    this.freeStaging();
  }

  /** Submits `encoder` before it returns. The promise settles once the browser has the picture. */
  present(route: Route, encoder: GPUCommandEncoder, draw: Draw): Promise<void> {
    const serial = ++this.submitted;
    if (route === "host") return this.throughHost(encoder, draw).then((bitmap) => { this.show(bitmap, serial); });
    this.freeStaging();
    // Firefox forgets this when a bitmap is taken.
    this.context.configure({ device: this.gpu, format: this.format, alphaMode: "premultiplied" });
    draw(this.context.getCurrentTexture());
    this.gpu.queue.submit([encoder.finish()]);
    this.show(this.hidden.transferToImageBitmap(), serial);
    return Promise.resolve();
  }

  private async throughHost(encoder: GPUCommandEncoder, draw: Draw): Promise<ImageBitmap> {
    const { gpu, format, hidden: { width, height } } = this;
    const row = Math.ceil(width / rowStep) * rowStep;
    const staging = this.staging ??= { texture: gpu.createTexture({ size: [width, height], format, usage: textureUsage.drawn | textureUsage.copySource }), idle: [] };
    const buffer = staging.idle.pop() ?? gpu.createBuffer({ size: 4 * row * height, usage: bufferUsage.mapRead | bufferUsage.copyTarget });
    draw(staging.texture);
    encoder.copyTextureToBuffer({ texture: staging.texture }, { buffer, bytesPerRow: 4 * row }, [width, height]);
    gpu.queue.submit([encoder.finish()]);
    // The caller's own wait goes first, so that the device can start on the next frame while this one is copied.
    await Promise.resolve();
    await buffer.mapAsync(mapMode.read);
    // Premultiplying would change no opaque pixel, and takes half as long again.
    const bitmap = await createImageBitmap(new ImageData(new Uint8ClampedArray(buffer.getMappedRange()), row), 0, 0, width, height, { premultiplyAlpha: "none" });
    buffer.unmap();
    if (staging === this.staging) staging.idle.push(buffer);
    else buffer.destroy();
    return bitmap;
  }

  /** A picture that comes through the host can be overtaken by a later one. */
  private show(bitmap: ImageBitmap, serial: number): void {
    if (serial > this.shown) this.visible.transferFromImageBitmap(bitmap);
    else bitmap.close();
    this.shown = Math.max(this.shown, serial);
  }

  private freeStaging(): void {
    if (this.staging) for (const held of [this.staging.texture, ...this.staging.idle]) held.destroy();
    this.staging = undefined;
  }
}
