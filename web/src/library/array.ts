/// <reference lib="esnext.float16" preserve="true" />
import { GpuassayError } from "../core/error.js";
import { Resource } from "./resource.js";
import type { Session } from "./session.js";

/** The arrays that most computations accept. */
export type Elements = Uint32Array | Int32Array | Float32Array;
/** The same with halves and bytes, which only the matrix products compute with. */
export type Storable = Elements | Float16Array | Int8Array;
/** The arrays of 64-bit keys, which can be moved and sorted. */
export type WideKeys = BigUint64Array | BigInt64Array | Float64Array;
/** Every array that a device can hold. */
export type AnyArray = Storable | WideKeys;

/** A typed array's class, such as `Float32Array`. */
export interface ArrayType<T extends AnyArray> {
  new (length: number): T;
  readonly name: string;
  readonly BYTES_PER_ELEMENT: number;
}

const typeNames = ["Uint32Array", "Int32Array", "Float32Array", "Float16Array", "Int8Array", "BigUint64Array", "BigInt64Array", "Float64Array"] as const;

/** @internal The class that is called `name`, which must be one that a device can hold. */
export function typeCalled(name: unknown): ArrayType<AnyArray> {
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
export class DeviceArray<T extends AnyArray = Storable> extends Resource {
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
