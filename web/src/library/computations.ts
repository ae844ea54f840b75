import { GpuassayError, messageOf } from "../core/error.js";
import { DeviceArray, type AnyArray, type ArrayFacts, type Elements, type Storable, type WideKeys } from "./array.js";
import { productOf, QuantizedMatrix, type MatmulOptions, type MatmulShape, type MatvecShape } from "./dense.js";
import type {
  AxpyOptions, Criterion, CsrmvOptions, DotOptions, ExtremeOptions, GatherOptions, HistogramOptions, OutputOption, Ranked, ReduceByKeyOptions, ReduceOptions, Runs,
  ScanOptions, ScatterOptions, SegmentOptions, Selection, SelectOptions, SortOptions, SpmvOptions, TopKOptions, UniqueOptions,
} from "./options.js";
import { Resource } from "./resource.js";
import type { Session } from "./session.js";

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
  sort(keys: DeviceArray<Elements | WideKeys>, options?: SortOptions): Promise<void> {
    return this.record("sort", { ...options, keys });
  }

  /** Sorts `keys`, and moves each value along with its key. */
  sortByKey(keys: DeviceArray<Elements | WideKeys>, values: DeviceArray<Elements>, options?: SortOptions): Promise<void> {
    return this.record("sortByKey", { ...options, keys, values });
  }

  /** Sets every element to `value`. */
  async fill<T extends AnyArray>(array: DeviceArray<T>, value: T[number]): Promise<void> {
    await this.record("fill", { array, value: array instanceof DeviceArray ? oneElement(array, value) : undefined });
  }

  /** Copies `from` into `to`, which must be as long. */
  copy<T extends AnyArray>(from: DeviceArray<T>, to: DeviceArray<NoInfer<T>>): Promise<void> {
    return this.record("copy", { from, to });
  }

  /** Element i of the result is `values[indices[i]]`. An index past the end gives 0. */
  gather<T extends AnyArray>(values: DeviceArray<T>, indices: DeviceArray<Uint32Array>, options?: GatherOptions<T>): Promise<DeviceArray<T>> {
    return this.compute("gather", { ...options, values, indices });
  }

  /** Sets `output[indices[i]]` to `values[i]`. An index past the end is skipped. */
  scatter<T extends AnyArray>(values: DeviceArray<T>, indices: DeviceArray<Uint32Array>, output: DeviceArray<NoInfer<T>>, options?: ScatterOptions): Promise<void> {
    return this.record("scatter", { ...options, values, indices, output });
  }

  /** Writes the elements that meet `criterion` to the front of the output, in their order. */
  select<T extends Elements>(input: DeviceArray<T>, criterion: Criterion, options?: SelectOptions<T>): Promise<Selection<T>> {
    return this.selection({ ...options, input, criterion, kind: "select" });
  }

  /** Like `select`, but the other elements follow the kept ones, also in their order. */
  partition<T extends Elements>(input: DeviceArray<T>, criterion: Criterion, options?: SelectOptions<T>): Promise<Selection<T>> {
    return this.selection({ ...options, input, criterion, kind: "partition" });
  }

  /** Keeps the first element of each run of neighbours that have the same bits. */
  unique<T extends Elements>(input: DeviceArray<T>, options?: UniqueOptions<T>): Promise<Selection<T>> {
    return this.selection({ ...options, input, kind: "unique" });
  }

  /** Element s of the result combines the values from `offsets[s]` up to `offsets[s + 1]`. Offsets must never decrease. */
  segmentedReduce<T extends Elements>(values: DeviceArray<T>, offsets: DeviceArray<Uint32Array>, options?: SegmentOptions<T>): Promise<DeviceArray<T>> {
    return this.compute("segmented", { ...options, values, offsets, result: "total" });
  }

  /** Scans each segment by itself, as `exclusiveScan` would. */
  segmentedExclusiveScan<T extends Elements>(values: DeviceArray<T>, offsets: DeviceArray<Uint32Array>, options?: SegmentOptions<T>): Promise<DeviceArray<T>> {
    return this.compute("segmented", { ...options, values, offsets, result: "exclusive" });
  }

  /** Scans each segment by itself, as `inclusiveScan` would. */
  segmentedInclusiveScan<T extends Elements>(values: DeviceArray<T>, offsets: DeviceArray<Uint32Array>, options?: SegmentOptions<T>): Promise<DeviceArray<T>> {
    return this.compute("segmented", { ...options, values, offsets, result: "inclusive" });
  }

  /** For each run of neighbouring keys that have the same bits, gives the key and its values combined. */
  reduceByKey<Key extends Elements, T extends Elements>(keys: DeviceArray<Key>, values: DeviceArray<T>, options?: ReduceByKeyOptions<Key, T>): Promise<Runs<Key, T>> {
    return this.computeSeveral("reduceByKey", { ...options, keys, values }, options?.output);
  }

  /** The `k` largest elements, from the largest down. Of equal elements, the one with the lower index comes first. */
  topK<T extends Elements>(input: DeviceArray<T>, k: number, options?: TopKOptions<T>): Promise<Ranked<T>> {
    return this.computeSeveral("topK", { ...options, input, k }, options?.output);
  }

  /** The largest element and its index, as arrays of one element. */
  argmax<T extends Elements>(input: DeviceArray<T>, options?: ExtremeOptions<T>): Promise<Ranked<T>> {
    return this.topK(input, 1, { ...options, smallest: false });
  }

  /** The smallest element and its index, as arrays of one element. */
  argmin<T extends Elements>(input: DeviceArray<T>, options?: ExtremeOptions<T>): Promise<Ranked<T>> {
    return this.topK(input, 1, { ...options, smallest: true });
  }

  /** The sum of `x[i] * y[i]`, as an array of one element. */
  dot(x: DeviceArray<Float32Array>, y: DeviceArray<Float32Array>, options?: DotOptions): Promise<DeviceArray<Float32Array>> {
    return this.compute("dot", { ...options, x, y });
  }

  /** Adds `alpha * x[i]` to each `y[i]`. */
  axpy(alpha: number, x: DeviceArray<Float32Array>, y: DeviceArray<Float32Array>, options?: AxpyOptions): Promise<void> {
    return this.record("axpy", { ...options, alpha, x, y });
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

  /** The same product as BLAS defines it, which updates `y`. */
  csrmv(matrix: SparseMatrix, x: DeviceArray<Float32Array>, y: DeviceArray<Float32Array>, options?: CsrmvOptions): Promise<void> {
    return this.record("csrmv", { ...options, matrix, x, y });
  }

  /** @internal */
  record<Reply = undefined>(method: string, argument: object): Promise<Reply> {
    return this.session.call(method, { ...argument, batch: this.recording });
  }

  /** @internal */
  async compute<T extends AnyArray>(method: string, argument: OutputOption<T> & Record<string, unknown>): Promise<DeviceArray<T>> {
    const facts = await this.record<ArrayFacts>(method, argument);
    return argument.output ?? new DeviceArray(this.session, facts);
  }

  /** The module describes each array of the result that is not in `given`. */
  private async computeSeveral<Result extends object>(method: string, argument: object, given?: Partial<Result>): Promise<Result> {
    const reply = await this.record<Record<string, ArrayFacts | null>>(method, argument);
    return Object.fromEntries(Object.entries(reply).map(([name, facts]) => [name, facts ? new DeviceArray(this.session, facts) : given?.[name as keyof Result]])) as Result;
  }

  private selection<T extends Elements>(argument: SelectOptions<T> & Record<string, unknown>): Promise<Selection<T>> {
    return this.computeSeveral("select", argument, { values: argument.output, count: argument.count });
  }
}

function oneElement<T extends AnyArray>({ type }: DeviceArray<T>, value: T[number]): T {
  const one = new type(1);
  try {
    one[0] = value;
  } catch (thrown) {
    throw new GpuassayError("invalid_argument", `value must suit a ${type.name}: ${messageOf(thrown)}`);
  }
  return one;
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
    return this.record("submit", {});
  }

  /** Like `submit`, but the batch keeps the work, so that it can be submitted again. */
  replay(): Promise<void> {
    return this.record("replay", {});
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
