// What the page and the Graph view's worker say to each other. The page calls methods of the
// worker's objects, and the worker answers with changes to a `Shown`.
import type { Point } from "./drawing/frame";

export interface Named {
  node: number;
  label: string;
}

/** A node with its scores and attributes, as text. */
export interface Described extends Named {
  values: [name: string, value: string][];
}

export interface Choice {
  id: string;
  title: string;
}

export type Source = { sample: string } | { file: File; nodes?: File; reading: object };

export interface Opened {
  nodes: number;
  edges: number;
  undirected: boolean;
  warnings: string[];
  /** What nodes can be coloured by, and sized by. */
  colours: Choice[];
  sizes: Choice[];
}

/** The ids of two choices. */
export interface Look {
  colour: string;
  size: string;
}

export interface Styled extends Look {
  /** `count` is missing from the steps of a scale. */
  legend: { colour: string; label: string; count?: number }[];
  /** What the measures behind the look found, or warn of. */
  notes: string[];
  largest: Named[];
}

export interface Surface {
  /** In CSS pixels. */
  size: Point;
  ratio: number;
  dark: boolean;
  labels: boolean;
}

export const saveFormats = { csv: "Table", png: "PNG", svg: "SVG", gexf: "GEXF", graphml: "GraphML" };
export type SaveFormat = keyof typeof saveFormats;

/** Counts of what the device has finished since the graph was opened. */
export interface Tally {
  /** By the worker's clock. */
  milliseconds: number;
  frames: number;
  iterations: number;
  /** The sum over the frames of the share of the edges that each one drew. */
  edgeShares: number;
  /** The frames that reached the screen through the host's memory. */
  hostFrames: number;
}

export interface Shown {
  opened?: Opened;
  styled?: Styled;
  /** Sent when another look was asked for in vain: the look that stays. */
  keptLook?: Look;
  /** Long work that is under way. */
  work?: { activity: string; share?: number };
  /** The layout is "tired" if it has not settled within its limit of iterations. */
  layout?: "running" | "paused" | "settled" | "tired";
  /** `edgeShare` is how much of the edges the picture has now. */
  pace?: Tally & { edgeShare: number; framesPerSecond?: number; canvas: Point };
  hovered?: Described & { place: Point };
  selected?: Described & { neighbours: number; listed: Named[] };
  /** The entry of the legend that is picked out. */
  group?: number;
  pinned?: number[];
  found?: { text: string; count: number; listed: Named[] };
  /** Why the worker can do no more. */
  failure?: string;
}

export interface FromWorker {
  change?: Shown;
  /** Something that could not be done, after which all else goes on. */
  refusal?: string;
  saved?: { format: SaveFormat; content: Blob };
}

export interface Opening {
  compiled: WebAssembly.Module;
  canvas: OffscreenCanvas;
  source: Source;
  adapter: string;
  layout: string;
}
