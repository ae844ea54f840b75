// Draws a graph straight from the buffers of its layout.
//
// Nodes and edges are marked in per-pixel layers by compute shaders, and one render pass turns the
// layers into colours. A million discs smaller than a pixel are the worst case for triangles, and a
// data-centre GPU has hardly any hardware for them. The layers also tell which node is under the
// pointer, and let a picture that stands still gain more edges in each frame.
import type { Device } from "../../../core/device";
import { bufferUsage, mapMode } from "../../../core/flags";
import { FrameClock, timesBytes, timesIn, type FrameTimes } from "./clock";
import { allSlices, bytesOf, findingsBytes, findingsIn, frameBytes, type Findings, type Frame, type Point } from "./frame";
import shared from "./frame.wgsl";
import { Labels, maxLabels } from "./labels";
import marks from "./marks.wgsl";
import { Screen, type Route } from "./screen";
import shade from "./shade.wgsl";

/** The core's buffers. A graph with no edges has no `rows` or `columns`. */
export type GraphBuffers = Record<"bodies" | "pinned" | "styles" | "order", GPUBufferBinding> & Partial<Record<"rows" | "columns", GPUBufferBinding>>;

/** In the order of their numbers in the shaders. */
const bindings = ["frame", "bodies", "styles", "order", "layers", "findings", "rows", "columns", "labels", "boxes", "pinned", "texts"] as const;

/** What each pipeline binds. */
const uses = {
  mark_nodes: ["frame", "bodies", "styles", "layers", "findings"],
  mark_edges: ["frame", "bodies", "layers", "findings", "rows", "columns"],
  mark_neighbours: ["frame", "bodies", "styles", "layers", "findings", "columns"],
  pick: ["frame", "bodies", "styles", "order", "layers", "findings"],
  place_labels: ["frame", "bodies", "styles", "labels", "boxes"],
  shade: ["frame", "bodies", "styles", "order", "layers", "findings", "pinned"],
  letter: ["frame", "labels", "boxes", "texts"],
} satisfies Record<string, (typeof bindings)[number][]>;

type Rendering = "shade" | "letter";
type Computation = Exclude<keyof typeof uses, Rendering>;
type Pipelines = Record<Computation, GPUComputePipeline> & Record<Rendering, GPURenderPipeline>;

const layerCount = 5;
const threads = 64;
const { storage, uniform, copySource, copyTarget, mapRead } = bufferUsage;

/** With this many pixels, the layers fit the smallest binding that WebGPU allows. */
export const maxPixels = 5_000_000;

async function compile(gpu: GPUDevice, format: GPUTextureFormat): Promise<Pipelines> {
  const marking = gpu.createShaderModule({ code: shared + marks });
  const shading = gpu.createShaderModule({ code: shared + shade });
  const over: GPUBlendComponent = { operation: "add", srcFactor: "one", dstFactor: "one-minus-src-alpha" };
  const corners: Partial<Record<string, string>> = { shade: "sheet", letter: "label_corner" };
  const pipelineFor = (entryPoint: string): Promise<GPUPipelineBase> => (corners[entryPoint] === undefined
    ? gpu.createComputePipelineAsync({ layout: "auto", compute: { module: marking, entryPoint } })
    : gpu.createRenderPipelineAsync({
      layout: "auto",
      primitive: { topology: "triangle-strip" },
      vertex: { module: shading, entryPoint: corners[entryPoint] },
      fragment: { module: shading, entryPoint, targets: [{ format, blend: entryPoint === "letter" ? { color: over, alpha: over } : undefined }] },
    }));
  return Object.fromEntries(await Promise.all(Object.keys(uses).map(async (name) => [name, await pipelineFor(name)]))) as Pipelines;
}

export class Painter {
  labels: Labels;
  readonly screen: Screen;
  private readonly device: Device;
  private readonly clock: FrameClock | undefined;
  private readonly pipelines: Pipelines;
  private readonly own: Record<"frame" | "layers" | "findings" | "boxes" | "download", GPUBuffer>;
  private readonly groups = new Map<string, GPUBindGroup>();
  private graph: GraphBuffers | undefined;
  private ratio = 1;

  private constructor(device: Device, screen: Screen, pipelines: Pipelines) {
    this.device = device;
    this.screen = screen;
    this.clock = device.gpu.features.has("timestamp-query") ? new FrameClock(device.gpu) : undefined;
    this.pipelines = pipelines;
    const buffer = (size: number, usage: number): GPUBuffer => device.gpu.createBuffer({ size, usage });
    this.own = {
      frame: buffer(frameBytes, uniform | copyTarget),
      layers: buffer(4, storage),
      findings: buffer(findingsBytes, storage | copySource | copyTarget),
      boxes: buffer(16 * maxLabels, storage),
      download: buffer(findingsBytes + timesBytes, mapRead | copyTarget),
    };
    this.labels = new Labels(device.gpu, this.ratio);
  }

