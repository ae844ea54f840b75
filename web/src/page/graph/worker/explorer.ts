// An open graph, and all that the page can ask of it.
import { messageOf } from "../../../core/error";
import { none, type Findings, type Point } from "../drawing/frame";
import { Painter } from "../drawing/painter";
import type { Look, Opening, SaveFormat, Surface } from "../protocol";
import { GraphCore, send, show } from "./graph-core";
import { Pace } from "./pace";
import { Stage, type Pointer } from "./stage";

/** A node with a smaller radius is not dragged, or a dense picture would have nowhere to pan it by. */
const minDraggedRadius = 2.5;

/** A press of a button or a finger. What is under it is known only after the next frame. */
interface Press {
  start: Pointer;
  place: Point;
  /** From the pointer to the node that it holds. */
  offset?: Point;
  /** Set once a frame has looked. */
  target?: { node?: number };
  /** Set if the press ended before that. */
  end?: () => void;
}

export class Explorer {
  private readonly core: GraphCore;
  private readonly stage: Stage;
  private readonly pinned = new Set<number>();
  private press: Press | undefined;
  private look: Look = { colour: "none", size: "none" };
  private works = Promise.resolve();

  private constructor(core: GraphCore, stage: Stage) {
    this.core = core;
    this.stage = stage;
    stage.onPick = this.picked.bind(this);
  }

  static async open({ compiled, canvas, source, adapter, layout }: Opening): Promise<Explorer> {
    const core = await GraphCore.start(compiled);
    const opened = await core.open(source, adapter);
    void core.device.gpu.lost.then(({ message, reason }) => { show({ failure: `the device was lost: ${message || reason}` }); });
    const painter = Painter.open(core.device, canvas);
    const [{ buffers, arcs }] = await Promise.all([core.startLayout(layout), painter]);
    const explorer = new Explorer(core, new Stage(core, await painter, opened.nodes));
    await explorer.applyLook(explorer.look);
    explorer.stage.graph = { buffers, arcs, pace: new Pace(arcs) };
    explorer.stage.setLayout("running");
    show({ opened, work: undefined });
    return explorer;
  }

  /** With no surface, the view is off the screen and the device is left alone. */
  setSurface(surface: Surface | undefined): void {
    this.stage.surface = surface;
    this.stage.redraw();
  }

  run(running: boolean): void {
    if (running) this.core.wakeLayout();
    this.stage.setLayout(running ? "running" : "paused");
    this.stage.redraw();
  }

  restart(method: string): void {
    this.work(async () => {
      const { stage } = this;
      stage.graph = undefined;
      const { buffers, arcs } = await this.core.startLayout(method).catch((thrown: unknown) => {
        show({ failure: messageOf(thrown) });
        throw thrown;
      });
      stage.graph = { buffers, arcs, pace: new Pace(arcs) };
      this.pinned.clear();
      show({ pinned: [] });
      stage.camera.forget();
      this.run(true);
    });
  }

  style(look: Look): void {
    this.work(() => this.applyLook(look).catch((thrown: unknown) => {
      show({ keptLook: this.look });
      throw thrown;
    }));
  }

  save(format: SaveFormat): void {
    this.work(async () => { send({ saved: { format, content: await this.core.save(format, this.stage.surface?.labels ?? true) } }); });
  }

  stop(): void {
    this.core.stopping = true;
  }

  find(text: string): void {
    show({ found: { text, ...this.core.find(text) } });
  }

  async selectFound(text: string): Promise<void> {
    const [best] = this.core.find(text).listed;
    if (best) await this.select(best.node, true);
  }

  /** Lights a node and its neighbours, or with no node, all. `follow` brings it to the middle. */
  async select(node: number | undefined, follow = false): Promise<void> {
    const { stage } = this;
    if (node === undefined) {
      stage.selection = undefined;
      show({ selected: undefined });
    } else {
      const { first, arcs, neighbours, listed } = await this.core.neighbours(node);
      stage.selection = { node, first, arcs };
      show({ selected: { ...this.core.describe(node), neighbours, listed } });
    }
    if (follow || stage.camera.follows === "selected") stage.camera.follow(follow ? "selected" : undefined);
    this.pickOut(undefined);
  }

