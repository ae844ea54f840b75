// A GPUDevice, with its errors. WebGPU reports them late, so they are thrown by the next wait.
import type { AdapterInfo } from "./adapter.js";
import { GpuassayError, messageOf } from "./error.js";
import type { MatrixUnits } from "./matrices.js";

export class Device {
  readonly gpu: GPUDevice;
  readonly info: AdapterInfo;
  readonly matrixUnits: MatrixUnits;
  private readonly needsNudging: boolean;
  private loss: string | undefined;
  private failure: GpuassayError | undefined;
  private scopesAreOpen = false;
  private readonly unanswered = new Set<Promise<unknown>>();

  constructor(gpu: GPUDevice, info: AdapterInfo, matrixUnits: MatrixUnits, needsNudging: boolean) {
    this.gpu = gpu;
    this.info = info;
    this.matrixUnits = matrixUnits;
    this.needsNudging = needsNudging;
    void gpu.lost.then(({ message, reason }) => (this.loss = message || reason));
  }

  /** Makes calls whose errors are ours to report. One pair of scopes serves all calls in a row. */
  guarded<T>(calls: (gpu: GPUDevice) => T): T {
    this.throwIfLost();
    if (!this.scopesAreOpen) {
      this.gpu.pushErrorScope("validation");
      this.gpu.pushErrorScope("out-of-memory");
      this.scopesAreOpen = true;
    }
    return calls(this.gpu);
  }

  /** Must be called before an application's code runs, or its errors would be taken for ours. */
  closeScopes(): void {
    if (!this.scopesAreOpen) return;
    this.scopesAreOpen = false;
    // A lack of memory comes first, because it causes validation errors too.
    const answer = Promise.all([this.gpu.popErrorScope(), this.gpu.popErrorScope()]).then(
      ([memory, validation]) => {
        const error = memory ?? validation;
        if (error) this.failure ??= new GpuassayError(memory ? "out_of_memory" : "invalid_argument", error.message.trim());
      },
      (thrown: unknown) => (this.loss ??= messageOf(thrown)),
    ).finally(() => this.unanswered.delete(answer));
    this.unanswered.add(answer);
  }

  /** Waits for what `start` returns, and throws the first error of any call so far. */
  async waitFor(start: (gpu: GPUDevice) => Promise<unknown>): Promise<void> {
    const work = this.guarded(start);
    this.closeScopes();
    const nudging = this.needsNudging ? setInterval(() => { this.gpu.queue.submit([]); }, 1) : undefined;
    const [outcome] = await Promise.allSettled([work, ...this.unanswered]);
    clearInterval(nudging);
    this.throwIfFailed();
    if (outcome.status === "rejected") throw new GpuassayError("device_lost", `the device was lost: ${messageOf(outcome.reason)}`);
  }

  /** Throws, once, the first error that has been reported. */
  throwIfFailed(): void {
    this.throwIfLost();
    const { failure } = this;
    this.failure = undefined;
    if (failure) throw failure;
  }

  throwIfLost(): void {
    if (this.loss !== undefined) throw new GpuassayError("device_lost", `the device was lost: ${this.loss}`);
  }
}
