// A kernel made from the WGSL for one cell of its output. See batch.hpp for what all computations
// promise.
#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "gpuassay/batch.hpp"
#include "gpuassay/element.hpp"

namespace gpuassay {

/// A number or a bool for WGSL. A number has no suffix there, so it takes the type that it is used
/// with.
class Constant {
 public:
  Constant(bool value) : wgsl_(value ? "true" : "false") {}
  Constant(std::integral auto value) : wgsl_(std::to_string(value)) {}
  /// Throws invalid_argument unless it is finite.
  Constant(double value);

  const std::string& wgsl() const { return wgsl_; }

 private:
  std::string wgsl_;
};

struct KernelOptions {
  /// The names of the arrays that the kernel is called with, each of f32, u32 or i32.
  std::vector<std::string> inputs{};
  /// Of the output, in one to three dimensions. Cells that differ in the last are neighbours.
  std::vector<std::size_t> shape;
  std::map<std::string, Constant> constants{};
  /// WGSL statements that return the cell at `i`, `j` and `k`: a u32 for each dimension.
  std::string body;
  /// Functions for the body. Names that start with `gpuassay_` are taken.
  std::string declarations{};
};

namespace detail {

struct KernelInput {
  ElementType type;
  Bytes bytes;
};

Bytes run_kernel(Target target, const KernelOptions& options, ElementType type,
                 const std::vector<KernelInput>& inputs, const std::optional<Bytes>& output);

}  // namespace detail

/// It is compiled by the first call, which throws shader_compile with the line and column in the
/// body. Each input is a Buffer, or a contiguous range, which is uploaded.
template <Element Cell = float>
class Kernel {
 public:
  Kernel(Context context, KernelOptions options)
      : context_(std::move(context)), options_(std::move(options)) {}

  /// The result stays on the device.
  template <class... Inputs>
  Buffer<Cell> operator()(const Inputs&... inputs) const {
    return Buffer<Cell>(detail::run_kernel(context_, options_, detail::element_type<Cell>,
                                           {input(inputs)...}, std::nullopt));
  }

  /// The same as a part of a batch, or with an output that exists already.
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
