// Reads graphs from the same files as the command, and writes GraphML and GEXF. These functions need no device.
import { GpuassayError } from "../core/error.js";
import type { EdgeList } from "./graph.js";

/** A file's bytes. Messages call a File by its name. */
export type FileContent = Blob | Uint8Array;

export interface ReadOptions {
  /** Every edge goes both ways, whatever the file says. */
  undirected?: boolean;
  /** Every edge goes only from its source to its target, whatever the file says. */
  directed?: boolean;
  /** What becomes of a repeated edge. By default, repeats add up in Matrix Market and in a file that says it counts events. */
  repeated?: "keepLast" | "add";
  /** A table with a row for each node. Its other columns become attributes, and a node that is in no edge is added. */
  nodes?: FileContent;
  /** Each row is a node and then its neighbours, as in a File whose name ends in .adjlist. */
  adjacencyList?: boolean;
  unweighted?: boolean;
  allowNegativeWeights?: boolean;
  /** The options from here on are for edge lists whose format cannot be guessed. A space stands for any run of blanks. */
  delimiter?: string;
  decimalMark?: string;
  /** How many lines to skip at the start. */
  skip?: number;
  /** Read the first row as an edge, even if it looks like a header. */
  noHeader?: boolean;
  /** Read lines that start with # or % as rows, and not as comments. */
  noComments?: boolean;
  /** The columns of the source, the target and perhaps the weight: names in the header, or numbers from "1". */
  columns?: string[];
  /** `share` is the fraction of the file that has been read. */
  onProgress?: (progress: { share: number; edges: number }) => void;
}

/** Something that a file says about each node. A node's label is called "label", and its position "x", "y" and "z". */
export interface NodeAttribute {
  name: string;
  type: "text" | "integer" | "real" | "boolean";
  /** The value of each node, as text. It is empty for a node that has no value. */
  values: string[];
}

export interface GraphFile {
  edges: EdgeList & { sources: Uint32Array; targets: Uint32Array; weights: Float32Array };
  /** The name of each node in the file. */
  names: string[];
  attributes: NodeAttribute[];
  /** Notes on what was ignored or guessed. */
  warnings: string[];
}

/** A GraphFile will do. */
export interface GraphToWrite {
  edges: EdgeList;
  /** The default is "1", "2" and so on. */
  names?: string[];
  /** An attribute replaces any earlier one of the same name. Its values may also be numbers, such as downloaded scores. */
  attributes?: (Omit<NodeAttribute, "values"> & { values: ArrayLike<string | number | boolean | null | undefined> })[];
}

async function call<T>(method: string, argument: object, onEvent?: (event: never) => void): Promise<T> {
  return (await (await import("./files.js")).call(method, argument, onEvent)) as T;
}

async function named(file: FileContent, otherwise = "the file"): Promise<{ name: string; content: Uint8Array }> {
  const content: unknown = file instanceof Blob ? await file.bytes() : file;
  if (!ArrayBuffer.isView(content)) throw new GpuassayError("invalid_argument", "a file must be given as a Blob or a Uint8Array");
  return { name: file instanceof File ? file.name : otherwise, content: new Uint8Array(content.buffer, content.byteOffset, content.byteLength) };
}

export async function readGraph(content: FileContent, options?: ReadOptions): Promise<GraphFile> {
  type Reply = Omit<GraphFile, "edges"> & Pick<EdgeList, "nodes" | "undirected" | "repeats"> & Record<"sources" | "targets" | "weights", Uint8Array>;
  const file = await named(content);
  const nodes = options?.nodes === undefined ? undefined : await named(options.nodes, "the node table");
  // The module tells files apart by their names.
  if (nodes?.name === file.name) nodes.name += " (the node table)";
  const { names, attributes, warnings, sources, targets, weights, ...rest } = await call<Reply>("readGraph", { ...options, file, nodes }, options?.onProgress);
  const arrays = { sources: new Uint32Array(sources.buffer), targets: new Uint32Array(targets.buffer), weights: new Float32Array(weights.buffer) };
  return { edges: { ...rest, ...arrays }, names, attributes, warnings };
}

/** Reads rows of a node and a weight. A node with no row gets 0. */
export async function readPersonalization(file: FileContent, names: string[]): Promise<Float32Array> {
  return new Float32Array((await call<Uint8Array>("readPersonalization", { file: await named(file), names })).buffer);
}

/** Reads rows of a node and its coordinates. A node with no row gets NaN. */
export async function readPositions(file: FileContent, names: string[], dimensions: 2 | 3): Promise<Float32Array> {
  return new Float32Array((await call<Uint8Array>("readPositions", { file: await named(file), names, dimensions })).buffer);
}

/** Returns the bytes of a file that holds the graph with its names and attributes. */
export async function writeGraph(graph: GraphToWrite, format: "graphml" | "gexf"): Promise<Uint8Array<ArrayBuffer>> {
  let argument: object;
  try {
    const attributes = (graph.attributes ?? []).map((attribute) => ({ ...attribute, values: Array.from(attribute.values, (value) => String(value ?? "")) }));
    argument = { edges: graph.edges, names: graph.names, attributes, format };
  } catch {
    throw new GpuassayError("invalid_argument", "writeGraph takes an object with edges, and perhaps names and attributes that have values");
  }
  return call("writeGraph", argument);
}
