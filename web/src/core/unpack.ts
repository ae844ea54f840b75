// The build gzips a module and writes it as base64. In that form it passes through any bundler,
// loads from file://, and is no larger on the wire than the module itself.

async function unpack(packed: string): Promise<WebAssembly.Module> {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(stream).arrayBuffer());
}

/** Returns a function that gives the compiled module. Only its first call compiles. */
export function unpacker(packed: string): () => Promise<WebAssembly.Module> {
  let compiled: Promise<WebAssembly.Module> | undefined;
  return () => (compiled ??= unpack(packed));
}