  /** Lights the nodes of one entry of the legend, or with no entry, all. */
  pickOut(group: number | undefined): void {
    if (group !== undefined) this.stage.selection = undefined;
    this.stage.group = group ?? none;
    show(group === undefined ? { group } : { group, selected: undefined });
    this.stage.redraw();
  }

  pin(node: number, position?: Point): void {
    this.core.pin(node, position);
    if (!this.pinned.has(node)) show({ pinned: [...this.pinned.add(node)] });
    this.disturbed();
  }

  unpin(nodes: number[]): void {
    for (const node of nodes) if (this.pinned.delete(node)) this.core.unpin(node);
    show({ pinned: [...this.pinned] });
    this.disturbed();
  }

  fit(): void {
    this.stage.camera.follow("layout");
    this.stage.moved();
  }

  pan(by: Point): void {
    this.stage.camera.pan(by);
    this.stage.moved();
  }

  zoom(factor: number, about?: Point): void {
    this.stage.camera.ease(factor, about);
    this.stage.moved();
  }

  /** Two fingers have moved by `by`, and spread by `factor`. */
  pinch(by: Point, factor: number, about: Point): void {
    this.press = this.stage.pointer = undefined;
    this.pan(by);
    this.stage.camera.stretch(factor, about);
  }

  hover(pointer: Pointer | undefined): void {
    if (this.press) return;
    this.stage.pointer = pointer;
    this.stage.redraw("overlay");
  }

  grab(pointer: Pointer): void {
    this.press = undefined;
    this.stage.camera.glide([0, 0]);
    this.hover(pointer);
    this.press = { start: pointer, place: pointer.place };
  }

  drag(to: Point): void {
    const { press, stage } = this;
    if (!press) return;
    const from = press.place;
    press.place = to;
    if (!press.target) return;
    stage.pointer = undefined;
    if (press.offset && press.target.node !== undefined) {
      stage.camera.follow(undefined);
      const [x, y] = stage.camera.positionAt(to);
      this.pin(press.target.node, [x + press.offset[0], y + press.offset[1]]);
    } else {
      this.pan([to[0] - from[0], to[1] - from[1]]);
    }
  }

  /** A press that was never dragged is a click. `velocity` is the pointer's, in pixels for each millisecond. */
  release(velocity: Point): void {
    const { press } = this;
    if (!press) return;
    press.end = () => {
      this.press = this.stage.pointer = undefined;
      if (press.place === press.start.place) void this.select(press.target?.node);
      else if (!press.offset) this.stage.camera.glide(velocity);
      this.stage.redraw("overlay");
    };
    if (press.target) press.end();
  }

  private picked(picked: Findings["picked"], pointer: Pointer | undefined): void {
    const { press, stage } = this;
    const node = stage.pointer ? picked?.node ?? none : none;
    if (node !== stage.hovered) {
      stage.hovered = node;
      show({ hovered: node !== none && pointer ? { ...this.core.describe(node), place: pointer.place } : undefined });
      stage.redraw("overlay");
    }
    if (!press || press.target || pointer !== press.start) return;
    press.target = { node: picked?.node };
    const [x, y] = stage.camera.positionAt(pointer.place);
    if (picked && picked.radius >= minDraggedRadius) press.offset = [picked.position[0] - x, picked.position[1] - y];
    const reached = press.place;
    press.place = pointer.place;
    if (reached !== pointer.place) this.drag(reached);
    press.end?.();
  }

  private disturbed(): void {
    this.run(this.stage.layout !== "paused");
  }

  private async applyLook(look: Look): Promise<void> {
    show({ styled: { ...look, ...await this.core.style(look) } });
    this.look = look;
    const selected = this.stage.selection;
    if (selected) await this.select(selected.node);
    else this.pickOut(undefined);
  }

  /** Queues long work, which Stop can end. */
  private work(task: () => Promise<void>): void {
    this.works = this.works.then(async () => {
      this.core.stopping = false;
      await task().catch((thrown: unknown) => {
        if (!this.core.stopping) send({ refusal: messageOf(thrown) });
      });
      show({ work: undefined });
    });
  }
}
