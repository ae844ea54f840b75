// Which part of the layout is in view. Places on the screen are in CSS pixels from the canvas's top left.
import type { Bounds, Point } from "../drawing/frame";

/** How long an eased move takes to cover 63% of its way, and a glide to lose as much of its speed. */
const [easeMilliseconds, glideMilliseconds] = [70, 220];
/** The least and the greatest zoom. At 1 the whole layout just fits. */
const [minZoom, maxZoom] = [0.2, 4000];
/** The buttons cover this much of the top. */
const toolbarHeight = 60;

const each = (value: (axis: 0 | 1) => number): Point => [value(0), value(1)];
/** The screen's y grows downward. */
const directions: Point = [1, -1];

export class Camera {
  size: Point = [1, 1];
  centre: Point = [0, 0];
  /** CSS pixels for each unit of the layout. */
  scale = 1;
  /** What the camera keeps in view as the layout moves, until the visitor takes over. */
  follows: "layout" | "selected" | undefined = "layout";
  private bounds: Bounds | undefined;
  private selected: Point | undefined;
  /** The logarithm of the zoom that is still to come, and the place that stays still meanwhile. */
  private zoomLeft = 0;
  private anchor: Point = [0, 0];
  private velocity: Point = [0, 0];

  get hasSeenLayout(): boolean {
    return this.bounds !== undefined;
  }

  get zoom(): number {
    return this.scale / this.fitted().scale;
  }

  positionAt(place: Point): Point {
    return each((axis) => this.centre[axis] + (directions[axis] * (place[axis] - this.size[axis] / 2)) / this.scale);
  }

  /** Takes note of where a frame found the layout and the selected node. */
  see(bounds: Bounds, selected: Point | undefined): void {
    const isFirst = !this.bounds;
    this.bounds = bounds;
    this.selected = selected;
    if (isFirst) Object.assign(this, this.fitted());
  }

  /** Starts anew, for a layout that has nothing to do with the last. */
  forget(): void {
    this.bounds = undefined;
    this.follow("layout");
  }

  follow(what: Camera["follows"]): void {
    this.follows = what;
    this.selected = undefined;
    this.zoomLeft = 0;
    this.velocity = [0, 0];
  }

  pan(by: Point): void {
    this.follows = undefined;
    this.centre = each((axis) => this.centre[axis] - (directions[axis] * by[axis]) / this.scale);
  }

  /** `velocity` is in pixels for each millisecond. */
  glide(velocity: Point): void {
    this.velocity = velocity;
  }

  /** Zooms at once. */
  stretch(factor: number, about: Point): void {
    const before = this.positionAt(about);
    const { zoom } = this;
    this.scale *= Math.min(Math.max(factor, Math.min(1, minZoom / zoom)), Math.max(1, maxZoom / zoom));
    const after = this.positionAt(about);
    this.centre = each((axis) => this.centre[axis] + before[axis] - after[axis]);
  }

  /** Zooms over the next few frames. With no `about`, a node that is being followed stays so. */
  ease(factor: number, about?: Point): void {
    if (about || this.follows === "layout") this.follows = undefined;
    this.anchor = about ?? each((axis) => this.size[axis] / 2);
    this.zoomLeft += Math.log(factor);
  }

  /** Moves on by some time. Returns whether the view has changed. */
  advance(milliseconds: number): boolean {
    const share = 1 - Math.exp(-milliseconds / easeMilliseconds);
    const zooms = Math.abs(this.zoomLeft) > 1e-3;
    if (zooms) this.stretch(Math.exp(this.zoomLeft * share), this.anchor);
    this.zoomLeft *= zooms ? 1 - share : 0;

    const glides = Math.hypot(...this.velocity) > 0.02;
    const kept = Math.exp(-milliseconds / glideMilliseconds);
    if (glides) this.pan(each((axis) => this.velocity[axis] * glideMilliseconds * (1 - kept)));
    this.velocity = each((axis) => this.velocity[axis] * kept);

    const goal = this.follows === "layout" ? this.fitted() : this.follows && this.selected && { centre: this.selected, scale: this.scale };
    return (goal ? this.approach(goal, 1 - Math.sqrt(1 - share)) : false) || zooms || glides;
  }

  private approach({ centre, scale }: Pick<Camera, "centre" | "scale">, share: number): boolean {
    const pixelsAway = Math.hypot(...each((axis) => centre[axis] - this.centre[axis])) * this.scale;
    if (pixelsAway < 0.3 && Math.abs(Math.log(scale / this.scale)) < 1e-3) return false;
    this.centre = each((axis) => this.centre[axis] + share * (centre[axis] - this.centre[axis]));
    this.scale *= (scale / this.scale) ** share;
    return true;
  }

  private fitted(): Pick<Camera, "centre" | "scale"> {
    if (!this.bounds) return { centre: this.centre, scale: this.scale };
    const { low, high } = this.bounds;
    const room: Point = [0.88 * this.size[0], Math.max(this.size[1] - 2 * toolbarHeight, this.size[1] / 2)];
    const scale = Math.min(...each((axis) => room[axis] / (high[axis] - low[axis])));
    // A single node has no extent.
    return { centre: each((axis) => (low[axis] + high[axis]) / 2), scale: Number.isFinite(scale) ? scale : 1 };
  }
}
