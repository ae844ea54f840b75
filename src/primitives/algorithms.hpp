// The algorithms behind the public calls, exposed so that the self-check and the benchmarks can
// record them too. For each algorithm, `record` adds its dispatches to a Recorder, and `shaders`
// lists its shaders with the main shader first.
#pragma once

#include "gpuassay/arrays.hpp"
#include "gpuassay/error.hpp"
#include "gpuassay/histogram.hpp"
#include "gpuassay/matmul.hpp"
#include "gpuassay/reduce.hpp"
#include "gpuassay/scan.hpp"
#include "gpuassay/segments.hpp"
#include "gpuassay/select.hpp"
#include "gpuassay/sort.hpp"
#include "gpuassay/spmv.hpp"
#include "gpuassay/top_k.hpp"
#include "primitives/dense/quantized.hpp"
#include "primitives/recorder.hpp"

namespace gpuassay::primitives {

using Shaders = std::vector<gpu::Shader>;

/// `output` may be the input.
void record(Recorder& recorder, const detail::Scan& scan, const gpu::Bytes& output);
Shaders shaders(const Tuning& tuning, const detail::Scan& scan);

void record(Recorder& recorder, const detail::Reduce& reduce, const gpu::Bytes& output);
Shaders shaders(const Tuning& tuning, const detail::Reduce& reduce);
/// Combines each tile of the input into one element of `totals`.
void record_tile_totals(Recorder& recorder, const detail::Reduce& reduce, Tile tile,
                        const gpu::Bytes& totals);
gpu::Shader tile_totals_shader(const Tuning& tuning, const detail::Reduce& reduce, Tile tile);

/// `select.count` must be set.
void record(Recorder& recorder, const detail::Select& select, const gpu::Bytes& output);
Shaders shaders(const Tuning& tuning, const detail::Select& select);

void record(Recorder& recorder, const detail::Segmented& segmented, const gpu::Bytes& output);
Shaders shaders(const Tuning& tuning, const detail::Segmented& segmented);

void record(Recorder& recorder, const detail::ReduceByKey& reduce, const detail::RunBytes& runs);
Shaders shaders(const Tuning& tuning, const detail::ReduceByKey& reduce);

void record(Recorder& recorder, const detail::TopK& top, const detail::RankedBytes& output);
Shaders shaders(const Tuning& tuning, const detail::TopK& top);

void record_gather(Recorder& recorder, const detail::Indexed& gather, const gpu::Bytes& output);
/// `kernel` is as in elementwise.wgsl.
gpu::Shader elementwise_shader(const std::string& kernel, std::uint64_t item_size = 4);

void record(Recorder& recorder, const detail::Histogram& histogram, const gpu::Bytes& output);
Shaders shaders(const Tuning& tuning, const detail::Histogram& histogram);

/// Where a sort writes. Each array may be the sort's own input.
struct Sorted {
  Sorted(gpu::Bytes sorted_keys, std::optional<gpu::Bytes> moved_values = {})
      : keys(std::move(sorted_keys)), values(std::move(moved_values)) {}

  gpu::Bytes keys;
  /// If not set, any values are sorted in place.
  std::optional<gpu::Bytes> values;
};
void record(Recorder& recorder, const detail::Sort& sort, const Sorted& sorted);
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
  /// `shaders` needs no plan: it lists the shaders for planning and multiplying.
  const SparsePlan* plan = nullptr;
  gpu::Bytes x{};
  SpmvOptions options{};
  /// Only `shaders` reads these two. `record` looks at the plan instead.
  bool weighted = true;
  bool binned = true;
  /// This multiple of what the output held is added to it.
  float output_scale = 0;
};
void record(Recorder& recorder, const Spmv& spmv, const gpu::Bytes& output);
Shaders shaders(const Tuning& tuning, const Spmv& spmv);

constexpr std::string_view wgsl_name(detail::ElementType type) {
  return std::array{"u32", "i32", "f32"}.at(static_cast<std::size_t>(type));
}

}  // namespace gpuassay::primitives