  static async open(device: Device, canvas: OffscreenCanvas): Promise<Painter> {
    const screen = new Screen(device.gpu, canvas);
    return new Painter(device, screen, await compile(device.gpu, screen.format));
  }

  /** Comes before the layout's work for a frame. */
  startClock(): void {
    this.device.guarded((gpu) => this.clock?.start(gpu));
  }

  /** Draws `frame`, and waits for the device. Unless `afresh` is set, its edges are added to the last frame's. */
  async paint(graph: GraphBuffers, frame: Frame, afresh: boolean, route: Route): Promise<{ findings: Findings; times: FrameTimes }> {
    const { download } = this.own;
    await this.device.waitFor((gpu) => {
      if (graph !== this.graph) this.groups.clear();
      this.graph = graph;
      gpu.queue.writeBuffer(this.own.frame, 0, bytesOf(frame));
      const encoder = gpu.createCommandEncoder();
      this.mark(encoder, frame, afresh);
      // The worker reports a rejection that nothing handles.
      void this.screen.present(route, encoder, (target) => {
        this.render(encoder, frame, target);
        encoder.copyBufferToBuffer(this.own.findings, 0, download, 0, findingsBytes);
        this.clock?.copyTo(encoder, download, findingsBytes);
      });
      return download.mapAsync(mapMode.read);
    });
    const bytes = download.getMappedRange();
    const painted = { findings: findingsIn(bytes.slice(0, findingsBytes)), times: timesIn(bytes.slice(findingsBytes)) };
    download.unmap();
    return painted;
  }

  /** Sets the canvas's size in its own pixels, of which `ratio` make a CSS pixel. */
  resize([width, height]: Point, ratio: number): void {
    this.device.guarded((gpu) => {
      this.screen.resize([width, height]);
      this.own.layers.destroy();
      this.own.layers = gpu.createBuffer({ size: 4 * layerCount * width * height, usage: storage | copyTarget });
      this.groups.clear();
      if (ratio === this.ratio) return;
      this.ratio = ratio;
      this.labels.destroy();
      this.labels = new Labels(gpu, ratio);
    });
  }

  private groupFor(name: keyof typeof uses): GPUBindGroup {
    const group = this.groups.get(name) ?? this.device.gpu.createBindGroup({
      layout: this.pipelines[name].getBindGroupLayout(0),
      entries: uses[name].map((used) => {
        const bound = { ...this.graph, ...this.own, labels: this.labels.list, texts: this.labels.texture.createView() }[used];
        return { binding: bindings.indexOf(used), resource: (bound instanceof GPUBuffer ? { buffer: bound } : bound) as GPUBindingResource };
      }),
    });
    this.groups.set(name, group);
    return group;
  }

  private mark(encoder: GPUCommandEncoder, frame: Frame, afresh: boolean): void {
    if (afresh) for (const buffer of [this.own.layers, this.own.findings]) encoder.clearBuffer(buffer);
    const pass = encoder.beginComputePass({ timestampWrites: this.clock?.firstPass });
    const run = (name: Computation, count: number): void => {
      if (count === 0) return;
      const groups = Math.ceil(count / threads);
      const rows = Math.ceil(groups / 0xffff);
      pass.setPipeline(this.pipelines[name]);
      pass.setBindGroup(0, this.groupFor(name));
      pass.dispatchWorkgroups(Math.ceil(groups / rows), rows);
    };
    if (afresh) {
      run("mark_nodes", frame.nodes);
      run("mark_neighbours", frame.neighbours);
    }
    run("mark_edges", Math.ceil(frame.arcs / allSlices) * frame.slices);
    run("pick", 1);
    run("place_labels", frame.labels);
    pass.end();
  }

  private render(encoder: GPUCommandEncoder, frame: Frame, target: GPUTexture): void {
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view: target.createView(), loadOp: "clear", storeOp: "store" }], timestampWrites: this.clock?.lastPass });
    for (const [name, corners, copies] of [["shade", 3, 1], ["letter", 4, frame.labels]] as const) {
      if (copies === 0) continue;
      pass.setPipeline(this.pipelines[name]);
      pass.setBindGroup(0, this.groupFor(name));
      pass.draw(corners, copies);
    }
    pass.end();
  }
}
