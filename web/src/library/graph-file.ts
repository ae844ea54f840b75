// Graphs from Matrix Market files and edge lists, plain or gzipped. These functions need no device.
import { GpuassayError } from "../core/error.js";
import type { EdgeList } from "./graph.js";
import { Session } from "./session.js";

/** A file's bytes. Messages call a File by its name. */
export type FileContent = Blob | Uint8Array;

export interface ReadOptions {
  undirected?: boolean;
  unweighted?: boolean;
  allowNegativeWeights?: boolean;
  /** The options from here on are for edge lists whose format cannot be guessed. A space stands for any run of blanks. */
  delimiter?: string;
  decimalMark?: string;
  /** How many lines to skip at the start. */
  skip?: number;
  /** Read the first row as an edge, even if it looks like a header. */
  noHeader?: boolean;
  /** The columns of the source, the target and perhaps the weight: names in the header, or numbers from "1". */
  columns?: string[];
  /** `share` is the fraction of the file that has been read. */
  onProgress?: (progress: { share: number; edges: number }) => void;
}

export interface GraphFile {
  edges: EdgeList & { sources: Uint32Array; targets: Uint32Array; weights: Float32Array };
  /** The name of each node in the file. */
  names: string[];
  /** Notes on what was ignored. */
  warnings: string[];
}

async function read<T>(method: string, file: FileContent, argument: object, onEvent?: (event: never) => void): Promise<T> {
  const content: unknown = file instanceof Blob ? await file.bytes() : file;
  if (!ArrayBuffer.isView(content)) throw new GpuassayError("invalid_argument", "a file must be given as a Blob or a Uint8Array");
  const name = file instanceof File ? file.name : "the file";
  // A module of its own gives back its memory afterwards.
  return (await Session.start()).call(method, { ...argument, name, content: new Uint8Array(content.buffer, content.byteOffset, content.byteLength) }, onEvent);
}

export async function readGraph(file: FileContent, options?: ReadOptions): Promise<GraphFile> {
  type Reply = Omit<GraphFile, "edges"> & Pick<EdgeList, "nodes" | "undirected" | "repeats"> & Record<"sources" | "targets" | "weights", Uint8Array>;
  const { names, warnings, sources, targets, weights, ...rest } = await read<Reply>("readGraph", file, { ...options }, options?.onProgress);
  const arrays = { sources: new Uint32Array(sources.buffer), targets: new Uint32Array(targets.buffer), weights: new Float32Array(weights.buffer) };
  return { edges: { ...rest, ...arrays }, names, warnings };
}

/** Reads rows of a node and a weight. A node with no row gets 0. */
export async function readPersonalization(file: FileContent, names: string[]): Promise<Float32Array> {
  return new Float32Array((await read<Uint8Array>("readPersonalization", file, { names })).buffer);
}

/** Reads rows of a node and its coordinates. A node with no row gets NaN. */
export async function readPositions(file: FileContent, names: string[], dimensions: 2 | 3): Promise<Float32Array> {
  return new Float32Array((await read<Uint8Array>("readPositions", file, { names, dimensions })).buffer);
}
