// What the algorithms use to record their dispatches: scratch memory, and bindings for arrays that
// may start at any offset.
#pragma once

#include <array>
#include <mutex>

#include "gpu/device.hpp"
#include "primitives/tuning.hpp"

namespace gpuassay::primitives {

/// The roles of scratch memory. A dispatch cannot read one part of a buffer and write another, so
/// each role has its own buffer.
enum class Scratch {
  tile_states,
  tile_totals,
  tile_prefixes,
  more_tile_totals,
  more_tile_prefixes,
  partial_sums,
  more_partial_sums,
  keys,
  values,
  tile_counts,
  group_counts,
  group_offsets,
  left,
  right,
  product,
  unread,
  unwritten
};

/// One scratch buffer for each role, grown on demand. All calls share them, even in different
/// batches and threads: a call's dispatches run back to back on the one queue, and write their
/// scratch before they read it.
class ScratchPool {
 public:
  gpu::Bytes get(const gpu::Device& device, Scratch role, std::uint64_t bytes);
  std::uint64_t bytes() const;
  void release();

 private:
  mutable std::mutex mutex_;
  std::array<gpu::Bytes, static_cast<std::size_t>(Scratch::unwritten) + 1> buffers_;
};

/// An array as a shader binds it. A binding must start at an aligned offset, so `bytes` starts
/// `skip` elements before the array does.
struct Binding {
  gpu::Bytes bytes;
  std::uint32_t skip = 0;
};

/// An array of words in two bindings. `bulk` holds whole tiles as vec4, for wide accesses, and
/// `rest` holds the remaining words as scalars. If the array does not start at an aligned offset,
/// all of it is in `rest`.
struct SplitBinding {
  gpu::Bytes bulk;
  std::uint32_t bulk_tiles = 0;
  Binding rest;
};

enum class Access { read, write };

/// Collects the dispatches of the algorithms. The caller has already checked their arguments.
class Recorder {
 public:
  Recorder(gpu::Device device, ScratchPool& pool)
      : tuning(tuning_for(device)), device_(std::move(device)), pool_(pool) {}

  const gpu::Device& device() const { return device_; }

  gpu::Bytes scratch(Scratch role, std::uint64_t words) const {
    return pool_.get(device_, role, words * 4);
  }

  /// Shaders index with 32 bits, and round lengths up to whole tiles.
  std::uint64_t max_binding_bytes() const {
    return std::min<std::uint64_t>(device_.adapter().limits.storage_binding_bytes, 0xfffffffc);
  }

  /// Whether a binding may start where `array` does.
  bool is_aligned(const gpu::Bytes& array) const {
    return array.offset % device_.adapter().limits.storage_offset_alignment == 0;
  }

  /// WebGPU cannot bind zero bytes, so an empty or missing array gets a small stand-in buffer.
  Binding bind(const std::optional<gpu::Bytes>& array, Access access, std::uint64_t item_size = 4);
  SplitBinding split(const gpu::Bytes& array, Access access, std::uint64_t tile_words);

  void dispatch(gpu::Shader shader, const std::vector<std::uint32_t>& parameters,
                const std::vector<gpu::Bytes>& buffers, std::uint64_t workgroups);

  /// Compiles a kernel that a later call may need.
  void compile(gpu::Shader shader) const;

  void clear(const gpu::Bytes& words);
  void copy(const gpu::Bytes& from, const gpu::Bytes& to);

  Tuning tuning;
  /// Set when an input shares its buffer with an output, which WebGPU allows only if both are bound
  /// as writable.
  bool inputs_writable = false;
  /// Set by `prepare`. The work will not be run, and the kernels that other lengths need should be
  /// compiled as well.
  bool rehearsal = false;
  /// If set, `dispatch` only adds its shader to this list.
  std::vector<gpu::Shader>* listed_shaders = nullptr;
  gpu::Commands commands;

 private:
  gpu::Device device_;
  ScratchPool& pool_;
  std::uint64_t stand_ins_ = 0;
};

/// Returns the shader for Recorder::copy if `copies` is set, and otherwise for Recorder::clear.
gpu::Shader move_shader(bool copies);

}  // namespace gpuassay::primitives
