// Scan, reduce, histogram and sort.
#include <algorithm>
#include <bit>

#include "bench/families.hpp"
#include "bench/workloads/workload.hpp"

namespace gpuassay::bench {
namespace {

using primitives::Tuning;

constexpr std::uint64_t period_words = 4 * pattern_period;
const detail::Histogram by_top_byte{.bins = 256, .width_bits = 1 << 24};

std::uint64_t whole_source(const Workbench& bench) { return bench.source().size; }

Pass scan_pass(Workbench& bench, std::uint64_t bytes) {
  const gpu::Bytes output = bench.target().slice(0, bytes);
  return {
      .commands = recorded(bench, detail::Scan{.input = bench.source().slice(0, bytes)}, output),
      .work = 2 * static_cast<double>(bytes),
      .working_set = 2 * bytes,
      .output = output,
      .verify =
          [=, &bench](Verifier& verifier, std::uint64_t /*passes*/) {
            Words expected(period_words);
            for (std::size_t i = 0; i < period_words; ++i) expected[i] = bench.source_sum(0, i);
            verifier.expect_equal(output, expected, bench.source_sum(0, period_words));
          },
      .demand = {{.operations = 1.0 / 8, .bytes = 1}}};
}

/// A pass that reads `bytes` and leaves `expected`.
template <class Request>
Pass summary_pass(Workbench& bench, Request request, std::uint64_t bytes, const Words& expected) {
  const gpu::Bytes output = bench.target().slice(0, expected.size(), 4);
  request.input = bench.source().slice(0, bytes);
  return {.commands = recorded(bench, request, output),
          .work = static_cast<double>(bytes),
          .working_set = bytes,
          .output = output,
          .verify = [=](Verifier& verifier,
                        std::uint64_t /*passes*/) { verifier.expect_equal(output, expected); },
          .demand = {{.operations = 1.0 / 4, .bytes = 1}}};
}

Pass reduce_pass(Workbench& bench, std::uint64_t bytes) {
  return summary_pass(bench, detail::Reduce{}, bytes, {bench.source_sum(0, bytes / 4)});
}

Pass histogram_pass(Workbench& bench, std::uint64_t bytes) {
  Words counts(by_top_byte.bins);
  for (std::uint64_t i = 0; i < std::min(period_words, bytes / 4); ++i) {
    counts[bench.source_word(i) >> 24] += word(base::divide_up(bytes / 4 - i, period_words));
  }
  return summary_pass(bench, by_top_byte, bytes, counts);
}

/// Generates a shuffle of a sorted sequence. The sequence repeats the seeded table, adding `b` at
/// each repeat. `a` is the number of keys minus 1.
gpu::Shader key_generator() {
  return generator("shuffled(i, a) / parameters.period * b + entry(shuffled(i, a))");
}

Pass sort_pass(Workbench& bench, std::uint64_t bytes) {
  const std::uint64_t count = std::bit_floor(bytes / 4);
  const std::uint32_t rise =
      word((std::uint64_t{1} << 32) / base::divide_up(count, pattern_period));
  Words expected(pattern_period);
  for (std::uint32_t i = 0; i < pattern_period; ++i) expected[i] = bench.source_word(i) % rise;
  std::ranges::sort(expected);
  const gpu::Bytes keys = bench.target().slice(0, count, 4);
  const gpu::Bytes sorted = bench.target().slice(count, count, 4);
  return {
      .commands = recorded(bench, detail::Sort{.keys = keys}, sorted),
      .work = static_cast<double>(count),
      .working_set = 3 * keys.size,
      .output = sorted,
      .setup = {generate(bench, key_generator(), keys, expected, word(count - 1), rise)},
      .verify = [=](Verifier& verifier,
                    std::uint64_t /*passes*/) { verifier.expect_equal(sorted, expected, rise); },
      .tuned = {{"keys", static_cast<std::int64_t>(count)}},
      .demand = {{.operations = 4, .bytes = 32}}};
}

template <class Request>
auto shaders_of(const Request& request) {
  return [=](const Tuning& tuning) { return shaders(tuning, request); };
}

primitives::Shaders sort_shaders(const Tuning& tuning) {
  primitives::Shaders all = shaders(tuning, detail::Sort{});
  all.push_back(key_generator());
  return all;
}

}  // namespace

std::vector<Definition> integer_workloads() {
  return {
      {.id = "scan",
       .group = "workloads",
       .unit = "B/s",
       .summary = "The library's exclusive scan of u32",
       .counted = "Bytes read plus bytes written.",
       .checked = "Every prefix sum must equal the host's.",
       .ceiling = {{"copy-linear"}},
       .kernels = {workload_kernel({"scan", shaders_of(detail::Scan{}), whole_source, scan_pass})}},
      {.id = "reduce",
       .group = "workloads",
       .unit = "B/s",
       .summary = "The library's sum of u32",
       .counted = "Bytes read.",
       .checked = "The sum must equal the host's.",
       .ceiling = {{"read-linear"}},
       .kernels = {workload_kernel(
           {"reduce", shaders_of(detail::Reduce{}), whole_source, reduce_pass})}},
      {.id = "histogram",
       .group = "workloads",
       .unit = "B/s",
       .summary = "The library's histogram of u32, in 256 bins",
       .counted = "Bytes read.",
       .checked = "Every count must equal the host's.",
       .ceiling = {{"read-linear"}},
       .kernels = {workload_kernel(
           {"histogram", shaders_of(by_top_byte), whole_source, histogram_pass})}},
      {.id = "sort",
       .group = "workloads",
       .unit = "key/s",
       .summary = "The library's radix sort of u32 keys",
       .counted = "Keys sorted. The ceiling is the rate of copying the keys four times, once for "
                  "each byte of a key.",
       .checked = "The keys are a shuffle of a known rising sequence, and every one must be "
                  "back in its place.",
       .ceiling = {{"copy-linear", 32}},
       .kernels = {
           workload_kernel({"sort", sort_shaders, own_array_bytes, sort_pass,
                            in_words("Keys, a power of two, at least 8192", [](std::uint64_t size) {
                              return size < 8192 ? 0 : std::bit_floor(size);
                            })})}}};
}

}  // namespace gpuassay::bench
