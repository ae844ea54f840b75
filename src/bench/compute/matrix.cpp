// The peak rate of the matrix units. The operands are small whole numbers, so every sum is exact.
#include <fmt/format.h>

#include <numeric>
#include <random>

#include "bench/compute/matrix_chains.wgsl.hpp"
#include "bench/families.hpp"
#include "bench/looped.hpp"

namespace gpuassay::bench {
namespace {

constexpr std::size_t matrix_chains = 8;
constexpr std::size_t matrix_steps = 4;

/// The lines of matrix_chains.wgsl: the rows of both sets of left fragments, then the columns of
/// the right fragments.
///
/// All are from -1 to 1, except that the second set is minus the first, plus one in each row. So
/// the operands are dense, yet two trips change a sum by at most `matrix_steps`, which f16 can
/// follow.
std::vector<int> matrix_lines(const gpu::MatrixShape& shape, std::uint32_t seed) {
  const std::size_t k = word(shape.k);
  const std::size_t set = matrix_steps * word(shape.m) * k;
  std::mt19937 random(seed);
  std::vector<int> numbers(2 * set + matrix_chains * word(shape.n) * k);
  for (int& number : numbers) number = static_cast<int>(random() % 3) - 1;
  for (std::size_t i = 0; i < set; ++i) numbers[set + i] = -numbers[i];
  for (std::size_t row = 0; row < set; row += k) ++numbers[set + row + random() % k];
  return numbers;
}

/// The most trips after which every partial sum is still exact.
std::uint64_t exact_trips(const gpu::MatrixShape& shape) {
  if (shape.result != "f16") return max_trips;
  return 2 * (2048 / matrix_steps - 3 * shape.k);
}

Words expected_sums(const gpu::MatrixShape& shape, const LoopedBenchmark::Run& run) {
  const std::vector<int> numbers = matrix_lines(shape, run.seed);
  const std::size_t m = word(shape.m);
  const std::size_t n = word(shape.n);
  const auto line = [&](std::size_t index) {
    return std::span(numbers).subspan(index * word(shape.k), word(shape.k));
  };
  std::vector<int> sums(matrix_chains * m * n);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const auto column = line(2 * matrix_steps * m + i / (m * n) * n + i % n);
    for (std::size_t step = 0; step < 2 * matrix_steps; ++step) {
      const auto row = line(step * m + i / n % m);
      const auto uses = static_cast<int>(step < matrix_steps ? (run.trips + 1) / 2 : run.trips / 2);
      sums[i] += uses * std::inner_product(row.begin(), row.end(), column.begin(), 0);
    }
  }
  return gpu::packed_as(shape.result, sums);
}

/// Nothing if a subgroup's sums do not come to whole words for each thread.
std::optional<KernelVariant> matrix_kernel(const std::string& id, const gpu::MatrixShape& shape,
                                           const primitives::Tuning& tuning,
                                           std::uint64_t all_threads) {
  const std::int64_t size = tuning.matrix_units.max_subgroup_size;
  const std::int64_t subgroups = std::max<std::int64_t>(1, 128 / std::max<std::int64_t>(size, 32));
  const std::int64_t line_words = shape.k * gpu::bytes_of_type(shape.input) / 4;
  const std::int64_t unit_words = std::gcd(line_words, 4);
  const std::int64_t output_bytes =
      std::int64_t{matrix_chains} * shape.m * shape.n * gpu::bytes_of_type(shape.result);
  if (output_bytes % (4 * size) != 0) return std::nullopt;

  const gpu::Shader shader = gpu::on_matrix_units(
      shape, {wgsl::matrix_chains,
              {{"subgroups", subgroups},
               {"threads", subgroups * size},
               {"chains", std::int64_t{matrix_chains}},
               {"steps", std::int64_t{matrix_steps}},
               {"unit", unit_words == 1 ? "u32" : fmt::format("vec{}u", unit_words)},
               {"line_units", line_words / unit_words}},
              id});
  KernelVariant kernel = looped_kernel(
      {.shader = shader,
       .threads = static_cast<int>(subgroups * size),
       .work_per_trip = 2.0 * matrix_chains * matrix_steps *
                        static_cast<double>(shape.m * shape.n * shape.k) /
                        static_cast<double>(size),
       .words_per_thread = static_cast<int>(output_bytes / 4 / size),
       .period = static_cast<int>(size),
       .trips = {.ample = 128, .max = exact_trips(shape)},
       .expected = [=](const LoopedBenchmark::Run& run) { return expected_sums(shape, run); },
       .input =
           [=](std::uint32_t seed) {
             return gpu::packed_as(shape.input, matrix_lines(shape, seed));
           }},
      all_threads);
  kernel.shape = {{"fragment", shape.name()}};
  kernel.job = [=, make = kernel.job](Workbench& bench, std::uint64_t work) {
    gpu::require_accepted(bench.device(), shader);
    return make(bench, work);
  };
  return kernel;
}

KernelVariant every_shape(const std::string& id, const std::string& input,
                          const std::string& result, std::uint64_t all_threads = 0) {
  const auto on_device = [=](const primitives::Tuning& tuning) {
    std::vector<KernelVariant> kernels;
    for (const gpu::MatrixShape& shape : tuning.matrix_units.shapes_for(input, result)) {
      if (auto kernel = matrix_kernel(id, shape, tuning, all_threads))
        kernels.push_back(std::move(*kernel));
    }
    if (!kernels.empty()) return kernels;
    throw Error(
        ErrorCode::unsupported,
        fmt::format("this device's matrix units list no shape for {} with {} sums", input, result));
  };
  return {.on_device = on_device,
          .parameters = {threads_parameter},
          .at = [=](const measure::Fields& point) {
            return every_shape(id, input, result, value_or(point, "threads", 0));
          }};
}

Definition matrix_probe(const std::string& id, const std::string& input,
                        const std::string& result) {
  std::vector needs{Feature::matrices};
  if (input == "f16") needs.push_back(Feature::f16);
  return {.id = id,
          .group = "matrix",
          .unit = input == "i8" ? "OP/s" : "FLOP/s",
          .needs = needs,
          .summary = fmt::format("Matrix units, multiplying {} with {} sums", input, result),
          .counted = "Two operations for each multiply-add, with the fastest shape of fragment.",
          .checked = "Every subgroup's sums over the whole run must equal the host's.",
          .kernels = {every_shape(id, input, result)}};
}

}  // namespace

std::vector<Definition> matrix_probes() {
  return {matrix_probe("matrix-f16", "f16", "f16"), matrix_probe("matrix-f16-f32", "f16", "f32"),
          matrix_probe("matrix-f32", "f32", "f32"), matrix_probe("matrix-i8", "i8", "i32")};
}

}  // namespace gpuassay::bench
