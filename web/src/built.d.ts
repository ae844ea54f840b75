// The modules that tools/bundle.js supplies.

/** A WebAssembly module: Emscripten's JavaScript for it, and its bytes as core/unpack.ts takes them. */
declare module "#modules/*" {
  export default function glue(settings: object): Promise<unknown>;
  export const packed: string;
}

/** A shader's text. */
declare module "*.wgsl" {
  const text: string;
  export default text;
}

/** The page's worker, as a script. */
declare module "#worker" {
  export const script: string;
}

/** The files of results/, by their names. */
declare module "#references" {
  export const references: { name: string; text: string }[];
}

/** The kernels of examples/kernels/, each with the text of its files by their names. */
declare module "#examples" {
  export const examples: Record<string, Record<string, string>>;
}
