import { DeviceArray, type ArrayFacts, type Elements, type Storable } from "./array.js";
import { productOf, QuantizedMatrix, type MatmulOptions, type MatmulShape, type MatvecShape } from "./dense.js";
import { Resource } from "./resource.js";
import type { Session } from "./session.js";

/**
 * How scan and reduce combine elements. An operator in WGSL must be associative: `combine` is an
 * expression in `a`, the earlier value, and `b`. `T` names the element type.
 */
export type Operator = "add" | "min" | "max" | { combine: string; identity: string; declarations?: string };

export interface OutputOption<T extends Storable> {
  /** Where to write the result. Without it, an array is allocated. */
  output?: DeviceArray<T>;
}

export interface ReduceOptions<T extends Elements> extends OutputOption<T> {
  /** The default is "add". Integer sums wrap. */
  op?: Operator;
}

export interface ScanOptions<T extends Elements> extends ReduceOptions<T> {
  /** An array of one element, which gets all the input's elements combined. */
  total?: DeviceArray<T>;
}

/** Bin i counts the values from `lower + i * width` up to the next bin. The default is 256 bins of width 1 from 0. */
export interface HistogramOptions extends OutputOption<Uint32Array> {
  bins?: number;
  lower?: number;
  width?: number;
}

export interface SortOptions {
  descending?: boolean;
  /** Only the bits from `beginBit` up to, but not including, `endBit` are compared. Every 8 bits cost one pass. */
  beginBit?: number;
  endBit?: number;
}

/** Row r of the result is `beta * p[r] + alpha * (sum[r] + dangling * p[r])`. The defaults give the plain product. */
export interface SpmvOptions extends OutputOption<Float32Array> {
  alpha?: number;
  beta?: number;
  /** `p` in the formula. Without it, `p` is `uniform` in every row. */
  personalization?: DeviceArray<Float32Array>;
  uniform?: number;
  /** An array of one element. */
  dangling?: DeviceArray<Float32Array>;
  method?: "tiered" | "threadPerRow";
}

/** Compressed sparse rows. Row r holds the entries from `rowOffsets[r]` up to `rowOffsets[r + 1]`. */
export interface Csr {
  columns: number;
  rowOffsets: DeviceArray<Uint32Array>;
  columnIndices: DeviceArray<Uint32Array>;
  /** Without these, every entry is 1. */
  weights?: DeviceArray<Float32Array>;
}

/** A matrix that has been checked and planned. It goes on using the arrays of its Csr. */
export class SparseMatrix extends Resource {
  readonly rows: number;
  readonly columns: number;
  readonly entries: number;

  /** @internal */
  constructor(session: Session, facts: Record<"id" | "rows" | "columns" | "entries", number>) {
    super(session, facts.id);
    this.rows = facts.rows;
    this.columns = facts.columns;
    this.entries = facts.entries;
  }
}

/**
 * The computations. A Gpu submits each at once, and a Batch keeps them until it is submitted. A
 * promise here settles when the work is recorded, which is before the device has done it.
 */
export abstract class Target {
  /** @internal */
  protected readonly session: Session;
  /** @internal */
  protected readonly recording: Resource | undefined;

  /** @internal */
  constructor(session: Session, recording?: Resource) {
    this.session = session;
    this.recording = recording;
  }

  /** Element i of the result combines the input's elements before i. */
  exclusiveScan<T extends Elements>(input: DeviceArray<T>, options?: ScanOptions<T>): Promise<DeviceArray<T>> {
    return this.compute("exclusiveScan", { ...options, input });
  }

  /** Element i of the result combines the input's elements up to and including i. */
  inclusiveScan<T extends Elements>(input: DeviceArray<T>, options?: ScanOptions<T>): Promise<DeviceArray<T>> {
    return this.compute("inclusiveScan", { ...options, input });
  }

  /** Combines all the input's elements into an array of one element. */
  reduce<T extends Elements>(input: DeviceArray<T>, options?: ReduceOptions<T>): Promise<DeviceArray<T>> {
    return this.compute("reduce", { ...options, input });
  }

