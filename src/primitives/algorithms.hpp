// The algorithms behind the public calls, for the self-check and the benchmarks to record as well.
// Each list of shaders starts with the one that matters most.
#pragma once

#include "gpuassay/error.hpp"
#include "gpuassay/histogram.hpp"
#include "gpuassay/matmul.hpp"
#include "gpuassay/reduce.hpp"
#include "gpuassay/scan.hpp"
#include "gpuassay/sort.hpp"
#include "gpuassay/spmv.hpp"
#include "primitives/recorder.hpp"

namespace gpuassay::primitives {

using Shaders = std::vector<gpu::Shader>;

void record(Recorder& recorder, const detail::Scan& scan, const gpu::Bytes& output);
Shaders shaders(const Tuning& tuning, const detail::Scan& scan);

void record(Recorder& recorder, const detail::Reduce& reduce, const gpu::Bytes& output);
Shaders shaders(const Tuning& tuning, const detail::Reduce& reduce);

void record(Recorder& recorder, const detail::Histogram& histogram, const gpu::Bytes& output);
Shaders shaders(const Tuning& tuning, const detail::Histogram& histogram);

/// The keys end up in `sorted`, which may be where they start. Values are sorted in place.
void record(Recorder& recorder, const detail::Sort& sort, const gpu::Bytes& sorted);
Shaders shaders(const Tuning& tuning, const detail::Sort& sort);

void record(Recorder& recorder, const detail::Matmul& matmul, const gpu::Bytes& output);
Shaders shaders(const Tuning& tuning, const detail::Matmul& matmul);

struct Spmv {
  /// With none, `shaders` gives those of a matrix that has rows of every length.
  const SparsePlan* plan = nullptr;
  gpu::Bytes x{};
  SpmvOptions options{};
  /// For `shaders` alone.
  bool weighted = true;
};
void record(Recorder& recorder, const Spmv& spmv, const gpu::Bytes& output);
Shaders shaders(const Tuning& tuning, const Spmv& spmv);

constexpr std::string_view wgsl_name(detail::ElementType type) {
  return std::array{"u32", "i32", "f32"}.at(static_cast<std::size_t>(type));
}

}  // namespace gpuassay::primitives
