// The options and the results of the computations.
import type { AnyArray, DeviceArray, Elements } from "./array.js";

/**
 * How scan and reduce combine elements. An operator in WGSL must be associative: `combine` is an
 * expression in `a`, the earlier value, and `b`. `T` names the element type.
 */
export type Operator = "add" | "min" | "max" | { combine: string; identity: string; declarations?: string };

export interface LengthOption {
  /**
   * An array of one element that says how many elements to use, counted from the start. The device reads it
   * when the computation runs, so the `count` from one call can feed the next with no wait.
   */
  length?: DeviceArray<Uint32Array>;
}

export interface OutputOption<T extends AnyArray> {
  /** Where to write the result. Without it, an array is allocated. */
  output?: DeviceArray<T>;
}

export interface ReduceOptions<T extends Elements> extends OutputOption<T>, LengthOption {
  /** The default is "add". Integer sums wrap. */
  op?: Operator;
}

/** `output` may be the input itself. */
export interface ScanOptions<T extends Elements> extends ReduceOptions<T> {
  /** An array of one element, which gets all the input's elements combined. */
  total?: DeviceArray<T>;
}

/** Bin i counts the values from `lower + i * width` up to the next bin. The default is 256 bins of width 1 from 0. */
export interface HistogramOptions extends OutputOption<Uint32Array>, LengthOption {
  bins?: number;
  lower?: number;
  width?: number;
}

export interface SortOptions extends LengthOption {
  descending?: boolean;
  /** Only the bits from `beginBit` up to, but not including, `endBit` are compared. Every 8 bits cost one pass, unless all keys share them. */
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

/** `y` becomes `alpha * matrix * x + beta * y`. The defaults are 1 and 0. */
export interface CsrmvOptions {
  alpha?: number;
  beta?: number;
}

export interface DotOptions extends OutputOption<Float32Array>, LengthOption {}

export interface AxpyOptions extends LengthOption {
  /** An array of one element, by which `alpha` is multiplied. */
  factor?: DeviceArray<Float32Array>;
}

export interface ScatterOptions extends LengthOption {
  /** How many neighbouring elements each index stands for, such as 4 for a `vec4f`. The default is 1. */
  width?: number;
}

export interface GatherOptions<T extends AnyArray> extends OutputOption<T>, ScatterOptions {}

/** Numbers that your WGSL gets at run time, by name. A plain number is an f32. */
export type Scalars = Record<string, number | { u32: number } | { i32: number }>;

export interface Predicate {
  /** A WGSL bool expression in `x`, the element, and `i`, its index. `T` names the element type. */
  condition: string;
  parameters?: Scalars;
  /** Functions and constants that `condition` may use. */
  declarations?: string;
}

/** Which elements to keep: those that pass a predicate, or those whose flag is not zero. */
export type Criterion = Predicate | DeviceArray<Uint32Array>;

export interface Selection<T extends Elements> {
  /** As long as the input. The first `count` elements are the ones that were kept. */
  values: DeviceArray<T>;
  /** One element. Pass it as the `length` of a later call, or download it. */
  count: DeviceArray<Uint32Array>;
}

export interface SelectOptions<T extends Elements> extends OutputOption<T>, LengthOption {
  /** Where to write the count. Without it, an array is allocated. */
  count?: DeviceArray<Uint32Array>;
  /** An array as long as the input, which gets the input's index of each element of the output. */
  indices?: DeviceArray<Uint32Array>;
}

export interface UniqueOptions<T extends Elements> extends Omit<SelectOptions<T>, "indices"> {
  /** An array with one element more than the input, which gets the index at which each run starts, and then the end of the last run. */
  offsets?: DeviceArray<Uint32Array>;
}

/** Here `length` is the number of segments to use. */
export type SegmentOptions<T extends Elements> = ReduceOptions<T>;

/** Both arrays are as long as the input, and have `count` results. */
export interface Runs<Key extends Elements, T extends Elements> extends Selection<T> {
  keys: DeviceArray<Key>;
}

export interface ReduceByKeyOptions<Key extends Elements, T extends Elements> extends LengthOption {
  op?: Operator;
  /** Where to write the result. Without it, its arrays are allocated. */
  output?: Runs<Key, T>;
}

/** Elements of an array, with their indices in it. A result that does not exist has the index 0xffffffff and the value 0. */
export interface Ranked<T extends Elements> {
  values: DeviceArray<T>;
  indices: DeviceArray<Uint32Array>;
}

export interface ExtremeOptions<T extends Elements> extends LengthOption {
  /** Where to write the result. Without it, its arrays are allocated. */
  output?: Ranked<T>;
}

export interface TopKOptions<T extends Elements> extends ExtremeOptions<T> {
  /** Find the smallest elements instead of the largest. */
  smallest?: boolean;
}
