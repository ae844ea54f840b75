// The types of the dense products, and quantised weights.
import { typeCalled, type ArrayType, type DeviceArray, type Storable } from "./array.js";
import type { OutputOption } from "./options.js";
import { Resource } from "./resource.js";
import { Session } from "./session.js";

/** A is m by k, B is k by n, and their product is m by n. All are row-major. */
export interface MatmulShape {
  m: number;
  n: number;
  k: number;
}

/** `T` is the type of the output. */
export interface MatmulOptions<T extends Storable> extends OutputOption<T> {
  /** `Float32Array` makes a product of halves come out as floats, as an `output` of floats does. */
  type?: ArrayType<T>;
  /** `a` holds the transpose of A, which is k by m. */
  transposeA?: boolean;
  /** `b` holds the transpose of B, which is n by k. */
  transposeB?: boolean;
  /** The number of products. Each operand holds that many matrices, or one that all the products share. */
  batches?: number;
  /** The result is `alpha * A * B + beta * output`. For integers, both are whole numbers. */
  alpha?: number;
  beta?: number;
  /** What `tuneMatmul` returned. If this device does not offer that tile, the library chooses. */
  tile?: string;
}

/** @internal How a product is passed to the module. */
export function productOf<T extends Storable>(a: DeviceArray, b: DeviceArray, shape: MatmulShape, options?: MatmulOptions<T>): OutputOption<T> & Record<string, unknown> {
  return { ...options, a, b, shape: { ...shape }, type: options?.type && typeCalled(options.type.name).name };
}

/** The matrix is row-major, and the vector has one element for each column. */
export interface MatvecShape {
  rows: number;
  columns: number;
}

/** The block layouts of GGUF files. A block holds 32 weights, in 34 or 18 bytes. */
export type Quantization = "q8_0" | "q4_0";

/** Quantised weights on the device, in an order that loads fast. */
export class QuantizedMatrix extends Resource {
  readonly shape: Readonly<MatvecShape>;

  /** @internal */
  constructor(session: Session, id: number, shape: MatvecShape) {
    super(session, id);
    this.shape = shape;
  }
}

/** The blocks for `values`, as a GGUF file stores them. The values must fill whole blocks. */
export async function quantize(values: Float32Array, format: Quantization): Promise<Uint8Array> {
  // A module of its own gives back its memory afterwards.
  return (await Session.start()).call("quantize", { values, format });
}

/** The weights that `blocks` stand for. */
export async function dequantize(blocks: Uint8Array, format: Quantization): Promise<Float32Array> {
  const bytes = await (await Session.start()).call<Uint8Array>("dequantize", { blocks, format });
  return new Float32Array(bytes.buffer);
}
