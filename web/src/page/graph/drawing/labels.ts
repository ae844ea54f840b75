// The texts of the labels, in a texture with a row for each. The device puts them beside their nodes.
import { bufferUsage, textureUsage } from "../../../core/flags";
import type { Named } from "../protocol";

export const maxLabels = 48;
const maxLetters = 32;
/** In CSS pixels. */
const [rowWidth, rowHeight, fontSize, margin] = [260, 18, 12, 3];

export class Labels {
  readonly texture: GPUTexture;
  /** Holds a `Label` of frame.wgsl for each label. */
  readonly list: GPUBuffer;
  readonly height: number;
  private readonly gpu: GPUDevice;
  private readonly ratio: number;
  private readonly pen: OffscreenCanvasRenderingContext2D;
  private shown: number[] = [];
  private written = new Map<number, [row: number, width: number]>();

  constructor(gpu: GPUDevice, ratio: number) {
    this.gpu = gpu;
    this.ratio = ratio;
    this.height = Math.ceil(rowHeight * ratio);
    const width = Math.ceil(rowWidth * ratio);
    this.texture = gpu.createTexture({ size: [width, this.height * maxLabels], format: "rgba8unorm", usage: textureUsage.sampled | textureUsage.copyTarget });
    this.list = gpu.createBuffer({ size: 12 * maxLabels, usage: bufferUsage.storage | bufferUsage.copyTarget });
    this.pen = new OffscreenCanvas(width, this.height).getContext("2d", { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
    Object.assign(this.pen, {
      font: `500 ${String(fontSize * ratio)}px system-ui, sans-serif`, textBaseline: "middle", fillStyle: "#fff", strokeStyle: "#000", lineWidth: 3.5 * ratio, lineJoin: "round",
    });
  }

  get count(): number {
    return this.shown.length;
  }

  /** An earlier label hides a later one that it overlaps. Returns whether the labels have changed. */
  show(nodes: Named[]): boolean {
    const list = nodes.map(({ node }) => node);
    if (String(list) === String(this.shown)) return false;
    this.shown = list;
    const kept = new Map([...this.written].filter(([node]) => nodes.some((one) => one.node === node)));
    const taken = new Set([...kept.values()].map(([row]) => row));
    let row = 0;
    for (const { node, label } of nodes.filter((one) => !kept.has(one.node))) {
      while (taken.has(row)) ++row;
      kept.set(node, [row, this.write(label, row++)]);
    }
    this.written = kept;
    this.gpu.queue.writeBuffer(this.list, 0, new Uint32Array(list.flatMap((node) => [node, ...(kept.get(node) ?? [])])));
    return true;
  }

  destroy(): void {
    this.texture.destroy();
    this.list.destroy();
  }

  /** Returns the width that the text takes. */
  private write(label: string, row: number): number {
    const { pen, height } = this;
    const letters = Array.from(label.slice(0, 4 * maxLetters));
    const text = letters.length > maxLetters ? `${letters.slice(0, maxLetters - 1).join("")}…` : label;
    const left = margin * this.ratio;
    const room = pen.canvas.width - 2 * left;
    pen.clearRect(0, 0, pen.canvas.width, height);
    pen.strokeText(text, left, height / 2, room);
    pen.fillText(text, left, height / 2, room);
    const width = Math.floor(Math.min(pen.measureText(text).width, room) + 2 * left);
    this.gpu.queue.writeTexture({ texture: this.texture, origin: [0, row * height] }, pen.getImageData(0, 0, width, height).data, { bytesPerRow: 4 * width }, [width, height]);
    return width;
  }
}
