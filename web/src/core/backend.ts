// The JavaScript half of the back end. src/gpu/backend.hpp says what each method must do, and
// src/gpu/web/ is the C++ half.
import { capabilitiesOf, recommendedRequest } from "./adapter.js";
import { CompileQueue, type Compilation } from "./compile-queue.js";
import { Device } from "./device.js";
import { GpuassayError, messageOf } from "./error.js";
import { bufferUsage, mapMode } from "./flags.js";
import { Handles } from "./handles.js";
import { matrixUnitsOf } from "./matrices.js";
import type { HostMethods, Module, Place } from "./module.js";
import { compile, type CompileError, type Pipeline, type Source } from "./pipelines.js";
import type { FoundAdapter, Runtime } from "./runtime.js";
import { copyTexels, createSampler, createTexture, type Sampler, type SamplerRequest, type Texture, type TextureRequest } from "./textures.js";

type Range = [buffer: number, offset: number, size: number];
type Command =
  | [bindings: number, x: number, y: number, z: number, grid?: Range]
  | [from: Range, to: Range]
  | [rows: Range, texture: number, toTexture: boolean];

interface Bindings {
  pipeline: GPUComputePipeline;
  groups: GPUBindGroup[];
  buffers: GPUBuffer[];
}

const { mapRead, mapWrite, copySource, copyTarget, uniform, storage, indirect, queryResolve } = bufferUsage;
const usages = {
  storage: storage | copySource | copyTarget,
  indirect: storage | copySource | copyTarget | indirect,
  uniform: uniform | storage | indirect | copyTarget,
  upload: mapWrite | copySource,
  download: mapRead | copyTarget,
};

/**
 * A runtime keeps a copy of all that is written, and the buffer that it is written to, until the next
 * submit is done. So a submit is forced once this many bytes are held.
 */
const maxStagedBytes = 16 << 20;
/** What the smallest write counts as, for the objects that the runtime and the driver make for it. */
const minStagedBytes = 32 << 10;

export class Backend {
  readonly handles = new Handles();
  /** The device that the module opened or adopted last. */
  device: Device | undefined;
  private readonly module: Module;
  private readonly runtime: Runtime;
  private readonly compileQueue: CompileQueue;
  private adapters: FoundAdapter[] = [];
  /** What has been written since the last submit. */
  private stagedBytes = 0;
  /** The first handle that each buffer had, by which two views of one buffer are recognised. */
  private readonly identities = new WeakMap<GPUBuffer, number>();
  /** Buffers that an application's encoder uses. It may submit at any time, so only garbage collection frees them. */
  private readonly shared = new WeakSet<GPUBuffer>();
  private readonly stopwatches = new WeakMap<GPUDevice, { queries: GPUQuerySet; resolved: GPUBuffer }>();

  constructor(module: Module, runtime: Runtime) {
    this.module = module;
    this.runtime = runtime;
    this.compileQueue = new CompileQueue(runtime.maxPendingShaders);
  }

  methods(): HostMethods {
    const onDevice = <A>(method: (device: Device, request: A) => unknown) =>
      (request: A & { device: number }): unknown => method.call(this, this.handles.get(request.device), request);
    return {
      runtime: this.runtime.facts,
      listAdapters: async () => (this.adapters = await this.runtime.findAdapters()).map(({ info }) => info),
      openDevice: this.openDevice.bind(this),
      adoptDevice: (handle: number) => this.opened(this.handles.get(handle)),
      release: (handle: number) => { this.handles.release(handle); },
      createBuffer: onDevice(this.createBuffer),
      adoptBuffer: onDevice(this.adoptBuffer),
      write: onDevice(this.write),
      readMapped: onDevice(this.readMapped),
      writeMapped: onDevice(this.writeMapped),
      createTexture: onDevice(this.createTexture),
      createSampler: onDevice((device, request: SamplerRequest) => this.handles.add(device.guarded((gpu) => createSampler(gpu, request)))),
      startCompiling: onDevice(this.startCompiling),
      finishCompiling: onDevice(this.finishCompiling),
      bind: onDevice(this.bind),
      record: onDevice(this.record),
      recordInto: onDevice(this.recordInto),
      submit: onDevice((device, { recording }: { recording: number }) => { this.submit(device, [this.handles.get(recording)]); }),
      wait: onDevice((device) => device.waitFor((gpu) => gpu.queue.onSubmittedWorkDone())),
    };
  }

