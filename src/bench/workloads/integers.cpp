// Scan, reduce and histogram.
#include <algorithm>

#include "bench/families.hpp"
#include "bench/workloads/workload.hpp"

namespace gpuassay::bench {
namespace {

const detail::Histogram by_top_byte{.bins = 256, .width_bits = 1 << 24};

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
       .kernels = {
           workload_kernel({"histogram", shaders_of(by_top_byte), whole_source, histogram_pass})}}};
}

}  // namespace gpuassay::bench
