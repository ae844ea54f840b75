#pragma once

#include <string_view>
#include <vector>

#include "gpuassay/batch.hpp"
#include "primitives/recorder.hpp"

namespace gpuassay::primitives {

/// What a Batch holds.
struct Recording {
  gpu::Commands commands;
  bool rehearsal = false;
};

/// One call of the public API. It refuses a device that failed the self-check, checks the buffers,
/// and passes on what was recorded only when it is finished.
class Call : public Recorder {
 public:
  Call(Target target, std::string_view function);

  /// Throws invalid_argument unless `holds`.
  void require(bool holds, std::string_view message) const;

  /// Checks an input, which must have `count` elements if that is given. Inputs come before
  /// outputs.
  void input(std::string_view name, const std::optional<gpu::Bytes>& array,
             std::optional<std::uint64_t> count = {}, std::uint64_t item_size = 4);

  /// Checks an output, or allocates it, and returns where to write. WebGPU forbids writable
  /// bindings that overlap, as those of close neighbours in a buffer would, so that may be a copy
  /// of the output, which `finish` copies back.
  gpu::Bytes output(std::string_view name, const std::optional<gpu::Bytes>& array,
                    std::uint64_t count, std::uint64_t item_size = 4);

  /// The same for a shader that overwrites every element, counts them from 0 and binds its inputs
  /// as read-only. The result starts at an aligned offset, in a buffer that no input shares.
  gpu::Bytes separate_output(std::string_view name, const std::optional<gpu::Bytes>& array,
                             std::uint64_t count);

  /// Throws too_large if `count` elements cannot be bound.
  void require_bindable(std::string_view name, std::uint64_t count, std::uint64_t item_size) const;

  /// Submits the work, or adds it to the batch.
  void finish();

 private:
  struct Argument {
    std::string_view name;
    gpu::Bytes bytes;
  };

  /// Checks an output, and returns whether it shares a buffer with an earlier argument.
  bool add_output(std::string_view name, const gpu::Bytes& array, std::uint64_t count,
                  std::uint64_t item_size);
  /// A new buffer to write in place of `array`, which `finish` copies to it.
  gpu::Bytes detour_for(const gpu::Bytes& array);
  bool any_bindings_overlap() const;

  Batch* batch_;
  std::string_view function_;
  std::vector<Argument> arguments_;
  std::vector<std::pair<gpu::Bytes, gpu::Bytes>> detours_;
};

}  // namespace gpuassay::primitives
