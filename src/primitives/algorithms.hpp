// The algorithms behind the public calls, exposed so that the self-check and the benchmarks can
// record them too. For each algorithm, `record` adds its dispatches to a Recorder, and `shaders`
// lists its shaders with the main shader first.
#pragma once

#include "gpuassay/error.hpp"
#include "gpuassay/histogram.hpp"
#include "gpuassay/matmul.hpp"
#include "gpuassay/reduce.hpp"
#include "gpuassay/scan.hpp"
#include "gpuassay/sort.hpp"
#include "gpuassay/spmv.hpp"
#include "primitives/dense/quantized.hpp"
#include "primitives/recorder.hpp"

namespace gpuassay::primitives {

using Shaders = std::vector<gpu::Shader>;

void record(Recorder& recorder, const detail::Scan& scan, const gpu::Bytes& output);
Shaders shaders(const Tuning& tuning, const detail::Scan& scan);

void record(Recorder& recorder, const detail::Reduce& reduce, const gpu::Bytes& output);
Shaders shaders(const Tuning& tuning, const detail::Reduce& reduce);

void record(Recorder& recorder, const detail::Histogram& histogram, const gpu::Bytes& output);
Shaders shaders(const Tuning& tuning, const detail::Histogram& histogram);

/// The sorted keys are written to `sorted`, which may be `sort.keys`. Values are sorted in place.
void record(Recorder& recorder, const detail::Sort& sort, const gpu::Bytes& sorted);
Shaders shaders(const Tuning& tuning, const detail::Sort& sort);

void record(Recorder& recorder, const detail::Matmul& matmul, const gpu::Bytes& output);
Shaders shaders(const Tuning& tuning, const detail::Matmul& matmul);

void record(Recorder& recorder, const detail::Matvec& matvec, const gpu::Bytes& output);
Shaders shaders(const Tuning& tuning, const detail::Matvec& matvec);

struct QuantizedMatvec {
  PackedWeights weights{};
  gpu::Bytes x{};
};
void record(Recorder& recorder, const QuantizedMatvec& matvec, const gpu::Bytes& output);
Shaders shaders(const Tuning& tuning, const QuantizedMatvec& matvec);

struct Spmv {
  /// `shaders` needs no plan: it lists the shaders for a matrix that has rows of every length.
  const SparsePlan* plan = nullptr;
  gpu::Bytes x{};
  SpmvOptions options{};
  /// Only `shaders` reads this. `record` looks at the plan's weights instead.
  bool weighted = true;
};
void record(Recorder& recorder, const Spmv& spmv, const gpu::Bytes& output);
Shaders shaders(const Tuning& tuning, const Spmv& spmv);

constexpr std::string_view wgsl_name(detail::ElementType type) {
  return std::array{"u32", "i32", "f32"}.at(static_cast<std::size_t>(type));
}

}  // namespace gpuassay::primitives
