// A whole WGSL compute shader of your own, run on the library's buffers. Use it where a Kernel
// (kernel.hpp) is not enough: to scatter, to write several outputs, or to use atomics or workgroup
// memory. See batch.hpp for what all computations promise.
//
// wgpu-native does not zero workgroup memory, although WGSL promises that it does.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "gpuassay/batch.hpp"

namespace gpuassay {

struct RawKernelOptions {
  /// The WGSL. The bindings that the entry point uses must be buffers.
  std::string source;
  std::string entry = "main";
  /// The values of `override` constants, by name.
  std::map<std::string, double> overrides{};
};

/// What one `var<storage>` or `var<uniform>` of the shader is bound to.
class Binding {
 public:
  /// WebGPU cannot bind nothing, so the shader sees an empty buffer as 256 bytes of zeros.
  template <class T>
  Binding(const Buffer<T>& buffer) : content_(buffer.bytes()) {}

  /// A copy of a number or a struct, for a binding that the shader only reads. A struct must have
  /// the padding that WGSL gives it.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  static Binding value(const T& host) {
    return Binding(std::as_bytes(std::span(&host, 1)));
  }

  /// The internals. Not for direct use.
  using Content = std::variant<detail::Bytes, std::vector<std::byte>>;
  explicit Binding(std::span<const std::byte> bytes)
      : content_(std::vector(bytes.begin(), bytes.end())) {}
  const Content& content() const { return content_; }

 private:
  Content content_;
};

/// Every binding that the entry point uses, by the name of its variable.
using Bindings = std::map<std::string, Binding>;

/// How many workgroups to run along each axis. More than the device allows throws too_large.
struct Workgroups {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;
};

/// Like Workgroups, for numbers that the device computes. If one is over the device's limit,
/// WebGPU runs nothing.
struct IndirectWorkgroups {
  /// x, and optionally y and z.
  Buffer<std::uint32_t> counts;
  /// x is divided by this, rounding up. To get a thread for each of `counts[0]` items, set this to
  /// the workgroup size.
  std::uint32_t per_workgroup = 1;
};

/// The first dispatch compiles the shader. A mistake throws shader_compile, with its line and
/// column.
class RawKernel {
 public:
  explicit RawKernel(RawKernelOptions options) : options_(std::move(options)) {}

  void dispatch(Target target, const Bindings& bindings, Workgroups workgroups) const;
  void dispatch_indirect(Target target, const Bindings& bindings,
                         const IndirectWorkgroups& workgroups) const;

 private:
  RawKernelOptions options_;
};

}  // namespace gpuassay
