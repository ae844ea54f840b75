// A custom kernel: you write the WGSL that computes one cell (element) of the output, and the
// library runs it for every cell. See batch.hpp for what all computations promise.
#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "gpuassay/batch.hpp"
#include "gpuassay/element.hpp"
#include "gpuassay/scalar.hpp"

namespace gpuassay {

/// A number or a bool to pass to WGSL as a constant. A number is written with no type suffix, so it
/// takes the type of the expression that uses it.
class Constant {
 public:
  Constant(bool value) : wgsl_(value ? "true" : "false") {}
  Constant(std::integral auto value) : wgsl_(std::to_string(value)) {}
  /// Throws invalid_argument unless `value` is finite.
  Constant(double value);

  const std::string& wgsl() const { return wgsl_; }

 private:
  std::string wgsl_;
};

struct KernelOptions {
  /// The names of the arrays that the kernel is called with, each of f32, u32 or i32.
  std::vector<std::string> inputs{};
  /// The size of the output in each of its one to three dimensions. The output is row-major.
  std::vector<std::size_t> shape;
  /// Each new value of a constant compiles the kernel again. For a number that changes, use
  /// `parameters`.
  std::map<std::string, Constant> constants{};
  /// WGSL statements that return the value of one cell. The cell's indices are the u32 values `i`,
  /// `j` and `k`, one for each dimension. An input, constant or parameter with the name of such an
  /// index throws invalid_argument.
  std::string body;
  /// WGSL functions that the body may call. Names that start with `gpuassay_` are reserved.
  std::string declarations{};
  /// Numbers that the WGSL uses by name, with their first values. Kernel::with changes them.
  Scalars parameters{};
  /// How many cells to compute, in row-major order.
  Length length{};
};

namespace detail {

struct KernelInput {
  ElementType type;
  Bytes bytes;
};

Bytes run_kernel(Target target, const KernelOptions& options, ElementType type,
                 const std::vector<KernelInput>& inputs, const std::optional<Bytes>& output);

KernelOptions with_parameters(KernelOptions options, const Scalars& parameters);

}  // namespace detail

/// The first call compiles the kernel. A mistake throws shader_compile, with its line and column in
/// the body. Each input is a Buffer, or a contiguous range, which is uploaded.
template <Element Cell = float>
class Kernel {
 public:
  Kernel(Context context, KernelOptions options)
      : context_(std::move(context)), options_(std::move(options)) {}

  /// Returns this kernel with new values for some of its parameters, which needs no new compile.
  /// Each parameter keeps the type of its first value.
  [[nodiscard]] Kernel with(const Scalars& parameters) const {
    return {context_, detail::with_parameters(options_, parameters)};
  }

  /// Runs the kernel into a new buffer, which stays on the device.
  template <class... Inputs>
  Buffer<Cell> operator()(const Inputs&... inputs) const {
    return Buffer<Cell>(detail::run_kernel(context_, options_, detail::element_type<Cell>,
                                           {input(inputs)...}, std::nullopt));
  }

  /// Runs the kernel into an existing buffer. `target` may be a Batch.
  ///
  /// `output` may be one of the inputs, and every cell then sees that input's old elements. This is
  /// free if the kernel has one dimension and reads that input only as `name[i]`. Otherwise it
  /// costs a copy.
  template <class... Inputs>
  void into(Target target, const Buffer<Cell>& output, const Inputs&... inputs) const {
    detail::run_kernel(target, options_, detail::element_type<Cell>, {input(inputs)...},
                       output.bytes());
  }

 private:
  template <Element T>
  static detail::KernelInput input(const Buffer<T>& buffer) {
    return {detail::element_type<T>, buffer.bytes()};
  }

  template <std::ranges::contiguous_range Range>
  detail::KernelInput input(const Range& values) const {
    return input(context_.upload(values));
  }

  Context context_;
  KernelOptions options_;
};

}  // namespace gpuassay
