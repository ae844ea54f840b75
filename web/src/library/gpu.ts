import { describe, type AdapterInfo, type Backend } from "../core/adapter.js";
import { Device } from "../core/device.js";
import { asError } from "../core/error.js";
import { matrixUnitsOfOwn } from "../core/matrices.js";
import { DeviceArray, typeCalled, type AnyArray, type ArrayFacts, type ArrayType, type Elements, type Storable } from "./array.js";
import { Batch, SparseMatrix, Target, type Csr } from "./computations.js";
import { productOf, QuantizedMatrix, type MatmulOptions, type MatmulShape, type MatvecShape, type Quantization } from "./dense.js";
import { Graph, type EdgeList, type GraphFacts } from "./graph.js";
import { Kernel, type KernelOptions } from "./kernel.js";
import type { CalibrationOptions, LayoutCalibration } from "./layout.js";
import { RawKernel, type RawKernelOptions } from "./raw-kernel.js";
import type { CheckOptions, Result, RunOptions } from "./result.js";
import { runtime } from "./runtime.js";
import { Session } from "./session.js";

/** Which adapter to open. The default is the best one. */
export interface AdapterChoice {
  /** An index of `listAdapters()`, or a part of one adapter's name. */
  indexOrName?: string;
  backend?: Backend;
  /** Refuse a software adapter. */
  requireGpu?: boolean;
  /** Open it with WebGPU's default limits and no optional features, like the least capable device. */
  defaultLimits?: boolean;
}

export interface OpenOptions {
  /** Your own device, which gpuassay never destroys. `adapter` is then ignored. */
  device?: GPUDevice;
  adapter?: AdapterChoice;
}

export interface SelfCheck {
  ok: boolean;
  /** The verdict as a sentence, with the first wrong word if there was one. */
  description: string;
}

/** An open device. Calls that overlap are queued, and take effect in the order in which they were made. */
export class Gpu extends Target {
  /** The adapter, with the features and limits that the device has. */
  readonly adapter: AdapterInfo;
  readonly device: GPUDevice;

  /** @internal */
  constructor(session: Session) {
    super(session);
    this.adapter = session.device.info;
    this.device = session.device.gpu;
  }

  /** Runs the self-check unless it has run already. On a device that fails it, computations throw `device_incorrect`. */
  selfCheck(): Promise<SelfCheck> {
    return this.session.call("selfCheck");
  }

  /** A new array of zeros. */
  allocate<T extends AnyArray>(type: ArrayType<T>, length: number): DeviceArray<T> {
    return this.newArray("allocate", { type: typeCalled(type.name).name, length });
  }

  /** A new array that holds a copy of `values`. */
  upload(values: Uint32Array): DeviceArray<Uint32Array>;
  upload(values: Int32Array): DeviceArray<Int32Array>;
  upload(values: Float32Array): DeviceArray<Float32Array>;
  upload(values: Int8Array): DeviceArray<Int8Array>;
  upload<T extends AnyArray>(values: T): DeviceArray<T>;
  upload(values: AnyArray): DeviceArray<AnyArray> {
    typeCalled(ArrayBuffer.isView(values) && values[Symbol.toStringTag]);
    return this.newArray("upload", { values });
  }

  /**
   * Views your own buffer as an array, by default from `byteOffset` to its end. It needs the STORAGE
   * usage, COPY_SRC to be downloaded, and COPY_DST for `write`. gpuassay never destroys it.
   */
  wrap<T extends AnyArray>(buffer: GPUBuffer, type: ArrayType<T>, options: { byteOffset?: number; length?: number } = {}): DeviceArray<T> {
    const { name, BYTES_PER_ELEMENT } = typeCalled(type.name);
    const { byteOffset = 0, length = Math.floor((buffer.size - byteOffset) / BYTES_PER_ELEMENT) } = options;
    return this.session.core.backend.handles.lend(buffer, (handle) => this.newArray("wrap", { buffer: handle, type: name, byteOffset, length }));
  }

  /** Copies `values` into `array`, which must be as long, after the calls so far. Leave `values` unchanged until the promise settles. */
  write<T extends AnyArray>(array: DeviceArray<T>, values: NoInfer<T>): Promise<void> {
    return this.session.call("write", { array, values });
  }

  /** Waits for the work that was submitted, and copies `array` to the host. */
  async download<T extends AnyArray>(array: DeviceArray<T>): Promise<T> {
    const into = array instanceof DeviceArray ? new array.type(array.length) : undefined;
    await this.session.call("download", { array, into });
    return into as T;
  }

