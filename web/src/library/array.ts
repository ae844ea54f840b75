/// <reference lib="esnext.float16" preserve="true" />
import { GpuassayError } from "../core/error.js";
import { Resource } from "./resource.js";
import type { Session } from "./session.js";

/** The arrays that scan, reduce, histogram, sort and kernels accept. */
export type Elements = Uint32Array | Int32Array | Float32Array;
/** The arrays that a device can hold. Only the matrix products compute with halves and bytes. */
export type Storable = Elements | Float16Array | Int8Array;

/** A typed array's class, such as `Float32Array`. */
export interface ArrayType<T extends Storable> {
  new (length: number): T;
  readonly name: string;
  readonly BYTES_PER_ELEMENT: number;
}

const typeNames = ["Uint32Array", "Int32Array", "Float32Array", "Float16Array", "Int8Array"] as const;

/** @internal The class that is called `name`, which must be one that a device can hold. */
export function typeCalled(name: unknown): ArrayType<Storable> {
  const known = typeNames.find((one) => one === name);
  if (known) return globalThis[known];
  throw new GpuassayError("invalid_argument", `an array must be one of ${typeNames.join(", ")}`);
}

/** @internal How the module describes an array. */
export interface ArrayFacts {
  id: number;
  type: string;
  buffer: number;
  byteOffset: number;
  byteLength: number;
}

/** An array in device memory. */
export class DeviceArray<T extends Storable = Storable> extends Resource {
  readonly type: ArrayType<T>;
  readonly length: number;
  /** Where the array starts in `buffer`. */
  readonly byteOffset: number;
  private readonly gpuBuffer: GPUBuffer;

  /** @internal */
  constructor(session: Session, facts: ArrayFacts) {
    super(session, facts.id);
    this.type = typeCalled(facts.type) as ArrayType<T>;
    this.length = facts.byteLength / this.type.BYTES_PER_ELEMENT;
    this.byteOffset = facts.byteOffset;
    this.gpuBuffer = session.core.backend.handles.get(facts.buffer);
  }

  /**
   * The memory, for your own shaders and copies. Once you have asked for it, garbage collection no
   * longer frees it: call `destroy`.
   */
  get buffer(): GPUBuffer {
    this.session.forgotten.unregister(this);
    return this.gpuBuffer;
  }

  /** The `count` elements from `first` on, in the same memory. */
  slice(first: number, count: number): DeviceArray<T> {
    return new DeviceArray(this.session, this.session.now("slice", { array: this, first, count }) as ArrayFacts);
  }

  /** @internal */
  override toJSON(): object {
    return { ...super.toJSON(), type: this.type.name };
  }
}
