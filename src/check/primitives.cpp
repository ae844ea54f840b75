// Checks the library's algorithms against exact answers, at sizes that are not multiples of a tile.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "check/tools.hpp"
#include "primitives/dense/product.hpp"
#include "primitives/sparse/sparse_plan.hpp"

namespace gpuassay::checks {
namespace {

/// The device's answer, and the expected answer.
using Answers = std::pair<Words, Words>;

template <class Request>
Answers answers(const gpu::Device& device, const Request& request, Words expected) {
  const gpu::Bytes output = poisoned(device, expected.size());
  submit(device, request, output);
  return {device.download(output), std::move(expected)};
}

Answers scan(const gpu::Device& device, std::uint32_t size) {
  Words words = random_words(size, size);
  const detail::Scan request{.input = device.upload(words)};
  std::exclusive_scan(words.begin(), words.end(), words.begin(), 0U);
  return answers(device, request, words);
}

Answers reduce(const gpu::Device& device, std::uint32_t size) {
  const Words words = random_words(size, size);
  return answers(device, detail::Reduce{.input = device.upload(words)},
                 {std::reduce(words.begin(), words.end())});
}

Answers histogram(const gpu::Device& device, std::uint32_t size) {
  const Words words = random_words(size, size, 1000);
  Words counts(301);
  for (const std::uint32_t value : words) {
    if (value / 3 < counts.size()) ++counts[value / 3];
  }
  return answers(device,
                 detail::Histogram{.bins = 301, .width_bits = 3, .input = device.upload(words)},
                 counts);
}

/// Each answer holds the sorted keys, followed by the original index of each key.
Answers sort(const gpu::Device& device, std::uint32_t size) {
  Words keys = random_words(size, size);
  for (std::uint32_t& key : keys) key &= 0xf0330f81;  // So that many are equal.
  Words order(size);
  std::iota(order.begin(), order.end(), 0);
  const detail::Sort request{.keys = device.upload(keys), .values = device.upload(order)};
  std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return keys[i]; });
  std::ranges::sort(keys);
  auto [found, expected] = answers(device, request, keys);
  std::ranges::copy(device.download(request.values.value_or(gpu::Bytes{})),
                    std::back_inserter(found));
  std::ranges::copy(order, std::back_inserter(expected));
  return {found, expected};
}

/// Whole numbers from -128 to 127.
std::vector<int> random_bytes(std::size_t count, std::uint32_t seed) {
  std::vector<int> numbers;
  for (const std::uint32_t bits : random_words(count, seed, 256))
    numbers.push_back(static_cast<int>(bits) - 128);
  return numbers;
}

template <detail::Operands Type>
Answers matmul(const gpu::Device& device, std::uint32_t size) {
  const MatmulShape shape{size % 1999, size % 1931, size % 67};
  const std::vector<int> a = random_bytes(std::size_t{shape.m} * shape.k, size);
  const std::vector<int> b = random_bytes(std::size_t{shape.k} * shape.n, size + 1);
  const auto upload = [&](const std::vector<int>& numbers) {
    return device.upload(gpu::packed_as(primitives::wgsl_name(Type), numbers))
        .slice(0, numbers.size(), primitives::operand_bytes(Type));
  };
  return answers(device, detail::Matmul{Type, shape, upload(a), upload(b)},
                 gpu::packed_as(primitives::sum_type(Type), host_product<int>(a, b, shape)));
}

/// Each answer holds the products with f16, Q8_0 and Q4_0 weights.
Answers matvec(const gpu::Device& device, std::uint32_t size) {
  const MatvecShape shape{size % 131, size % 167 * 32};
  std::vector<int> x = random_bytes(shape.columns, size);
  for (int& number : x) number /= 16;
  const gpu::Bytes on_device = device.upload(gpu::packed_as("f32", x));
  // Every block starts with -8, so Q4_0 holds these weights exactly.
  std::vector<int> weights = random_bytes(std::size_t{shape.rows} * shape.columns, size + 1);
  for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = i % 32 == 0 ? -8 : weights[i] / 16;

  Answers all;
  const auto add = [&](const auto& request) {
    const auto sums = host_product<int>(weights, x, {shape.rows, 1, shape.columns});
    const auto [found, expected] = answers(device, request, gpu::packed_as("f32", sums));
    all.first.insert(all.first.end(), found.begin(), found.end());
    all.second.insert(all.second.end(), expected.begin(), expected.end());
  };
  const auto quantized = [&](Quantization format) {
    const auto blocks = quantize(std::vector<float>(weights.begin(), weights.end()), format);
    return primitives::QuantizedMatvec{primitives::pack_weights(device, format, shape, blocks),
                                       on_device};
  };
  add(detail::Matvec{true, shape, device.upload(gpu::packed_as("f16", weights)), on_device});
  add(quantized(Quantization::q4_0));
  // With 127 in place of -8, so does Q8_0.
  for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = i % 32 == 0 ? 127 : weights[i] * 15;
  add(quantized(Quantization::q8_0));
  // Zero may come out with either sign.
  std::ranges::replace(all.first, 0x80000000, 0U);
  return all;
}

Answers spmv(const gpu::Device& device, std::uint32_t size) {
  const std::uint32_t rows = size / 16 + 1;
  Words offsets = random_words(rows + 1, size, 20);
  offsets[rows / 2] = size / 8;
  std::exclusive_scan(offsets.begin(), offsets.end(), offsets.begin(), 0U);
  const Words x = random_words(size + 1, size, 8);
  const Words columns = random_words(offsets.back(), size + 1, size + 1);
  const Words weights = random_words(offsets.back(), size + 2, 8);
  Words sums(rows);
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::uint32_t entry = offsets[row]; entry < offsets[row + 1]; ++entry)
      sums[row] += weights[entry] * x[columns[entry]];
  }
  const Csr csr{size + 1, Buffer<std::uint32_t>(device.upload(offsets)),
                Buffer<std::uint32_t>(device.upload(columns)),
                Buffer<float>(device.upload(float_bits(weights)))};
  primitives::ScratchPool scratch;
  const primitives::SparsePlan plan = primitives::plan_rows({device, scratch}, csr);
  return answers(device, primitives::Spmv{&plan, device.upload(float_bits(x))}, float_bits(sums));
}

Definition at_awkward_sizes(const std::string& name,
                            Answers (*compute)(const gpu::Device&, std::uint32_t)) {
  return {"primitive-" + name, "primitives",
          fmt::format("The library's {} is wrong on this device, and any kernel that uses "
                      "workgroup memory may be wrong too.",
                      name),
          [=](const gpu::Device& device) {
            const Words sizes{0, 1, 2, 33, 255, 1025, 1900, 5121, 16383, 16385, 65537, 1100003};
            std::optional<Check> failure;
            for (const std::uint32_t size : sizes) {
              const auto [found, expected] = compute(device, size);
              failure = difference(fmt::format("the output at size {}", size), found, expected);
              if (failure) break;
            }
            return judge(failure,
                         fmt::format("exact at {} sizes from 0 to {}", sizes.size(), sizes.back()));
          }};
}

}  // namespace

std::vector<Definition> primitive_checks() {
  return {at_awkward_sizes("scan", scan),
          at_awkward_sizes("reduce", reduce),
          at_awkward_sizes("histogram", histogram),
          at_awkward_sizes("sort", sort),
          at_awkward_sizes("matmul", matmul<detail::Operands::f32>),
          at_awkward_sizes("matmul-i8", matmul<detail::Operands::i8>),
          at_awkward_sizes("matvec", matvec),
          at_awkward_sizes("spmv", spmv)};
}

}  // namespace gpuassay::checks
