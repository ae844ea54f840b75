// Checks the library's algorithms against exact answers, at sizes that are not multiples of a tile.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "check/tools.hpp"
#include "primitives/sparse_plan.hpp"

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

Answers matmul(const gpu::Device& device, std::uint32_t size) {
  const MatmulShape shape{size % 1999, size % 1931, size % 67};
  const Words a = random_words(std::size_t{shape.m} * shape.k, size, 256);
  const Words b = random_words(std::size_t{shape.k} * shape.n, size + 1, 256);
  return answers(
      device,
      detail::Matmul{false, shape, device.upload(float_bits(a)), device.upload(float_bits(b))},
      float_bits(host_product<std::uint32_t>(a, b, shape)));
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
  const primitives::SparsePlan plan = primitives::plan_rows({device, scratch}, csr, offsets);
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
  return {at_awkward_sizes("scan", scan),           at_awkward_sizes("reduce", reduce),
          at_awkward_sizes("histogram", histogram), at_awkward_sizes("sort", sort),
          at_awkward_sizes("matmul", matmul),       at_awkward_sizes("spmv", spmv)};
}

}  // namespace gpuassay::checks
