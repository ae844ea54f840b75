// Runs small kernels that visit each node or arc. A .wgsl file holds several such kernels, each
// written as a function `visit` that takes the index. each.wgsl declares the kernel's arguments and
// calls `visit`.
#pragma once

#include <bit>

#include "gpu/device.hpp"
#include "gpuassay/batch.hpp"

namespace gpuassay::graph {

using Words = Buffer<std::uint32_t>;
using Floats = Buffer<float>;
using Vec4 = std::array<float, 4>;
using Vectors = Buffer<Vec4>;
using WordPair = std::array<std::uint32_t, 2>;
using WordPairs = Buffer<WordPair>;

/// The threads in a workgroup of `each`.
inline constexpr std::int64_t each_threads = 256;

template <class T>
inline constexpr std::string_view wgsl_type = "u32";
template <>
inline constexpr std::string_view wgsl_type<float> = "f32";
template <>
inline constexpr std::string_view wgsl_type<Vec4> = "vec4f";
template <>
inline constexpr std::string_view wgsl_type<WordPair> = "vec2u";

/// An argument of a kernel: either an array, which must begin at the start of its buffer, or a
/// number, which the kernel reads as `p.<name>`.
struct Argument {
  std::string declaration;
  std::variant<gpu::Bytes, std::uint32_t> value;
};

template <class T>
Argument reads(const std::string& name, const Buffer<T>& array) {
  return {"<storage, read> " + name + ": array<" + std::string(wgsl_type<T>) + ">", array.bytes()};
}

template <class T>
Argument writes(const std::string& name, const Buffer<T>& array) {
  return {"<storage, read_write> " + name + ": array<" + std::string(wgsl_type<T>) + ">",
          array.bytes()};
}

/// An array of atomics, for words that several threads write.
inline Argument shares(const std::string& name, const Words& array) {
  return {"<storage, read_write> " + name + ": array<atomic<u32>>", array.bytes()};
}

inline Argument whole(const std::string& name, std::uint64_t value) {
  return {name + ": u32", gpu::word(value)};
}

inline Argument flag(const std::string& name, bool value) { return whole(name, value ? 1 : 0); }

inline Argument real(const std::string& name, double value) {
  return {name + ": f32", std::bit_cast<std::uint32_t>(static_cast<float>(value))};
}

/// Names one kernel of a .wgsl file, with the template values and helper files that it needs.
struct Step {
  gpu::ShaderTemplate file;
  std::string kernel;
  std::map<std::string, gpu::ShaderValue> values{};
  std::vector<gpu::ShaderTemplate> helpers{};
};

gpu::Shader shader_of(const Step& step, const std::vector<Argument>& arguments, bool sums);

void each(Target target, const Step& step, std::uint64_t count,
          const std::vector<Argument>& arguments);

/// Like `each`, for a `visit` that returns a vec4f. The results are summed, always in the same
/// order, into `total`.
void sum_each(Target target, const Step& step, std::uint64_t count,
              const std::vector<Argument>& arguments, const Vectors& total);

/// Returns a buffer in which a kernel can say how many workgroups a later kernel needs. See
/// `set_grid` in rounds.wgsl.
Words make_grid(const Context& context);

/// For a kernel whose threads work together. It is written as a function `work`, which takes the
/// workgroup's index and the thread's lane, and `step` must have the value "threads".
void each_group(Target target, const Step& step, const Words& grid,
                const std::vector<Argument>& arguments);

/// Submits the work of `round` `times` times over, and keeps the work.
void repeat(const Batch& round, std::size_t times);

}  // namespace gpuassay::graph
