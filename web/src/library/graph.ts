import { DeviceArray, type ArrayFacts, type Storable } from "./array.js";
import { Layout, type LayoutFacts, type LayoutOptions } from "./layout.js";
import { Resource } from "./resource.js";
import type { Session } from "./session.js";

export interface EdgeList {
  /** The number of nodes. Nodes are numbered from 0. */
  nodes: number;
  sources: Uint32Array | number[];
  targets: Uint32Array | number[];
  /** One finite weight for each edge. If there are none, every edge has weight 1. */
  weights?: Float32Array | number[];
  undirected?: boolean;
  /** What becomes of an edge that is listed more than once. The default is "keepLast". */
  repeats?: "keepLast" | "add";
}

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

/** @internal */
export type GraphFacts = Record<"id" | "nodes" | "edges" | "repeatedEdges", number>;

/** A graph on the device. Its centralities follow NetworkX's definitions, and use the weights. */
export class Graph extends Resource {
  readonly nodes: number;
  /** The number of distinct edges. */
  readonly edges: number;
  /** How many of the listed edges were repeats of another. */
  readonly repeatedEdges: number;

  /** @internal */
  constructor(session: Session, facts: GraphFacts) {
    super(session, facts.id);
    this.nodes = facts.nodes;
    this.edges = facts.edges;
    this.repeatedEdges = facts.repeatedEdges;
  }

  /** How many arcs enter and leave each node. */
  degrees(): Promise<{ in: DeviceArray<Uint32Array>; out: DeviceArray<Uint32Array> }> {
    return this.find("degrees", ["in", "out"]);
  }

  /** The weakly connected components, numbered from 0, largest first. */
  components(): Promise<{ labels: DeviceArray<Uint32Array>; count: number }> {
    return this.find("components", ["labels"]);
  }

  /** The scores sum to 1. */
  pagerank(options?: PageRankOptions): Promise<Centrality> {
    return this.find("pagerank", ["scores"], options);
  }

  /** The hub scores sum to 1, and so do the authority scores. */
  hits(options?: IterationOptions): Promise<{ hubs: DeviceArray<Float32Array>; authorities: DeviceArray<Float32Array>; convergence: Convergence }> {
    return this.find("hits", ["hubs", "authorities"], options);
  }

  /** The vector of scores has unit length. */
  eigenvectorCentrality(options?: IterationOptions): Promise<Centrality> {
    return this.find("eigenvectorCentrality", ["scores"], options);
  }

  /** The vector of scores has unit length. If `alpha` is too large, `usableAlpha` is one that converges. */
  katzCentrality(options?: KatzOptions): Promise<Centrality & { usableAlpha?: number }> {
    return this.find("katzCentrality", ["scores"], options);
  }

  /** Starts a ForceAtlas2 layout. */
  async layout(options?: LayoutOptions): Promise<Layout> {
    return new Layout(this.session, await this.session.call<LayoutFacts>("layout", { ...options, graph: this }));
  }

  private async find<T>(method: string, arrays: (keyof T & string)[], options?: IterationOptions): Promise<T> {
    const found = await this.session.call<Record<string, unknown>>(method, { ...options, graph: this }, options?.onProgress);
    for (const name of arrays) found[name] = new DeviceArray<Storable>(this.session, found[name] as ArrayFacts);
    return found as T;
  }
}