  private async openDevice({ index, defaultLimits }: { index: number; defaultLimits: boolean }): Promise<object> {
    const { adapter, info } = this.adapters[index] as FoundAdapter;
    const gpu = await adapter.requestDevice(defaultLimits ? {} : recommendedRequest(adapter)).catch((thrown: unknown) => {
      throw new GpuassayError("unsupported", `adapter ${String(index)}: ${info.name} cannot be opened for compute: ${messageOf(thrown)}`);
    });
    const device = new Device(gpu, { ...info, ...capabilitiesOf(gpu) }, matrixUnitsOf(gpu, adapter.info), this.runtime.needsNudging);
    return this.opened(device, () => {
      device.closeScopes();
      gpu.destroy();
    });
  }

  private opened(device: Device, onRelease?: () => void): object {
    this.device = device;
    const { limits } = device.gpu;
    return {
      handle: this.handles.add(device, onRelease),
      adapter: device.info,
      maxWorkgroupSize: [limits.maxComputeWorkgroupSizeX, limits.maxComputeWorkgroupSizeY, limits.maxComputeWorkgroupSizeZ],
      maxWorkgroupThreads: limits.maxComputeInvocationsPerWorkgroup,
      matrixUnits: device.matrixUnits,
      pollMilliseconds: this.runtime.pollMilliseconds,
    };
  }

  private buffer([handle]: Range): GPUBuffer {
    return this.handles.get(handle);
  }

  private createBuffer(device: Device, { size, usage }: { size: number; usage: keyof typeof usages }): number {
    const buffer = device.guarded((gpu) => gpu.createBuffer({ size, usage: usages[usage] }));
    const handle = this.handles.add(buffer, () => {
      if (!this.shared.has(buffer)) buffer.destroy();
    });
    this.identities.set(buffer, handle);
    return handle;
  }

  private adoptBuffer(_: Device, request: { buffer: number }): object {
    const buffer = this.handles.get<GPUBuffer>(request.buffer);
    if ((buffer.usage & storage) === 0) throw new GpuassayError("invalid_argument", "the buffer was created without the STORAGE usage");
    const handle = this.handles.add(buffer);
    if (!this.identities.has(buffer)) this.identities.set(buffer, handle);
    return { handle, size: buffer.size, identity: this.identities.get(buffer) };
  }

  private submit(device: Device, commands: GPUCommandBuffer[]): void {
    this.stagedBytes = 0;
    device.guarded((gpu) => { gpu.queue.submit(commands); });
  }

  private write(device: Device, { to, from }: { to: Range; from: Place }): void {
    const bytes = this.module.bytes(from);
    for (let done = 0; done < bytes.length; done += maxStagedBytes) {
      const piece = bytes.subarray(done, done + maxStagedBytes);
      if (this.stagedBytes + piece.length > maxStagedBytes) this.submit(device, []);
      this.stagedBytes += Math.max(piece.length, minStagedBytes);
      device.guarded((gpu) => { gpu.queue.writeBuffer(this.buffer(to), to[1] + done, piece); });
    }
  }

  private async withMapped(device: Device, range: Range, use: (mapped: Uint8Array) => void): Promise<void> {
    const buffer = this.buffer(range);
    // A mapping must start at a multiple of 8 bytes.
    const lead = range[1] % 8;
    const part = [range[1] - lead, range[2] + lead] as const;
    try {
      await device.waitFor(() => buffer.mapAsync(buffer.usage & mapWrite ? mapMode.write : mapMode.read, ...part));
      use(new Uint8Array(buffer.getMappedRange(...part), lead));
    } finally {
      if (buffer.mapState === "mapped") buffer.unmap();
    }
  }

  /**
   * Returns whether the buffer is one that the host writes. Such a buffer is not read: it may lie in
   * the device's memory, from which the host reads only megabytes a second.
   */
  private async readMapped(device: Device, { range, copy }: { range: Range; copy: Place }): Promise<boolean> {
    const isUpload = (this.buffer(range).usage & mapWrite) !== 0;
    if (!isUpload) await this.withMapped(device, range, (mapped) => { this.module.bytes(copy).set(mapped); });
    return isUpload;
  }

  private writeMapped(device: Device, { range, copy }: { range: Range; copy: Place }): Promise<void> {
    return this.withMapped(device, range, (mapped) => { mapped.set(this.module.bytes(copy)); });
  }

