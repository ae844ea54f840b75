#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpuassay/adapter.hpp"
#include "gpuassay/buffer.hpp"
#include "gpuassay/error.hpp"
#include "gpuassay/self_check.hpp"

namespace gpuassay {

namespace primitives {
class Engine;
}

/// Gets each shader's name and WGSL before it is compiled, and returns the WGSL to use in its
/// place. It may be called from several threads at once.
using ShaderRewriter = std::function<std::string(std::string_view name, std::string wgsl)>;

struct ContextOptions {
  AdapterChoice adapter{};
  /// For logging shaders, and for tests that plant a fault.
  ShaderRewriter rewrite_shader{};
};

/// An open device. Copies of a Context share the device. Calls may come from several threads.
///
/// Every mistake that can be detected throws Error. wgpu-native itself can still abort the process
/// when the device is lost, and blocks forever on a kernel that never ends.
class Context {
 public:
  /// Opens the adapter with all its features and its highest limits, unless
  /// AdapterChoice::default_limits is set.
  explicit Context(const ContextOptions& options = {});

  const AdapterInfo& adapter() const;

  /// Runs the self-check unless it has run already. A wrong answer is reported here, not thrown. On
  /// a device that fails the self-check, every computation throws device_incorrect.
  const SelfCheck& self_check() const;

  /// Returns a new buffer of `count` elements, with all bits zero.
  template <class T>
  Buffer<T> allocate(std::size_t count) const {
    return Buffer<T>(allocate_bytes(count, sizeof(T)));
  }

  /// A new buffer that holds a copy of `values`.
  template <std::ranges::contiguous_range Range>
  Buffer<std::ranges::range_value_t<Range>> upload(const Range& values) const {
    auto buffer = allocate<std::ranges::range_value_t<Range>>(std::ranges::size(values));
    write_bytes(buffer.bytes(), std::as_bytes(std::span(values)));
    return buffer;
  }

  /// Copies `values` into `buffer`, which must be as long. Work that was submitted earlier sees the
  /// old elements, and work that is submitted later sees the new ones.
  template <class T>
  void write(const Buffer<T>& buffer, std::type_identity_t<std::span<const T>> values) const {
    write_bytes(buffer.bytes(), std::as_bytes(values));
  }

  /// Waits for the work that was submitted, then copies `buffer` to the host.
  template <class T>
  std::vector<T> download(const Buffer<T>& buffer) const {
    std::vector<T> values(buffer.size());
    read_bytes(buffer.bytes(), std::as_writable_bytes(std::span(values)));
    return values;
  }

  /// The same, into your own memory, which must be as long as `buffer`.
  template <class T>
  void download_into(const Buffer<T>& buffer, std::type_identity_t<std::span<T>> values) const {
    read_bytes(buffer.bytes(), std::as_writable_bytes(values));
  }

  /// Waits for the work that was submitted.
  void wait() const;

  /// The size of the scratch memory that computations share. The scratch memory grows to the
  /// largest need so far, and is kept between calls.
  std::size_t scratch_bytes() const;
  /// Frees the scratch memory, once the recorded work that uses it is done.
  void release_scratch() const;

  /// The internals. Not for direct use.
  explicit Context(std::shared_ptr<primitives::Engine> engine) : engine_(std::move(engine)) {}
  primitives::Engine& engine() const { return detail::unless_moved_from(engine_, "Context"); }

 private:
  detail::Bytes allocate_bytes(std::size_t count, std::size_t item_size) const;
  void write_bytes(const detail::Bytes& to, std::span<const std::byte> from) const;
  void read_bytes(const detail::Bytes& from, std::span<std::byte> to) const;

  std::shared_ptr<primitives::Engine> engine_;
};

}  // namespace gpuassay
