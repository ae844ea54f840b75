// Labels for the points of a plot, which neither overlap nor leave the plot. All places are in pixels.
import * as Plot from "@observablehq/plot";

export interface Point {
  x: number;
  y: number;
}

interface Label {
  text: string;
  from: Point;
  to: Point;
  anchor: "start" | "end";
  /** Set for a label that needs no line to its point. */
  bare: boolean;
}

const lineHeight = 13;
/** No common font is wider than this at 12 pixels. */
const letterWidth = 7;
const gap = 14;

/** A label stands to the right of its point, or else to the left, and moves down until it is clear. */
export function laidOut(points: (Point & { text: string; bare?: boolean })[], width: number): Label[] {
  const taken: { left: number; right: number; y: number }[] = [];
  return points.toSorted((a, b) => a.y - b.y).map(({ text, bare = false, ...from }) => {
    const length = letterWidth * text.length;
    const fits = from.x + gap + length <= width;
    const left = fits ? from.x + gap : Math.max(0, from.x - gap - length);
    const beside = taken.filter((other) => other.left < left + length && left < other.right);
    const y = Math.max(from.y, ...beside.map((other) => other.y + lineHeight));
    taken.push({ left, right: left + length, y });
    return { text, from, to: { x: fits ? left : left + length, y }, anchor: fits ? "start" : "end", bare };
  });
}

export function labelMarks(labels: Label[]): Plot.Markish {
  const pixels = (value: (label: Label) => number): Plot.ChannelValueSpec => ({ value, scale: null });
  const [x, y] = [pixels(({ to }) => to.x), pixels(({ to }) => to.y)];
  return [
    Plot.link(labels.filter(({ bare }) => !bare), { x1: pixels(({ from }) => from.x), y1: pixels(({ from }) => from.y), x2: x, y2: y, strokeOpacity: 0.4 }),
    (["start", "end"] as const).map((textAnchor) =>
      Plot.text(labels.filter(({ anchor }) => anchor === textAnchor), { x, y, text: "text", textAnchor, fill: "currentColor", stroke: "var(--card)", dx: textAnchor === "start" ? 2 : -2 })),
  ];
}
