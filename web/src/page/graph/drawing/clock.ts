// Times a frame on the device. The host's clock cannot tell the layout from the drawing, or either
// from the browser's own work.
import { bufferUsage } from "../../../core/flags";

/** In milliseconds. A time is missing if the device cannot tell it. */
export interface FrameTimes {
  layout?: number;
  drawing?: number;
}

const [frameBegins, drawingBegins, drawingEnds] = [0, 1, 2];
const stamps = 3;
export const timesBytes = 8 * stamps;

export function timesIn(bytes: ArrayBuffer): FrameTimes {
  const nanoseconds = new BigUint64Array(bytes);
  const between = (first: number, last: number): number | undefined => {
    const [from = 0n, to = 0n] = [nanoseconds[first], nanoseconds[last]];
    // A stamp that was never written is 0, and a device may reset its counter.
    return from === 0n || to < from ? undefined : Number(to - from) / 1e6;
  };
  return { layout: between(frameBegins, drawingBegins), drawing: between(drawingBegins, drawingEnds) };
}

export class FrameClock {
  readonly firstPass: GPUComputePassTimestampWrites;
  readonly lastPass: GPURenderPassTimestampWrites;
  private readonly querySet: GPUQuerySet;
  private readonly resolved: GPUBuffer;

  /** `gpu` must have timestamps. */
  constructor(gpu: GPUDevice) {
    const querySet = this.querySet = gpu.createQuerySet({ type: "timestamp", count: stamps });
    this.resolved = gpu.createBuffer({ size: timesBytes, usage: bufferUsage.queryResolve | bufferUsage.copySource });
    this.firstPass = { querySet, beginningOfPassWriteIndex: drawingBegins };
    this.lastPass = { querySet, endOfPassWriteIndex: drawingEnds };
  }

  /** What is submitted between this and the drawing counts as the layout. */
  start(gpu: GPUDevice): void {
    const encoder = gpu.createCommandEncoder();
    encoder.beginComputePass({ timestampWrites: { querySet: this.querySet, endOfPassWriteIndex: frameBegins } }).end();
    gpu.queue.submit([encoder.finish()]);
  }

  /** Copies what `timesIn` reads. */
  copyTo(encoder: GPUCommandEncoder, target: GPUBuffer, offset: number): void {
    encoder.resolveQuerySet(this.querySet, 0, stamps, this.resolved, 0);
    encoder.copyBufferToBuffer(this.resolved, 0, target, offset, timesBytes);
  }
}
