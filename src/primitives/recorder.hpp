// What the algorithms use to record their dispatches: scratch memory, and bindings for arrays that
// may start at any offset.
#pragma once

#include <map>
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
  partial_sums,
  keys,
  values,
  varying_bits,
  tile_counts,
  group_counts,
  group_offsets,
  cuts,
  run_ends,
  chunk_bests,
  candidates,
  chosen,
  gathered,
  left,
  right,
  product,
  unread,
  unwritten
};

/// The scratch buffers, grown on demand. All calls share them, even in different batches and
/// threads: a call's dispatches run back to back on the one queue, and write their scratch before
/// they read it. Only `tile_states` and `varying_bits` must start as zeros, and each use leaves
/// them ready for the next.
class ScratchPool {
 public:
  /// Returns the whole buffer, which has at least `bytes`.
  gpu::Bytes get(const gpu::Device& device, Scratch role, std::uint64_t bytes, unsigned nth = 0);
  std::uint64_t bytes() const;
  void release();

 private:
  mutable std::mutex mutex_;
  std::map<std::pair<Scratch, unsigned>, gpu::Bytes> buffers_;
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

/// WebGPU cannot bind zero bytes, so an empty array gets a stand-in of this size.
inline constexpr std::uint64_t stand_in_bytes = 256;

enum class Access { read, write };

/// Collects the dispatches of the algorithms. The caller has already checked their arguments.
class Recorder {
 public:
  Recorder(gpu::Device device, ScratchPool& pool)
      : tuning(tuning_for(device)), device_(std::move(device)), pool_(pool) {}

  const gpu::Device& device() const { return device_; }

  /// `nth` tells apart several buffers in the same role.
  gpu::Bytes scratch(Scratch role, std::uint64_t words, unsigned nth = 0) const {
    return pool_.get(device_, role, words * 4, nth).slice(0, words * 4);
  }
  /// At least `words` long, with all that an earlier call may have used.
  gpu::Bytes whole_scratch(Scratch role, std::uint64_t words) const {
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

  /// An empty or missing array gets a stand-in.
  Binding bind(const std::optional<gpu::Bytes>& array, Access access, std::uint64_t item_size = 4);
  SplitBinding split(const gpu::Bytes& array, Access access, std::uint64_t tile_words);

  /// Returns a uniform buffer that holds `parameters`. If `length` is set, the device first lowers
  /// parameter 0 to that number. So a shader that takes a length has the count as parameter 0.
  gpu::Bytes uniform(const std::vector<std::uint32_t>& parameters,
                     const std::optional<gpu::Bytes>& length = {});
  /// Returns the grid of a Dispatch: the one to three `counts`, with the first divided by
  /// `divisor`.
  gpu::Bytes grid(const gpu::Bytes& counts, std::uint32_t divisor);

  void dispatch(gpu::Shader shader, const std::vector<std::uint32_t>& parameters,
                const std::vector<gpu::Bytes>& buffers, std::uint64_t workgroups,
                const std::optional<gpu::Bytes>& length = {});
  /// The same, with the parameters in a buffer from `uniform`.
  void dispatch_with(gpu::Shader shader, const gpu::Bytes& parameters,
                     const std::vector<gpu::Bytes>& buffers, std::uint64_t workgroups);

  /// Compiles kernels that a later call may need.
  void compile(gpu::Shader shader) const { compile_all({std::move(shader)}); }
  void compile_all(std::vector<gpu::Shader> shaders) const;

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
  void limit(const gpu::Bytes& from, const gpu::Bytes& to, std::uint32_t divisor,
             std::uint32_t most);

  gpu::Device device_;
  ScratchPool& pool_;
  std::uint64_t stand_ins_ = 0;
};

/// Whether the two are the same bytes of the same buffer. Empty arrays are not.
bool are_same_bytes(const gpu::Bytes& a, const gpu::Bytes& b);

/// The shader for Recorder::uniform and Recorder::grid.
gpu::Shader limit_shader();

/// Returns the shader for Recorder::copy if `copies` is set, and otherwise for Recorder::clear.
gpu::Shader move_shader(bool copies);

}  // namespace gpuassay::primitives