  /** The same, into your own typed array, which must be as long as `array`. */
  downloadInto<T extends AnyArray>(array: DeviceArray<T>, into: NoInfer<T>): Promise<void> {
    return this.session.call("download", { array, into });
  }

  /** Waits for the work that was submitted. */
  wait(): Promise<void> {
    return this.session.call("wait");
  }

  batch(): Batch {
    return new Batch(this.session, false);
  }

  /** Runs the self-check and compiles the kernels that `calls` records, without running those calls. Its arrays may be small, but not empty. */
  async prepare(calls: (batch: Batch) => Promise<unknown>): Promise<void> {
    await this.selfCheck();
    const batch = new Batch(this.session, true);
    try {
      await calls(batch);
    } finally {
      batch.destroy();
    }
  }

  kernel<T extends Elements = Float32Array>(options: KernelOptions<T>): Kernel<T> {
    return new Kernel(this, options);
  }

  rawKernel(options: RawKernelOptions): RawKernel {
    return new RawKernel(options);
  }

  /** Times this very product with every tile, and returns the name of the fastest, for `matmul`'s option `tile`. No array is changed. */
  async tuneMatmul<T extends Float32Array | Float16Array | Int8Array>(a: DeviceArray<T>, b: DeviceArray<T>, shape: MatmulShape, options?: MatmulOptions<Storable>): Promise<string> {
    return this.session.call("tuneMatmul", productOf(a, b, shape, options));
  }

  /** Uploads GGUF blocks, which hold the matrix row by row. The columns must be a multiple of 32. */
  async quantizedMatrix(blocks: Uint8Array, format: Quantization, shape: MatvecShape): Promise<QuantizedMatrix> {
    const sides = { ...shape };
    return new QuantizedMatrix(this.session, await this.session.call("quantizedMatrix", { blocks, format, shape: sides }), sides);
  }

  /** Checks `csr`, and plans how to multiply by it. */
  async sparseMatrix(csr: Csr): Promise<SparseMatrix> {
    return new SparseMatrix(this.session, await this.session.call("sparseMatrix", { ...csr }));
  }

  /** Uploads a graph, which then serves every algorithm. */
  async graph(edges: EdgeList): Promise<Graph> {
    return new Graph(this.session, await this.session.call<GraphFacts>("graph", { ...edges }));
  }

  /** Finds the size of graph at which a layout should switch from exact to grid repulsion. */
  calibrateLayout(options?: CalibrationOptions): Promise<LayoutCalibration> {
    return this.session.call("calibrateLayout", { ...options }, options?.onProgress);
  }

  /** The size of the scratch memory that computations share. It grows to the largest need so far. */
  scratchBytes(): Promise<number> {
    return this.session.call("scratchBytes");
  }

  releaseScratch(): Promise<void> {
    return this.session.call("releaseScratch");
  }

  /** Measures the device, which should do nothing else meanwhile. A failure of the device is in the result, and is not thrown. */
  async run(options: RunOptions = {}): Promise<Result> {
    return this.session.inTurn(async () => (await import("./assay.js")).onDevice("run", this.session.device, options, options.onRow));
  }

  /** Finds out whether the device computes correctly. */
  async check(options: CheckOptions = {}): Promise<Result> {
    return this.session.inTurn(async () => (await import("./assay.js")).onDevice("check", this.session.device, options, options.onCheck));
  }

  /** Frees all that gpuassay holds, after the calls so far. A device that it opened itself is destroyed. */
  close(): Promise<void> {
    return this.session.close();
  }

  private newArray<T extends AnyArray>(method: string, argument: object): DeviceArray<T> {
    return new DeviceArray(this.session, this.session.now(method, argument) as ArrayFacts);
  }
}

export async function open({ device, adapter }: OpenOptions = {}): Promise<Gpu> {
  try {
    const session = await Session.start();
    const own = device && session.core.backend.handles.add(new Device(device, describe(device, 0), await matrixUnitsOfOwn(device, runtime.findAdapters), runtime.needsNudging));
    await session.call("open", { ...adapter, device: own });
    return new Gpu(session);
  } catch (thrown) {
    throw asError(thrown, "invalid_argument");
  }
}

/** The adapters that `open` can choose from. Empty if there is no WebGPU. */
export async function listAdapters(): Promise<AdapterInfo[]> {
  return (await runtime.findAdapters()).map(({ info }) => info);
}
