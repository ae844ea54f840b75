#pragma once

#include <string_view>
#include <vector>

#include "gpuassay/batch.hpp"
#include "primitives/recorder.hpp"

namespace gpuassay::primitives {

/// What a Batch holds.
struct Recording {
  gpu::Commands commands;
  /// Set by `prepare`: the commands are recorded only to compile their kernels, and never run.
  bool rehearsal = false;
  /// Set by `shaders_used_by`. See Recorder::listed_shaders.
  std::vector<gpu::Shader>* listed_shaders = nullptr;
};

/// The shaders that `calls` would add to a batch on `device`. None is compiled or run, so the
/// device need not have passed the self-check.
std::vector<gpu::Shader> shaders_used_by(const gpu::Device& device,
                                         const std::function<void(Batch&)>& calls);

/// One call of the public API. It refuses a device that failed the self-check and checks the
/// buffers. The recorded work is passed on only in `finish`, so a call that throws leaves nothing
/// behind.
class Call : public Recorder {
 public:
  Call(Target target, std::string_view function);

  /// Throws invalid_argument unless `holds`.
  void require(bool holds, std::string_view message) const;

  /// Checks an input, which must have `count` elements if `count` is given. Check all inputs before
  /// any output.
  void input(std::string_view name, const std::optional<gpu::Bytes>& array,
             std::optional<std::uint64_t> count = {}, std::uint64_t item_size = 4);

  /// Checks an output, or allocates it, and returns where to write. WebGPU forbids writable
  /// bindings that overlap, and the bindings of two nearby slices of one buffer can overlap. In
  /// that case the result is a detour: a temporary copy of the output, which `finish` copies back.
  gpu::Bytes output(std::string_view name, const std::optional<gpu::Bytes>& array,
                    std::uint64_t count, std::uint64_t item_size = 4);

  /// Like `output`, for a shader that indexes from 0 and binds its inputs as read-only. The result
  /// starts at an aligned offset, in a buffer that no other argument shares. Set `keeps_elements`
  /// unless the shader only writes the output, and writes all of it.
  gpu::Bytes separate_output(std::string_view name, const std::optional<gpu::Bytes>& array,
                             std::uint64_t count, bool keeps_elements = false);

  /// Only checks an output, and returns whether it shares a buffer with an earlier argument.
  bool require_output(std::string_view name, const gpu::Bytes& array, std::uint64_t count,
                      std::uint64_t item_size);

  /// For a shader that indexes from 0: returns `array` if it can be bound as it is, or else a copy.
  gpu::Bytes from_zero(const gpu::Bytes& array);
  gpu::Bytes copy_of(const gpu::Bytes& array);

  /// Throws too_large if `count` elements cannot be bound.
  void require_bindable(std::string_view name, std::uint64_t count, std::uint64_t item_size) const;

  /// Submits the work, or adds it to the batch.
  void finish();

 private:
  struct Argument {
    std::string name;
    gpu::Bytes bytes;
  };

  /// Returns a new buffer to write in place of `array`. `finish` copies the new buffer to `array`.
  gpu::Bytes detour_for(const gpu::Bytes& array, bool keeps_elements);
  bool any_bindings_overlap() const;

  /// Null if the work is submitted at once.
  Recording* recording_;
  std::string_view function_;
  std::vector<Argument> arguments_;
  std::vector<std::pair<gpu::Bytes, gpu::Bytes>> detours_;
};

}  // namespace gpuassay::primitives
