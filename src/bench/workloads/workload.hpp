// What the workloads share. They time the library's own algorithms, on inputs whose answers repeat
// with a prime period, so that the host works out one period and the device compares the rest.
#pragma once

#include <cstring>

#include "bench/streaming.hpp"
#include "primitives/algorithms.hpp"

namespace gpuassay::bench {

inline Sizing in_words(std::string meaning, std::function<std::uint64_t(std::uint64_t)> fit) {
  return {std::move(meaning), std::move(fit), [](std::uint64_t size) { return size * 4; }};
}

/// A benchmark of one library algorithm. Its inputs are in the workbench's source buffer, or are
/// generated in the target buffer by the setup of its pass.
struct Workload {
  std::string id;
  std::function<primitives::Shaders(const primitives::Tuning&)> shaders;
  /// The bytes of the longest pass.
  std::function<std::uint64_t(const Workbench&)> extent;
  std::function<Pass(Workbench&, std::uint64_t bytes)> pass;
  Sizing sizing = in_words("Elements", [](std::uint64_t size) { return size; });
  /// See KernelVariant::rehearse.
  std::function<void(Batch&)> rehearse{};
};

KernelVariant workload_kernel(const Workload& workload);

/// The words in one period of the workbench's source.
inline constexpr std::uint64_t period_words = 4 * pattern_period;

inline std::uint64_t whole_source(const Workbench& bench) { return bench.source().size; }

/// The `shaders` of a Workload: those of `request`, and then `more`.
template <class Request>
auto shaders_of(const Request& request, const primitives::Shaders& more = {}) {
  return [=](const primitives::Tuning& tuning) {
    primitives::Shaders all = shaders(tuning, request);
    all.insert(all.end(), more.begin(), more.end());
    return all;
  };
}

template <class Request, class Output>
gpu::Commands recorded(const Workbench& bench, const Request& request, const Output& output) {
  primitives::ScratchPool scratch;
  primitives::Recorder recorder(bench.device(), scratch);
  record(recorder, request, output);
  return std::move(recorder.commands);
}

/// The commands that `calls` of the public API put into a batch.
gpu::Commands recorded(const Context& context, const std::function<void(Batch&)>& calls);

/// Returns the bits of `words` as an array of `T`.
template <class T>
std::vector<T> words_as(const Words& words) {
  std::vector<T> values(words.size() * 4 / sizeof(T));
  std::memcpy(values.data(), words.data(), values.size() * sizeof(T));
  return values;
}

/// Throws device_incorrect unless element `index` is within `bound` of what is expected.
void require_close(std::uint64_t index, float found, double expected, double bound);

/// The bytes of the longest array that a workload makes: a power of two, at most an eighth of the
/// target.
std::uint64_t own_array_bytes(const Workbench& bench);

/// Makes word `i` of an array by an expression, which may use the functions of generate.wgsl and
/// the run-time values `a` and `b`.
gpu::Shader generator(const std::string& expression);
gpu::Dispatch generate(const Workbench& bench, const gpu::Shader& generator,
                       const gpu::Bytes& array, const Words& table, std::uint32_t a = 0,
                       std::uint32_t b = 0);

}  // namespace gpuassay::bench
