// What a frame is drawn from, and what it finds. These mirror `Frame` in frame.wgsl and `Findings` in marks.wgsl.

export type Point = [x: number, y: number];

/** Stands for no node, and for no entry of the legend. */
export const none = 0xffffffff;
/** The arcs are dealt into this many slices, each an even sample of them. */
export const allSlices = 1024;

const floats = ["scale", "ratio", "radius", "reach", "dark", "labelHeight"] as const;
const words = ["nodes", "arcs", "firstSlice", "slices", "selected", "hovered", "firstNeighbour", "neighbours", "group", "labels"] as const;

export type Frame = Record<"centre" | "size" | "pointer", Point> & Record<(typeof floats)[number] | (typeof words)[number], number>;

export const frameBytes = 4 * (6 + floats.length + words.length);

export function bytesOf(frame: Frame): ArrayBuffer {
  const bytes = new ArrayBuffer(frameBytes);
  new Float32Array(bytes).set([...frame.centre, ...frame.size, ...frame.pointer, ...floats.map((name) => frame[name])]);
  new Uint32Array(bytes).set(words.map((name) => frame[name]), 6 + floats.length);
  return bytes;
}

export interface Bounds {
  low: Point;
  high: Point;
}

export interface Findings {
  bounds: Bounds;
  /** The node at the pointer, with its position in the layout and its radius in the canvas's pixels. */
  picked?: { node: number; position: Point; radius: number };
  selectedPosition: Point;
  /** The height of the largest lit node in each part of the view, largest first. */
  prominent: () => number[];
}

const cells = 24 * 24;
export const findingsBytes = 4 * (12 + cells);

export function findingsIn(bytes: ArrayBuffer): Findings {
  const word = new Uint32Array(bytes);
  for (const [side, bits] of word.subarray(0, 4).entries()) word[side] = bits >>> 31 ? bits & 0x7fffffff : ~bits;
  const float = (at: number): number => new DataView(bytes).getFloat32(4 * at, true);
  const node = word[8] ?? none;
  return {
    bounds: { high: [float(0), float(1)], low: [-float(2), -float(3)] },
    picked: node === none ? undefined : { node, position: [float(4), float(5)], radius: float(9) },
    selectedPosition: [float(6), float(7)],
    prominent: () => [...word.slice(11, 11 + cells).filter(Boolean).sort().reverse()].map((key) => key & 0x7fffffff),
  };
}
