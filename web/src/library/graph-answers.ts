// The options and the answers of a Graph's algorithms.
import type { DeviceArray } from "./array.js";

export interface Convergence {
  /** "stalled" means that rounding keeps the change above the tolerance. */
  outcome: "converged" | "stalled" | "outOfIterations" | "diverged";
  iterations: number;
  /** The L1 norm of the last iteration's change, divided by the L1 norm of the scores. */
  change: number;
  /** Whether the scores converged or stalled. */
  ok: boolean;
}

export interface IterationOptions {
  /** The iteration stops once the change is below this. The default is 1e-6. */
  tolerance?: number;
  /** The default is 1000. */
  maxIterations?: number;
  onProgress?: (soFar: Convergence) => void;
}

export interface PageRankOptions extends IterationOptions {
  /** The default is 0.85. */
  damping?: number;
  /** A weight for each node, which sets where random jumps land. */
  personalization?: Float32Array | number[];
}

export interface KatzOptions extends IterationOptions {
  /** The default is 0.1. */
  alpha?: number;
}

export interface Centrality {
  scores: DeviceArray<Float32Array>;
  convergence: Convergence;
}

/** Stands where there is no node. */
export const noNode = 0xffffffff;

export interface DistanceOptions {
  /** Counts arcs and ignores their weights, with a breadth-first search. */
  unweighted?: boolean;
  onProgress?: (rounds: number) => void;
}

export interface Distances {
  /** Infinity for a node that cannot be reached. Whole numbers are exact up to 2^24. */
  distances: DeviceArray<Float32Array>;
  /** The node before each node on a shortest path, or noNode. Where paths tie, the choice can differ from run to run. */
  predecessors: DeviceArray<Uint32Array>;
  /** Set if the source reaches a cycle of negative length, and then both arrays are empty. */
  negativeCycle: boolean;
}

export interface PathOptions {
  /** If set, a path's length is the sum of its weights, which must all be positive. Otherwise it is the number of its arcs. */
  weighted?: boolean;
  /** `share` is how much of the work is done. */
  onProgress?: (share: number) => void;
}

export interface BetweennessOptions extends PathOptions {
  /** If set, the scores are estimated from this many sources, chosen at random. */
  samples?: number;
  seed?: number;
}

/** Edges, each with a value. An undirected edge is listed once. */
export interface EdgeValues {
  sources: DeviceArray<Uint32Array>;
  targets: DeviceArray<Uint32Array>;
  values: DeviceArray<Float32Array>;
}

export interface CommunityOptions {
  /** The default is "louvain". Label propagation is faster, but rougher. */
  method?: "louvain" | "labelPropagation";
  /** Above 1 this favours smaller communities, and below 1 larger ones. */
  resolution?: number;
  seed?: number;
  onProgress?: (rounds: number) => void;
}

export interface Communities {
  /** The community of each node, numbered from 0, largest first. */
  labels: DeviceArray<Uint32Array>;
  count: number;
  modularity: number;
}

export interface Triangles {
  /** How many triangles each node is a corner of. */
  counts: DeviceArray<Uint32Array>;
  /** The share of a node's possible triangles that exist. */
  clustering: DeviceArray<Float32Array>;
  total: number;
}

export interface GraphSummary {
  nodes: number;
  edges: number;
  repeatedEdges: number;
  selfLoops: number;
  isolatedNodes: number;
  directed: boolean;
  density: number;
  /** Here a node's degree counts the ends of edges that meet it, so a self-loop adds two. */
  minDegree: number;
  medianDegree: number;
  meanDegree: number;
  maxDegree: number;
  /** The number of nodes in each weakly connected component, largest first. */
  componentSizes: number[];
}
