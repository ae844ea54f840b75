// The library's public names. docs/javascript.md is its manual.
export { recommendedRequest, type AdapterInfo, type Backend, type Feature, type Limits } from "../core/adapter.js";
export { GpuassayError, type ErrorCode } from "../core/error.js";
export type { AnyArray, ArrayType, DeviceArray, Elements, Storable, WideKeys } from "./array.js";
export type { Batch, Csr, SparseMatrix, Target } from "./computations.js";
export { dequantize, quantize, type MatmulOptions, type MatmulShape, type MatvecShape, type Quantization, type QuantizedMatrix } from "./dense.js";
export { listAdapters, open, type AdapterChoice, type Gpu, type OpenOptions, type SelfCheck } from "./gpu.js";
export {
  readGraph, readPersonalization, readPositions, writeGraph, type FileContent, type GraphFile, type GraphToWrite, type NodeAttribute, type ReadOptions,
} from "./graph-file.js";
export * from "./graph-answers.js";
export type { EdgeList, Graph } from "./graph.js";
export type { Kernel, KernelInput, KernelOptions } from "./kernel.js";
export type { CalibrationOptions, Layout, LayoutCalibration, LayoutOptions, LayoutState, SettleOptions } from "./layout.js";
export type * from "./options.js";
export type { Bindings, IndirectWorkgroups, RawKernel, RawKernelOptions } from "./raw-kernel.js";
export {
  compare, readResult, type CheckOptions, type CheckResult, type CompareOptions, type Comparison, type Measurement, type Params, type Result, type RunOptions,
} from "./result.js";
