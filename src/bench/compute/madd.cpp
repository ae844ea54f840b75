// A chain of multiply-adds on each element of an array. Its length sets the arithmetic intensity.
#include <algorithm>
#include <array>
#include <bit>

#include "bench/axes.hpp"
#include "bench/compute/madd.wgsl.hpp"
#include "bench/families.hpp"
#include "bench/workloads/workload.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::bench {
namespace {

/// The factor and the addend of the even steps, and then those of the odd steps.
using MaddOperands = std::array<float, 4>;

/// The timed operands. Every step adds a quarter, so the result counts the steps of all passes.
constexpr MaddOperands counting{1, 0.25, 1, 0.25};
/// Operands that also reveal a wrong multiplication. Two steps together add a half.
constexpr MaddOperands scaling{-2, 3, -0.5, 2};

Pass madd_pass(Workbench& bench, const gpu::Shader& shader, std::uint64_t bytes,
               std::uint64_t workgroup_size, std::int64_t ops) {
  // The inputs are odd eighths of both signs, so no step rounds. They never come to zero, whose
  // sign is the device's to choose.
  const auto inputs_after = [&bench](const std::function<float(float)>& change) {
    Words words(pattern_period);
    for (std::size_t i = 0; i < words.size(); ++i) {
      const float x = static_cast<float>(2 * (bench.source_word(i) >> 18) + 1) / 8 - 2048;
      words[i] = std::bit_cast<std::uint32_t>(change(x));
    }
    return words;
  };
  const gpu::Bytes values = bench.target().slice(0, bytes);
  const std::uint64_t threads = bytes / 4;
  const auto dispatch = [=, &bench](const MaddOperands& operands) {
    const auto words = std::bit_cast<std::array<std::uint32_t, 4>>(operands);
    return bench.device().prepare(shader, {words.begin(), words.end()}, {values},
                                  base::divide_up(threads, workgroup_size));
  };
  const gpu::Dispatch setup =
      generate(bench, generator("entry(i)"), values, inputs_after(std::identity()));
  const auto verify = [=, &bench](Verifier& verifier, std::uint64_t passes) {
    verifier.expect_equal(
        values, inputs_after([&](float x) { return x + static_cast<float>(passes * ops) / 8; }));
    bench.device().submit({setup, dispatch(scaling)});
    verifier.expect_equal(values, inputs_after([&](float x) {
                            const float paired = x + static_cast<float>(ops - ops % 4) / 8;
                            return ops % 4 == 0 ? paired : paired * scaling[0] + scaling[1];
                          }));
  };
  return {.commands = {dispatch(counting)},
          .work = static_cast<double>(threads * ops),
          .working_set = bytes,
          .output = values,
          .proof = PassProof::accumulated,
          .setup = {setup},
          .verify = verify,
          .demand = {{.operations = 1, .bytes = 8 / static_cast<double>(ops)}}};
}

KernelVariant madd_at(const measure::Fields& point) {
  const std::int64_t size = value_or(point, "workgroup_size", 64);
  const std::int64_t ops = value_or(point, "ops", 16);
  if (ops % 2 != 0)
    throw Error(ErrorCode::unsupported, "ops must be even: a multiply-add is two operations");
  const StreamingBenchmark benchmark{
      .shader = {wgsl::madd, {{"threads", size}, {"steps", ops / 2}}},
      .pass = [=](Workbench& bench, const gpu::Shader& shader, std::uint64_t bytes) {
        return madd_pass(bench, shader, bytes, size, ops);
      }};
  return with_workgroup_size(fixed_kernel(benchmark, 4 * value_or(point, "threads", 1)), size);
}

}  // namespace

Definition madd() {
  KernelVariant kernel = madd_at({});
  kernel.at = madd_at;
  kernel.parameters = {
      workgroup_size_parameter,
      {"threads", "Elements, each with a thread of its own", 1 << 30, parse_values("2^10..2^26")},
      {"ops", "Operations on each element, an even number", 8192, parse_values("2^2..2^10")}};
  kernel.parameters.front().values = parse_values("2^0..2^8");
  return {
      .id = "madd",
      .group = "on-request",
      .unit = "FLOP/s",
      .summary = "A chain of multiply-adds on each element, in place: `sweep madd`",
      .counted = "Two operations for each multiply-add. Each thread also moves 8 bytes.",
      .checked =
          "The inputs have both signs, no step rounds, and every element must equal the host's.",
      .ceiling = {{"f32-fma-scalar"}},
      .memory_ceiling = {{"copy-linear"}},
      .kernels = {kernel}};
}

}  // namespace gpuassay::bench
