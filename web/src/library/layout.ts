import { Resource } from "./resource.js";
import type { Session } from "./session.js";

/** These have the meanings and the defaults of the C++ library's LayoutOptions. */
export interface LayoutOptions {
  /** The default is "forceatlas2". */
  algorithm?: "forceatlas2" | "fruchtermanReingold";
  /** Fruchterman-Reingold's steps shrink evenly over this many iterations. */
  coolingIterations?: number;
  dimensions?: 2 | 3;
  /** Which definition of ForceAtlas2 to follow. */
  compat?: "paper" | "networkx";
  /** "automatic" is exact for a graph of up to `exactMaxNodes` nodes, and uses a grid for a larger one. */
  repulsion?: "automatic" | "exact" | "grid";
  exactMaxNodes?: number;
  /** The strength of repulsion. */
  scaling?: number;
  /** The strength of the pull toward the centre. */
  gravity?: number;
  strongGravity?: boolean;
  linlog?: boolean;
  distributedAttraction?: boolean;
  jitterTolerance?: number;
  /** The starting coordinates, node after node. One that is NaN is chosen at random. */
  start?: Float32Array;
  seed?: number;
}

export interface LayoutState {
  iterations: number;
  /** The mean distance that a node moved in a recent iteration, divided by the layout's radius. */
  movement: number;
  settled: boolean;
}

export interface SettleOptions {
  /** The layout has settled once its movement stays below this. The default is 1e-4. */
  tolerance?: number;
  /** The limit for this call alone. The default is 1000. */
  maxIterations?: number;
  onProgress?: (soFar: LayoutState) => void;
}

export interface CalibrationOptions {
  /** The numbers of nodes to time. */
  sizes?: number[];
  dimensions?: 2 | 3;
  onProgress?: (nodes: number) => void;
}

export interface LayoutCalibration {
  /** The time of one iteration with each method of repulsion. */
  sizes: { nodes: number; exactMs: number; gridMs: number }[];
  exactPairsPerSecond: number;
  seconds: number;
  /** The value to use for `exactMaxNodes` on this device. */
  exactMaxNodes: number;
}

/** @internal */
export interface LayoutFacts {
  id: number;
  repulsion: "exact" | "grid";
}

/** A running layout simulation. */
export class Layout extends Resource {
  /** The method in use. */
  readonly repulsion: "exact" | "grid";

  /** @internal */
  constructor(session: Session, facts: LayoutFacts) {
    super(session, facts.id);
    this.repulsion = facts.repulsion;
  }

  step(iterations = 1): Promise<void> {
    return this.session.call("step", { layout: this, iterations });
  }

  settle(options?: SettleOptions): Promise<LayoutState> {
    return this.session.call("settle", { ...options, layout: this }, options?.onProgress);
  }

  /** The coordinates, node after node. */
  async positions(): Promise<Float32Array> {
    return new Float32Array((await this.session.call<Uint8Array>("positions", { layout: this })).buffer);
  }

  /** Holds a node where it is, or at `position`. It still pushes and pulls the others. */
  pin(node: number, position?: Float32Array | number[]): Promise<void> {
    return this.session.call("pin", { layout: this, node, position });
  }

  unpin(node: number): Promise<void> {
    return this.session.call("unpin", { layout: this, node });
  }
}
