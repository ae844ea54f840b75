import { DeviceArray, typeCalled, type ArrayType, type Elements } from "./array.js";
import type { Target } from "./computations.js";
import type { Gpu } from "./gpu.js";
import type { LengthOption, Scalars } from "./options.js";

/** Here `length` is the number of cells to compute, in row-major order. */
export interface KernelOptions<T extends Elements = Float32Array> extends LengthOption {
  /** The names of the arrays that the kernel is called with. */
  inputs?: string[];
  /** The size of the output in each of its one to three dimensions. The output is row-major. */
  shape: number[];
  /** Each new value of a constant compiles the kernel again. For a number that changes, use `parameters`. */
  constants?: Record<string, number | boolean>;
  /** Numbers that the WGSL uses by name, with their first values. `with` changes them. */
  parameters?: Scalars;
  /** WGSL statements that return the value of one cell. The cell's indices are `i`, `j` and `k`. */
  body: string;
  /** WGSL functions that the body may call. */
  declarations?: string;
  /** The type of the output. The default is Float32Array. */
  type?: ArrayType<T>;
}

/** An array on the device, or a typed array, which is uploaded for the call. */
export type KernelInput = DeviceArray<Elements> | Elements;

/** Your own WGSL, run for every cell of the output. The first call compiles it. */
export class Kernel<T extends Elements = Float32Array> {
  private readonly gpu: Gpu;
  private readonly options: KernelOptions<T>;
  private readonly changes: Scalars;

  /** @internal */
  constructor(gpu: Gpu, options: KernelOptions<T>, changes: Scalars = {}) {
    this.gpu = gpu;
    this.options = options;
    this.changes = changes;
  }

  /** This kernel with new values for some of its parameters, which needs no new compile. Each keeps the type of its first value. */
  with(parameters: Scalars): Kernel<T> {
    return new Kernel(this.gpu, this.options, { ...this.changes, ...parameters });
  }

  /** Runs the kernel into a new array, which stays on the device. */
  run(...inputs: KernelInput[]): Promise<DeviceArray<T>> {
    return this.compute(this.gpu, undefined, inputs);
  }

  /** Runs the kernel into an existing array, which may be one of the inputs. `target` may be a Batch. */
  async into(target: Target, output: DeviceArray<T>, ...inputs: KernelInput[]): Promise<void> {
    await this.compute(target, output, inputs);
  }

  private async compute(target: Target, output: DeviceArray<T> | undefined, given: KernelInput[]): Promise<DeviceArray<T>> {
    const type = typeCalled((this.options.type ?? Float32Array).name).name;
    const inputs = given.map((input) => (input instanceof DeviceArray ? input : this.gpu.upload(input)));
    try {
      return await target.compute("kernel", { kernel: this.options, changes: this.changes, type, inputs, output });
    } finally {
      for (const input of inputs) if (!given.includes(input)) input.destroy();
    }
  }
}