  private createTexture(device: Device, request: TextureRequest): number {
    const made = device.guarded((gpu) => createTexture(gpu, request));
    return this.handles.add(made, () => { made.texture.destroy(); });
  }

  private startCompiling(device: Device, source: Source & { wgsl: Place }): number {
    const code = this.module.text(source.wgsl);
    const compilation = this.compileQueue.add((blocking) => compile(device.gpu, code, source, blocking), source.slots !== undefined);
    return this.handles.add(compilation, compilation.cancel);
  }

  private async finishCompiling(device: Device, { compilation }: { compilation: number }): Promise<number | CompileError> {
    const outcome = await this.handles.get<Compilation<Pipeline | CompileError>>(compilation).finish();
    device.throwIfLost();
    return "handle" in outcome ? this.handles.add(outcome) : outcome;
  }

  private bind(device: Device, request: { pipeline: number; bindings: [group: number, binding: number, resource: Range | number][] }): number {
    const { handle: pipeline, layouts } = this.handles.get<Pipeline>(request.pipeline);
    const entriesOf = (wanted: number): GPUBindGroupEntry[] =>
      request.bindings.filter(([group]) => group === wanted).map(([, binding, bound]) => ({
        binding,
        resource: typeof bound === "number" ? this.handles.get<Texture | Sampler>(bound).resource : { buffer: this.buffer(bound), offset: bound[1], size: bound[2] },
      }));
    const groups = device.guarded((gpu) => layouts.map((layout, group) => gpu.createBindGroup({ layout, entries: entriesOf(group) })));
    const buffers = request.bindings.flatMap(([, , resource]) => (typeof resource === "number" ? [] : [this.buffer(resource)]));
    return this.handles.add({ pipeline, groups, buffers } satisfies Bindings);
  }

  private encode(encoder: GPUCommandEncoder, commands: Command[], passes: GPUComputePassDescriptor = {}): void {
    let pass: GPUComputePassEncoder | undefined;
    let bound: number | undefined;
    for (const command of commands) {
      if (command.length === 2 || command.length === 3) {
        pass?.end();
        pass = bound = undefined;
        const [range] = command;
        if (command.length === 2) encoder.copyBufferToBuffer(this.buffer(range), range[1], this.buffer(command[1]), command[1][1], range[2]);
        else copyTexels(encoder, { buffer: this.buffer(range), offset: range[1] }, this.handles.get(command[1]), command[2]);
        continue;
      }
      const [handle, x, y, z, grid] = command;
      pass ??= encoder.beginComputePass(passes);
      if (handle !== bound) {
        const { pipeline, groups } = this.handles.get<Bindings>(handle);
        pass.setPipeline(pipeline);
        for (const [index, group] of groups.entries()) pass.setBindGroup(index, group);
        bound = handle;
      }
      if (grid !== undefined) pass.dispatchWorkgroupsIndirect(this.buffer(grid), grid[1]);
      // Dawn prints a warning for a dispatch of nothing.
      else if (x * y * z > 0) pass.dispatchWorkgroups(x, y, z);
    }
    pass?.end();
  }

  private record(device: Device, { commands, timestamps }: { commands: Command[]; timestamps?: number }): number {
    return device.guarded((gpu) => {
      const encoder = gpu.createCommandEncoder();
      if (timestamps === undefined) {
        this.encode(encoder, commands);
      } else {
        const stopwatch = this.stopwatches.get(gpu) ?? {
          queries: gpu.createQuerySet({ type: "timestamp", count: 2 }),
          resolved: gpu.createBuffer({ size: 16, usage: queryResolve | copySource }),
        };
        this.stopwatches.set(gpu, stopwatch);
        this.encode(encoder, commands, { timestampWrites: { querySet: stopwatch.queries, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 } });
        encoder.resolveQuerySet(stopwatch.queries, 0, 2, stopwatch.resolved, 0);
        encoder.copyBufferToBuffer(stopwatch.resolved, 0, this.handles.get(timestamps), 0, 16);
      }
      return this.handles.add(encoder.finish());
    });
  }

  private recordInto(device: Device, { encoder, commands }: { encoder: number; commands: Command[] }): void {
    for (const command of commands) {
      const bound = typeof command[0] === "number" ? this.handles.get<Bindings>(command[0]).buffers : [];
      for (const buffer of bound) this.shared.add(buffer);
      for (const part of command) if (Array.isArray(part)) this.shared.add(this.buffer(part));
    }
    device.guarded(() => { this.encode(this.handles.get(encoder), commands); });
  }
}
