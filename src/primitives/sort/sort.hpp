// How the sort ranks keys. sort_scatter.wgsl describes the ways.
#pragma once

#include "primitives/algorithms.hpp"

namespace gpuassay::primitives {

enum class Ranking {
  /// Right on any device, with no check.
  portable,
  arrival,
  /// Gives a wrong result where `arrival` would need a repair.
  unrepaired_arrival
};

void record_sort(Recorder& recorder, const detail::Sort& sort, const Sorted& sorted,
                 Ranking ranking);

/// Whether ranking by arrival needs no repairs on this device, and so is the faster way. The first
/// call on a device sorts a few tiles of the same types as `sort`, and waits for them.
bool arrives_in_order(const gpu::Device& device, const detail::Sort& sort);

}  // namespace gpuassay::primitives