  /** The count of each bin. NaN and values outside all bins are not counted. */
  histogram(input: DeviceArray<Elements>, options?: HistogramOptions): Promise<DeviceArray<Uint32Array>> {
    return this.compute("histogram", { ...options, input });
  }

  /** A stable sort, in place. Floats follow IEEE 754's total order. */
  sort(keys: DeviceArray<Elements>, options?: SortOptions): Promise<void> {
    return this.session.call("sort", { ...options, keys, batch: this.recording });
  }

  /** Sorts `keys`, and moves each value along with its key. */
  sortByKey(keys: DeviceArray<Elements>, values: DeviceArray<Elements>, options?: SortOptions): Promise<void> {
    return this.session.call("sortByKey", { ...options, keys, values, batch: this.recording });
  }

  /**
   * A times B, on the matrix units if the device has them for this type. Floats and halves are summed in
   * f32, and bytes in 32-bit integers. The first large product of each type and layout times a few tiles.
   */
  matmul<T extends Float32Array | Float16Array>(a: DeviceArray<T>, b: DeviceArray<T>, shape: MatmulShape, options?: MatmulOptions<NoInfer<T>>): Promise<DeviceArray<T>>;
  matmul(a: DeviceArray<Float16Array>, b: DeviceArray<Float16Array>, shape: MatmulShape, options: MatmulOptions<Float32Array>): Promise<DeviceArray<Float32Array>>;
  matmul(a: DeviceArray<Int8Array>, b: DeviceArray<Int8Array>, shape: MatmulShape, options?: MatmulOptions<Int32Array>): Promise<DeviceArray<Int32Array>>;
  matmul(a: DeviceArray, b: DeviceArray, shape: MatmulShape, options?: MatmulOptions<Storable>): Promise<DeviceArray> {
    return this.compute("matmul", productOf(a, b, shape, options));
  }

  /** A dense or quantised matrix times the vector `x`. Sums are in f32. */
  matvec(matrix: DeviceArray<Float32Array | Float16Array>, x: DeviceArray<Float32Array>, shape: MatvecShape, options?: OutputOption<Float32Array>): Promise<DeviceArray<Float32Array>>;
  matvec(matrix: QuantizedMatrix, x: DeviceArray<Float32Array>, options?: OutputOption<Float32Array>): Promise<DeviceArray<Float32Array>>;
  matvec(matrix: Resource, x: DeviceArray, third?: object, options?: object): Promise<DeviceArray> {
    if (matrix instanceof QuantizedMatrix) return this.compute("quantizedMatvec", { ...third, matrix, x });
    return this.compute("matvec", { ...options, matrix, x, shape: { ...third } });
  }

  /** A sparse matrix times the vector `x`. */
  spmv(matrix: SparseMatrix, x: DeviceArray<Float32Array>, options?: SpmvOptions): Promise<DeviceArray<Float32Array>> {
    return this.compute("spmv", { ...options, matrix, x });
  }

  /** @internal */
  async compute<T extends Storable>(method: string, argument: OutputOption<T> & Record<string, unknown>): Promise<DeviceArray<T>> {
    const facts = await this.session.call<ArrayFacts>(method, { ...argument, batch: this.recording });
    return argument.output ?? new DeviceArray(this.session, facts);
  }
}

class Recording extends Resource {}

/** Collects several computations for one submit. Each sees the results of the earlier ones. */
export class Batch extends Target {
  /** @internal A rehearsal compiles its kernels, and never runs them. */
  constructor(session: Session, rehearsal: boolean) {
    super(session, new Recording(session, session.now("batch", { rehearsal }) as number));
  }

  /** Hands the work to the device, and leaves the batch empty. */
  submit(): Promise<void> {
    return this.session.call("submit", { batch: this.recording });
  }

  /** Moves the work into your own encoder, which must have no pass open. Await this before you finish the encoder. */
  async encode(encoder: GPUCommandEncoder): Promise<void> {
    const { handles } = this.session.core.backend;
    const handle = handles.add(encoder);
    await this.session.call("encode", { batch: this.recording, encoder: handle }).finally(() => { handles.release(handle); });
  }

  /** Drops any work that was not submitted. */
  destroy(): void {
    this.recording?.destroy();
  }
}
