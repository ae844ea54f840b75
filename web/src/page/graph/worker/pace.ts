// How much work goes into a frame. It follows from how long the device took over the last frames.

/** Together these leave room for the browser's own work in a sixtieth of a second. */
const [layoutMilliseconds, drawingMilliseconds] = [5, 7];
/** In a sixtieth of a second. Any faster, and there would be nothing to watch. */
const maxIterations = 4;
/** This many arcs are drawn on any device. */
const minArcs = 60_000;

export class Pace {
  /** How long the layout takes in a frame. */
  layoutTime = 0;
  /** The share of the edges that a frame draws. */
  edgeShare: number;
  private readonly minShare: number;
  private wantedIterations = 1;
  private fastestDrawing = Infinity;

  constructor(arcs: number) {
    this.edgeShare = this.minShare = Math.min(1, minArcs / arcs);
  }

  get iterations(): number {
    return Math.floor(this.wantedIterations);
  }

  /** `layout` is missing for a frame in which the layout stood still. */
  learn(layout: number | undefined, drawing: number): void {
    // Work shrinks quickly and grows slowly, so that a late frame is rare and the picture is steady.
    const factor = (budget: number, spent: number): number => Math.min(Math.max((budget / spent) ** (spent > 2 * budget ? 1 : 0.2), 0.25), 1.1);
    // Where a frame is slow even with little in it, leaving out more would gain little.
    this.fastestDrawing = Math.min(this.fastestDrawing, drawing);
    if (layout !== undefined) {
      this.layoutTime = layout;
      const most = maxIterations * Math.max(1, this.fastestDrawing / 16) + 0.9;
      this.wantedIterations = Math.min(Math.max(this.wantedIterations * factor(Math.max(layoutMilliseconds, this.fastestDrawing / 2), layout), 1), most);
    }
    const budget = Math.max(layout === undefined ? 1.5 * drawingMilliseconds : drawingMilliseconds, 1.2 * this.fastestDrawing, (layout ?? 0) / 3);
    this.edgeShare = Math.min(Math.max(this.edgeShare * factor(budget, drawing), this.minShare), 1);
  }
}
