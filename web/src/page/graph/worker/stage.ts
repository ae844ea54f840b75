// The loop of frames: it advances the layout and the camera, and draws. It sleeps while nothing changes.
import { messageOf } from "../../../core/error";
import { allSlices, none, type Findings, type Frame, type Point } from "../drawing/frame";
import { maxLabels } from "../drawing/labels";
import { maxPixels, type GraphBuffers, type Painter } from "../drawing/painter";
import type { Shown, Surface, Tally } from "../protocol";
import { Camera } from "./camera";
import { show, type GraphCore } from "./graph-core";
import type { Pace } from "./pace";
import { Router } from "./router";

/** How often the labels are chosen again, and the page is told the pace. */
const reviewMilliseconds = 500;
/** A layout that takes longer than this in a frame waits while the visitor moves the view. */
const sluggishMilliseconds = 30;

export interface Pointer {
  place: Point;
  /** How far from a node still counts as on it. */
  reach: number;
}

export class Stage {
  readonly camera = new Camera();
  /** Missing while a layout is being made. */
  graph: { buffers: GraphBuffers; arcs: number; pace: Pace } | undefined;
  layout: Shown["layout"];
  pointer: Pointer | undefined;
  hovered = none;
  selection: { node: number; first: number; arcs: number } | undefined;
  group = none;
  /** Gets what each frame found at `pointer`, with the radius in CSS pixels. */
  onPick: (picked: Findings["picked"], pointer: Pointer | undefined) => void = () => undefined;
  /** Missing while the view is not on the screen. */
  surface: Surface | undefined;
  private readonly core: GraphCore;
  private readonly painter: Painter;
  private readonly nodes: number;
  private readonly router = new Router();
  private canvas = { size: [0, 0] as Point, ratio: 1 };
  /** What the next frame owes: nothing, only the rings and labels, or a whole new picture. */
  private owed: "nothing" | "overlay" | "picture" = "picture";
  private slicesDrawn = 0;
  private isLooping = false;
  private movedAt = 0;
  /** When the last frame ended, unless the loop has slept or long work has run since. */
  private lastEnded: number | undefined;
  private readonly tally: Tally = { milliseconds: 0, frames: 0, iterations: 0, edgeShares: 0, hostFrames: 0 };
  private reviewed = { ...this.tally };

  constructor(core: GraphCore, painter: Painter, nodes: number) {
    this.core = core;
    this.painter = painter;
    this.nodes = nodes;
  }

  setLayout(layout: Shown["layout"]): void {
    if (layout !== this.layout) show({ layout });
    this.layout = layout;
  }

  /** Asks for a frame. */
  redraw(what: "overlay" | "picture" = "picture"): void {
    if (this.owed !== "picture") this.owed = what;
    if (this.isLooping) return;
    this.isLooping = true;
    this.loop().catch((thrown: unknown) => { show({ failure: messageOf(thrown) }); });
  }

  /** Asks for a frame, because the visitor has moved the camera. */
  moved(): void {
    this.movedAt = performance.now();
    this.redraw();
  }

  private get isDrawn(): boolean {
    return this.owed === "nothing" && this.slicesDrawn >= allSlices;
  }

  private get isBusy(): boolean {
    return !this.isDrawn || this.layout === "running";
  }

  private async loop(): Promise<void> {
    const nextTick = (): Promise<number> => new Promise(requestAnimationFrame);
    let tick = nextTick();
    let before = performance.now() - 16;
    this.reviewed = { ...this.tally, milliseconds: performance.now() };
    while (this.isBusy) {
      await tick;
      if (!this.surface || !this.graph) break;
      // Asking now lets a frame that runs a little late be followed at once.
      tick = nextTick();
      const now = performance.now();
      // The layout waits for long work, and the same picture again would only slow that work.
      if (!this.isDrawn || this.core.pending === 0) await this.frame(now - before);
      if (this.core.pending > 0) this.lastEnded = undefined;
      before = now;
    }
    this.lastEnded = undefined;
    this.isLooping = false;
  }

