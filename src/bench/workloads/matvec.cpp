// A matrix of weights times a vector. A few rows of whole numbers go through the library's own
// upload, and the device repeats them to make the matrix.
#include <numeric>
#include <random>

#include "base/half.hpp"
#include "bench/families.hpp"
#include "bench/workloads/numbers.hpp"

namespace gpuassay::bench {
namespace {

using primitives::block_weights;
using primitives::group_rows;

/// The shape of the largest layers of today's models. Even in Q4_0 it is too large for a cache.
constexpr std::uint32_t weight_columns = 16384;
constexpr std::uint64_t max_weight_rows = 32768;
constexpr std::uint32_t repeated_rows = 3 * group_rows;

/// Empty if the weights are f16.
using WeightFormat = std::optional<Quantization>;

std::uint64_t weight_row_bytes(WeightFormat format) {
  return format ? weight_columns / block_weights * primitives::stored_block_bytes(*format)
                : std::uint64_t{2} * weight_columns;
}

/// The repeated rows as the device holds them, and their products with `x`.
struct WeightRows {
  Words weights;
  Words scales;
  gpu::Bytes x;
  Words expected;
};

WeightRows weight_rows(const Workbench& bench, WeightFormat format) {
  const gpu::Device& device = bench.device();
  std::mt19937 random(bench.seed());
  WeightRows rows;
  std::vector<float> weights;
  if (format) {
    std::vector<std::byte> blocks(base::host_size(repeated_rows * weight_row_bytes(format)));
    std::ranges::generate(blocks, [&] { return static_cast<std::byte>(random()); });
    for (std::size_t at = 0; at < blocks.size(); at += primitives::stored_block_bytes(*format)) {
      const std::uint16_t scale = base::to_half(std::array{-2, -1, 1, 2}.at(random() % 4));
      std::memcpy(&blocks[at], &scale, 2);
    }
    weights = dequantize(blocks, *format);
    const QuantizedMatrix matrix(bench.context(), blocks, *format, {repeated_rows, weight_columns});
    rows.weights = device.download(matrix.packed().quants);
    rows.scales = device.download(matrix.packed().scales);
  } else {
    std::vector<int> numbers(std::size_t{repeated_rows} * weight_columns);
    std::ranges::generate(numbers, [&] { return static_cast<int>(random() % 512) - 256; });
    weights.assign(numbers.begin(), numbers.end());
    rows.weights = gpu::packed_as("f16", numbers);
  }
  // No sum of these products can pass 2^24.
  std::vector<float> x(weight_columns);
  std::ranges::generate(x, [&] { return static_cast<float>(random() % 7) - 3; });
  rows.x = device.upload(x);
  for (std::size_t first = 0; first < weights.size(); first += weight_columns) {
    rows.expected.push_back(
        float_bits(static_cast<int>(std::inner_product(x.begin(), x.end(), &weights[first], 0.0))));
  }
  return rows;
}

Pass matvec_pass(Workbench& bench, std::uint64_t bytes, WeightFormat format) {
  const auto some = bench.shared("weights " + std::to_string(weight_row_bytes(format)), [&] {
    return std::make_shared<const WeightRows>(weight_rows(bench, format));
  });
  const std::uint32_t rows =
      word(std::max<std::uint64_t>(1, bytes / weight_row_bytes(format) / group_rows) * group_rows);
  const MatvecShape shape{rows, weight_columns};
  const gpu::Bytes weights =
      bench.target().slice(0, rows, some->weights.size() * 4 / repeated_rows);
  const gpu::Bytes scales =
      bench.target().slice(weights.size, some->scales.size() * 4 / repeated_rows * rows);
  gpu::Commands setup{generate(bench, repeater(), weights, some->weights)};
  if (format) setup.emplace_back(generate(bench, repeater(), scales, some->scales));

  const gpu::Bytes output = bench.device().allocate(rows, 4);
  const std::uint64_t size = weights.size + scales.size;
  return {
      .commands =
          format ? recorded(bench,
                            primitives::QuantizedMatvec{{*format, shape, weights, scales}, some->x},
                            output)
                 : recorded(bench, detail::Matvec{true, shape, weights, some->x}, output),
      .work = static_cast<double>(size),
      .working_set = size,
      .output = output,
      .setup = setup,
      .verify = [=](Verifier& verifier,
                    std::uint64_t /*passes*/) { check_floats(verifier, output, some->expected); },
      .tuned = {{"rows", rows}, {"columns", weight_columns}},
      .demand = {
          {.operations = 2.0 * rows * weight_columns / static_cast<double>(size), .bytes = 1}}};
}

Definition matvec_workload(const std::string& id, const std::string& type, WeightFormat format) {
  const auto main_shader = [=](const primitives::Tuning& tuning) {
    const primitives::Shaders all = format ? shaders(tuning, primitives::QuantizedMatvec{{*format}})
                                           : primitives::shaders(tuning, detail::Matvec{true});
    return primitives::Shaders{all.front()};
  };
  const auto extent = [=](const Workbench& bench) {
    return std::min(bench.target().size, max_weight_rows * weight_row_bytes(format));
  };
  return {
      .id = id,
      .group = "workloads",
      .unit = "B/s",
      .summary = "The library's product of " + type + " weights and a vector, up to 32768×16384",
      .counted =
          format ? "The bytes of the weights, with their scales." : "The bytes of the weights.",
      .checked = "Every row's sum must equal the host's.",
      .ceiling = {{"read-linear"}},
      .kernels = {workload_kernel(
          {id,
           main_shader,
           extent,
           [=](Workbench& bench, std::uint64_t bytes) { return matvec_pass(bench, bytes, format); },
           {"Bytes of weights, in steps of 256 KiB"}})}};
}

}  // namespace

std::vector<Definition> matvec_workloads() {
  return {matvec_workload("matvec-f16", "f16", std::nullopt),
          matvec_workload("matvec-q8", "Q8_0", Quantization::q8_0),
          matvec_workload("matvec-q4", "Q4_0", Quantization::q4_0)};
}

}  // namespace gpuassay::bench
