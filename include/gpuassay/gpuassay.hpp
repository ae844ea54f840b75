// gpuassay runs parallel algorithms on any GPU through WebGPU, and first checks that the device
// computes correctly. This header includes the whole compute library. Link gpuassay::gpuassay.
//
//   #include <gpuassay/gpuassay.hpp>
//
//   int main() {
//     const gpuassay::Context gpu;  // Opens the best adapter.
//     const auto counts = gpu.upload(std::vector<std::uint32_t>{3, 1, 4, 1, 5});
//     const auto offsets = gpuassay::exclusive_scan(gpu, counts);
//     const std::vector<std::uint32_t> result = gpu.download(offsets);  // 0 3 4 8 9
//   }
//
// How the parts fit:
//
// - A Context (context.hpp) is an open device, and a Buffer (buffer.hpp) is an array in its memory.
// - The computations work on Buffers: scan, reduce, histogram, sort, select, segments, top_k,
//   arrays (fill, copy, gather, scatter), vectors (dot, axpy), matmul, matvec and spmv, each in its
//   own header. Their first argument is a Context, which submits the work at once, or a Batch
//   (batch.hpp), which collects several calls for one submit.
// - Kernel (kernel.hpp) runs your WGSL for each element of an array, and RawKernel (raw_kernel.hpp)
//   runs a whole shader of yours.
// - A Graph (graph.hpp) is uploaded once, from an EdgeList that you fill or read from a file
//   (graph_file.hpp). The algorithms of centrality.hpp and layout.hpp then run on the Graph.
// - A short self-check (self_check.hpp) runs before the first computation. On a device that fails
//   it, computations throw. The library reports failures by throwing Error (error.hpp).
//
// Three headers are included separately: assay.hpp measures and checks a device, benchmark.hpp runs
// benchmarks of your own, and interop.hpp computes on an application's own wgpu-native device.
#pragma once

#include "gpuassay/adapter.hpp"
#include "gpuassay/arrays.hpp"
#include "gpuassay/batch.hpp"
#include "gpuassay/buffer.hpp"
#include "gpuassay/centrality.hpp"
#include "gpuassay/communities.hpp"
#include "gpuassay/context.hpp"
#include "gpuassay/error.hpp"
#include "gpuassay/graph.hpp"
#include "gpuassay/graph_file.hpp"
#include "gpuassay/half.hpp"
#include "gpuassay/histogram.hpp"
#include "gpuassay/kernel.hpp"
#include "gpuassay/layout.hpp"
#include "gpuassay/matmul.hpp"
#include "gpuassay/matvec.hpp"
#include "gpuassay/paths.hpp"
#include "gpuassay/raw_kernel.hpp"
#include "gpuassay/reduce.hpp"
#include "gpuassay/scan.hpp"
#include "gpuassay/segments.hpp"
#include "gpuassay/select.hpp"
#include "gpuassay/self_check.hpp"
#include "gpuassay/sort.hpp"
#include "gpuassay/spmv.hpp"
#include "gpuassay/top_k.hpp"
#include "gpuassay/vectors.hpp"