  private async frame(elapsed: number): Promise<void> {
    const began = performance.now();
    this.painter.startClock();
    const iterations = await this.stepLayout();
    const { graph, surface, pointer, selection, camera } = this;
    if (!graph || !surface) return;
    this.fitCanvas(surface);
    const cameraMoved = camera.advance(elapsed);
    const afresh = cameraMoved || this.owed === "picture";
    this.owed = cameraMoved ? "overlay" : "nothing";
    if (afresh) this.slicesDrawn = 0;
    // The first frame only finds out where the layout is.
    const slices = camera.hasSeenLayout ? Math.min(Math.ceil(allSlices * graph.pace.edgeShare), allSlices - this.slicesDrawn) : 0;
    const { route } = this.router;
    const { findings, times } = await this.painter.paint(graph.buffers, this.described(surface, graph.arcs, slices), afresh, route);
    const ended = performance.now();

    // Long work shares the device, and would pass for slow drawing.
    if (this.core.pending === 0) {
      // A time that the device cannot tell is taken to be an even share of the frame.
      const even = (ended - began) / (iterations === undefined ? 1 : 2);
      if (afresh && slices > 0) graph.pace.learn(iterations === undefined ? undefined : times.layout ?? even, times.drawing ?? even);
      if (this.lastEnded !== undefined && this.painter.screen.hasHostRoute) this.router.learn(ended - this.lastEnded, (times.layout ?? 0) + (times.drawing ?? 0));
    }
    this.lastEnded = ended;
    this.slicesDrawn += slices;
    if (!camera.hasSeenLayout) this.redraw();
    camera.see(findings.bounds, selection && selection === this.selection ? findings.selectedPosition : undefined);
    if (afresh && camera.follows) this.redraw("overlay");
    this.onPick(findings.picked && { ...findings.picked, radius: findings.picked.radius / this.canvas.ratio }, pointer);

    this.tally.milliseconds = ended;
    this.tally.frames += 1;
    this.tally.iterations += iterations ?? 0;
    this.tally.edgeShares += slices / allSlices;
    this.tally.hostFrames += Number(route === "host");
    if (!this.isBusy || ended - this.reviewed.milliseconds > reviewMilliseconds) this.review(findings, surface);
  }

  /** Returns how many iterations it has submitted, or nothing if the layout stands still. */
  private async stepLayout(): Promise<number | undefined> {
    const pace = this.graph?.pace;
    if (!pace || this.layout !== "running" || this.core.pending > 0) return undefined;
    if (pace.layoutTime > sluggishMilliseconds && performance.now() - this.movedAt < 300) return undefined;
    const { iterations, state } = await this.core.step(pace.iterations);
    if (this.layout === "running") this.setLayout(state);
    this.owed = "picture";
    return iterations;
  }

  private fitCanvas({ size: [width, height], ratio: wanted }: Surface): void {
    const ratio = Math.min(wanted, Math.sqrt(maxPixels / (width * height)), 8192 / Math.max(width, height), 3);
    const size: Point = [Math.ceil(width * ratio), Math.ceil(height * ratio)];
    if (ratio === this.canvas.ratio && String(size) === String(this.canvas.size)) return;
    this.canvas = { size, ratio };
    this.camera.size = [width, height];
    this.painter.resize(size, ratio);
    this.owed = "picture";
  }

  /** The radius of a node of average score, in CSS pixels. Nodes grow more slowly than the layout as the view closes in. */
  private radius(): number {
    const fitting = Math.min(0.11 * Math.min(...this.camera.size) / Math.sqrt(this.nodes), 9);
    return Math.min(fitting * this.camera.zoom ** 0.6, Math.max(1.4 * fitting, 5));
  }

  private described({ dark, labels }: Surface, arcs: number, slices: number): Frame {
    const { camera, pointer, selection, canvas: { size, ratio } } = this;
    return {
      size, ratio, arcs, slices, nodes: this.nodes, firstSlice: this.slicesDrawn, dark: Number(dark),
      centre: camera.centre, scale: camera.scale * ratio, radius: this.radius() * ratio,
      pointer: pointer ? [pointer.place[0] * ratio, pointer.place[1] * ratio] : [-1, -1], reach: (pointer?.reach ?? 0) * ratio,
      hovered: this.hovered, group: this.group, selected: selection?.node ?? none, firstNeighbour: selection?.first ?? 0, neighbours: selection?.arcs ?? 0,
      labels: labels ? this.painter.labels.count : 0, labelHeight: this.painter.labels.height,
    };
  }

  private review(findings: Findings, { size: [width, height] }: Surface): void {
    const { tally, reviewed } = this;
    const framesPerSecond = this.layout === "running" ? (1000 * (tally.frames - reviewed.frames)) / (tally.milliseconds - reviewed.milliseconds) : undefined;
    show({ pace: { ...tally, framesPerSecond, edgeShare: this.slicesDrawn / allSlices, canvas: this.canvas.size } });
    this.reviewed = { ...tally };

    // Where nodes are small and many, labels would hide what there is to see.
    const room = (width * height) / (this.radius() > 4 || this.selection ? 6_000 : 40_000);
    const selected = this.selection ? [this.core.describe(this.selection.node)] : [];
    const others = this.core.atHeights(findings.prominent().slice(0, room)).filter(({ node }) => node !== this.selection?.node);
    if (this.painter.labels.show([...selected, ...others].slice(0, maxLabels))) this.redraw("overlay");
  }
}
