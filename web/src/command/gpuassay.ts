#!/usr/bin/env node
// The command's entry. It must still load in an old Node, so as to say that the Node is too old.
//
// No file imports "node:process": that would open standard input, and make reading it fail with EAGAIN.

if ("Suspending" in WebAssembly) {
  void import("./parent.js").then((parent) => parent.main());
} else {
  process.stderr.write(`gpuassay: this is Node ${process.versions.node}, and gpuassay needs Node 25 or newer (or Node 24 with --experimental-wasm-jspi)\n`);
  process.exitCode = 4;
}
