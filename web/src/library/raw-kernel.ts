import type { AnyArray, DeviceArray } from "./array.js";
import type { Target } from "./computations.js";

export interface RawKernelOptions {
  /** The WGSL. The bindings that the entry point uses must be buffers. */
  source: string;
  /** The default is "main". */
  entry?: string;
  /** The values of `override` constants, by name. */
  overrides?: Record<string, number>;
}

/**
 * Every binding that the entry point uses, by the name of its variable. A binding that the shader only reads
 * may be a typed array or a DataView, whose bytes are copied. An empty array is seen as 256 bytes of zeros.
 */
export type Bindings = Record<string, DeviceArray<AnyArray> | ArrayBufferView>;

/** Numbers of workgroups that the device computes. If one is over the device's limit, WebGPU runs nothing. */
export interface IndirectWorkgroups {
  /** x, and optionally y and z. */
  counts: DeviceArray<Uint32Array>;
  /** x is divided by this, rounding up. To get a thread for each of `counts[0]` items, set this to the workgroup size. */
  perWorkgroup?: number;
}

/** A whole WGSL compute shader of your own. The first dispatch compiles it. */
export class RawKernel {
  private readonly options: RawKernelOptions;

  /** @internal */
  constructor(options: RawKernelOptions) {
    this.options = options;
  }

  /** `workgroups` has one to three numbers. `target` may be a Batch. */
  dispatch(target: Target, bindings: Bindings, workgroups: number[]): Promise<void> {
    return target.record("rawKernel", { kernel: { ...this.options }, bindings: { ...bindings }, workgroups });
  }

  dispatchIndirect(target: Target, bindings: Bindings, workgroups: IndirectWorkgroups): Promise<void> {
    return target.record("rawKernel", { kernel: { ...this.options }, bindings: { ...bindings }, indirect: { ...workgroups } });
  }
}
