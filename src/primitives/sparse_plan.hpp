#pragma once

#include <span>

#include "gpuassay/spmv.hpp"
#include "primitives/recorder.hpp"

namespace gpuassay::primitives {

/// A matrix's rows in three lists, each with four words for every workgroup of its dispatch.
struct SparsePlan {
  Csr csr;
  /// Neighbouring short rows: first row, rows, first entry, entries.
  gpu::Bytes blocks;
  /// Pieces of long rows: two unused words, first entry, entries.
  gpu::Bytes pieces;
  /// Long rows: the row, an unused word, first piece, pieces.
  gpu::Bytes long_rows;
};

/// `offsets` is the host's copy of the row offsets, which never fall.
SparsePlan plan_rows(const Recorder& recorder, const Csr& csr,
                     std::span<const std::uint32_t> offsets);

}  // namespace gpuassay::primitives
