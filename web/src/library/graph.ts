import { DeviceArray, type ArrayFacts, type Storable } from "./array.js";
import type {
  BetweennessOptions, Centrality, Communities, CommunityOptions, Convergence, DistanceOptions, Distances, EdgeValues, GraphSummary, IterationOptions, KatzOptions,
  PageRankOptions, PathOptions, Triangles,
} from "./graph-answers.js";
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

/** @internal */
export type GraphFacts = Record<"id" | "nodes" | "edges" | "repeatedEdges", number>;

interface Reporting {
  onProgress?: (event: never) => void;
}

/**
 * A graph on the device. Its algorithms follow NetworkX's definitions. A weight is the length of an
 * edge to those about paths, and the strength of a tie to the others.
 */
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

  /** The total weight of the arcs that enter and leave each node. */
  weightedDegrees(): Promise<{ in: DeviceArray<Float32Array>; out: DeviceArray<Float32Array> }> {
    return this.find("weightedDegrees", ["in", "out"]);
  }

  /** The shape of the graph in a few numbers. Weights are ignored. */
  summarize(): Promise<GraphSummary> {
    return this.ask("summarize");
  }

  /** The weakly connected components, numbered from 0, largest first. */
  components(): Promise<{ labels: DeviceArray<Uint32Array>; count: number }> {
    return this.find("components", ["labels"]);
  }

  /** Whether there is at most one weakly connected component. */
  isConnected(): Promise<boolean> {
    return this.ask("isConnected");
  }

  /** Component 0 as a graph of its own. `nodes` has the number that each of its nodes has in this graph. */
  async largestComponent(): Promise<{ graph: Graph; nodes: DeviceArray<Uint32Array> }> {
    const { graph, nodes } = await this.find<{ graph: GraphFacts; nodes: DeviceArray<Uint32Array> }>("largestComponent", ["nodes"]);
    return { graph: new Graph(this.session, graph), nodes };
  }

  /** The scores sum to 1. */
  pagerank(options?: PageRankOptions): Promise<Centrality> {
    return this.find("pagerank", ["scores"], options);
  }

  /** The hub scores sum to 1, and so do the authority scores. */
  hits(options?: IterationOptions): Promise<{ hubs: DeviceArray<Float32Array>; authorities: DeviceArray<Float32Array>; convergence: Convergence }> {
    return this.find("hits", ["hubs", "authorities"], options);
  }

  /** The vector of scores has unit length. It is not unique unless the graph is connected. */
  eigenvectorCentrality(options?: IterationOptions): Promise<Centrality> {
    return this.find("eigenvectorCentrality", ["scores"], options);
  }

  /** The vector of scores has unit length. If `alpha` is too large, `usableAlpha` is one that converges. */
  katzCentrality(options?: KatzOptions): Promise<Centrality & { usableAlpha?: number }> {
    return this.find("katzCentrality", ["scores"], options);
  }

  /** Follows arcs in their direction from `source`. Weights may be negative. */
  distances(source: number, options?: DistanceOptions): Promise<Distances> {
    return this.find("distances", ["distances", "predecessors"], { ...options, source } as Reporting);
  }

  /** The share of the other nodes that reach a node, divided by their mean distance to it. */
  closeness(options?: PathOptions): Promise<DeviceArray<Float32Array>> {
    return this.findArray("closeness", options);
  }

  /** The sum of 1 / distance over the other nodes that reach a node. */
  harmonicCentrality(options?: PathOptions): Promise<DeviceArray<Float32Array>> {
    return this.findArray("harmonicCentrality", options);
  }

  /** The share of the shortest paths between two other nodes that pass through a node, averaged over all such pairs. */
  betweenness(options?: BetweennessOptions): Promise<DeviceArray<Float32Array>> {
    return this.findArray("betweenness", options);
  }

  /** The share of the shortest paths between two nodes that use an edge, averaged over all pairs. */
  edgeBetweenness(options?: BetweennessOptions): Promise<EdgeValues> {
    return this.find("edgeBetweenness", ["sources", "targets", "values"], options);
  }

  /** The edges and weights of a minimum spanning forest. The direction of arcs is ignored. */
  spanningForest(): Promise<EdgeValues> {
    return this.find("spanningForest", ["sources", "targets", "values"]);
  }

  /** The same seed on the same device gives the same communities. */
  communities(options?: CommunityOptions): Promise<Communities> {
    return this.find("communities", ["labels"], options);
  }

  /** Weights and self-loops are ignored. */
  triangles(): Promise<Triangles> {
    return this.find("triangles", ["counts", "clustering"]);
  }

  /** For each node, the largest k such that the node is in a subgraph whose degrees are all at least k. */
  coreNumbers(): Promise<DeviceArray<Uint32Array>> {
    return this.findArray("coreNumbers");
  }

  /** Starts a layout. */
  async layout(options?: LayoutOptions): Promise<Layout> {
    return new Layout(this.session, await this.session.call<LayoutFacts>("layout", { ...options, graph: this }));
  }

  private ask<T>(method: string, options?: Reporting): Promise<T> {
    return this.session.call<T>(method, { ...options, graph: this }, options?.onProgress);
  }

  private async findArray<T extends Storable>(method: string, options?: Reporting): Promise<DeviceArray<T>> {
    return new DeviceArray<T>(this.session, await this.ask<ArrayFacts>(method, options));
  }

  /** `arrays` are the properties of the answer that are device arrays. */
  private async find<T>(method: string, arrays: (keyof T & string)[], options?: Reporting): Promise<T> {
    const found = await this.ask<Record<string, unknown>>(method, options);
    for (const name of arrays) found[name] = new DeviceArray<Storable>(this.session, found[name] as ArrayFacts);
    return found as T;
  }
}
