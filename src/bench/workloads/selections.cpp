// select, the two reductions of segments, and top-k.
#include <algorithm>
#include <numeric>
#include <random>

#include "bench/families.hpp"
#include "bench/workloads/workload.hpp"

namespace gpuassay::bench {
namespace {

/// One period of the source is cut into this many segments, which makes about 16 values each.
constexpr std::uint32_t period_segments = 1021;
constexpr std::uint32_t top_count = 100;

detail::Select lower_half() { return {.criterion = Predicate{"x < 0x80000000u"}}; }

/// A pass covers whole periods of the source.
Sizing in_periods() {
  return in_words("Elements, in steps of " + std::to_string(period_words),
                  [](std::uint64_t size) { return size / period_words * period_words; });
}

std::uint64_t periods_in(std::uint64_t bytes) {
  return std::max<std::uint64_t>(1, bytes / 4 / period_words);
}

/// Fills in what is the same for every pass here, whose work is the `bytes` that it must read.
Pass reading_pass(std::uint64_t bytes, Pass pass) {
  pass.work = static_cast<double>(bytes);
  pass.working_set = bytes;
  pass.demand = {{.operations = 1.0 / 4, .bytes = 1}};
  return pass;
}

Pass select_pass(Workbench& bench, std::uint64_t bytes) {
  const std::uint64_t periods = periods_in(bytes);
  Words kept;
  for (std::uint64_t i = 0; i < period_words; ++i) {
    if (bench.source_word(i) < 0x80000000) kept.push_back(bench.source_word(i));
  }
  detail::Select select = lower_half();
  select.input = bench.source().slice(0, periods * period_words, 4);
  const gpu::Bytes count = select.count.emplace(bench.device().allocate(4));
  const gpu::Bytes output = bench.target().slice(0, periods * kept.size(), 4);
  return reading_pass(select.input.size + output.size,
                      {.commands = recorded(bench, select, output),
                       .output = output,
                       .setup = {bench.fill_with(count, gpu::poison)},
                       .verify = [=](Verifier& verifier, std::uint64_t /*passes*/) {
                         verifier.expect_equal(output, kept);
                         verifier.expect_equal(count, {word(output.size / 4)});
                       }});
}

/// The segments of one period. The nth longest is about 1/n as long as the longest.
struct SkewedSegments {
  explicit SkewedSegments(const Workbench& bench) : starts(period_segments) {
    Words lengths(period_segments);
    for (std::uint32_t n = 0; n < period_segments; ++n) lengths[n] = 2200 / (n + 1);
    lengths.front() += word(period_words) - std::reduce(lengths.begin(), lengths.end());
    std::shuffle(lengths.begin(), lengths.end(), std::mt19937(bench.seed()));
    std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0U);
    for (std::uint32_t s = 0; s < period_segments; ++s) {
      sums.push_back(bench.source_sum(starts[s], lengths[s]));
      owners.insert(owners.end(), lengths[s], s);
    }
  }

  Words starts;
  Words sums;
  /// The segment of each value.
  Words owners;
};

/// Repeats the table, adding `a` at each repeat.
gpu::Shader rising_generator() { return generator("i / parameters.period * a + entry(i)"); }

Pass segmented_pass(Workbench& bench, std::uint64_t bytes) {
  const std::uint64_t periods = periods_in(bytes);
  const SkewedSegments segments(bench);
  const detail::Segmented reduce{
      .values = bench.source().slice(0, periods * period_words, 4),
      .offsets = bench.target().slice(0, periods * period_segments + 1, 4)};
  const gpu::Bytes sums = bench.device().allocate(periods * period_segments, 4);
  return reading_pass(reduce.values.size + reduce.offsets.size,
                      {.commands = recorded(bench, reduce, sums),
                       .output = sums,
                       .setup = {generate(bench, rising_generator(), reduce.offsets,
                                          segments.starts, period_words)},
                       .verify = [=](Verifier& verifier, std::uint64_t /*passes*/) {
                         verifier.expect_equal(sums, segments.sums);
                       }});
}

Pass by_key_pass(Workbench& bench, std::uint64_t bytes) {
  const std::uint64_t periods = periods_in(bytes);
  const SkewedSegments segments(bench);
  const detail::ReduceByKey reduce{.keys = bench.target().slice(0, periods * period_words, 4),
                                   .values = bench.source().slice(0, periods * period_words, 4)};
  const gpu::Device& device = bench.device();
  const std::uint64_t count = periods * period_segments;
  const detail::RunBytes runs{device.allocate(count, 4), device.allocate(count, 4),
                              device.allocate(4)};
  return reading_pass(
      2 * reduce.keys.size,
      {.commands = recorded(bench, reduce, runs),
       .output = runs.values,
       .setup = {generate(bench, rising_generator(), reduce.keys, segments.owners, period_segments),
                 bench.fill_with(runs.keys, gpu::poison), bench.fill_with(runs.count, gpu::poison)},
       .verify = [=](Verifier& verifier, std::uint64_t /*passes*/) {
         Words keys(period_segments);
         std::iota(keys.begin(), keys.end(), 0);
         verifier.expect_equal(runs.keys, keys, period_segments);
         verifier.expect_equal(runs.values, segments.sums);
         verifier.expect_equal(runs.count, {word(count)});
       }});
}

/// Random keys under 2^31. Every `a`th key is a planted one, and the nth of those has the place
/// `n * 37 % b` among them, counted from the largest.
gpu::Shader planted_generator() {
  return generator("select(entry(i) >> 1u, ~(i / a * 37u % b), i % a == a - 1u && i / a < b)");
}

Pass top_pass(Workbench& bench, std::uint64_t bytes) {
  const gpu::Bytes keys = bench.target().slice(0, bytes);
  const std::uint32_t gap = word(bytes / 4 / top_count);
  Words expected(std::size_t{2} * top_count);
  for (std::uint32_t n = 0; n < top_count; ++n) {
    const std::uint32_t place = n * 37 % top_count;
    expected[place] = ~place;
    expected[top_count + place] = (n + 1) * gap - 1;
  }
  const detail::RankedBytes best{bench.device().allocate(top_count, 4),
                                 bench.device().allocate(top_count, 4)};
  return reading_pass(
      bytes,
      {.commands = recorded(bench, detail::TopK{.k = top_count, .input = keys}, best),
       .output = best.indices,
       .setup = {generate(bench, planted_generator(), keys, pattern(bench.seed()), gap, top_count),
                 bench.fill_with(best.values, gpu::poison)},
       .verify = [=](Verifier& verifier, std::uint64_t /*passes*/) {
         verifier.expect_equal(best.values, {expected.begin(), expected.begin() + top_count});
         verifier.expect_equal(best.indices, {expected.begin() + top_count, expected.end()});
       }});
}

}  // namespace

std::vector<Definition> selection_workloads() {
  return {
      {.id = "select",
       .group = "workloads",
       .unit = "B/s",
       .summary = "The library's selection by a predicate, which keeps half of an array of u32",
       .counted = "Bytes read plus bytes written.",
       .checked = "The count and every kept element must equal the host's.",
       .ceiling = {{"copy-linear"}},
       .kernels = {workload_kernel(
           {"select", shaders_of(lower_half()), whole_source, select_pass, in_periods()})}},
      {.id = "segmented-reduce",
       .group = "workloads",
       .unit = "B/s",
       .summary = "The library's sums of u32 in segments of 2 to about 2,000 values",
       .counted = "Bytes of the values and the offsets.",
       .checked = "Every segment's sum must equal the host's.",
       .ceiling = {{"read-linear"}},
       .kernels = {workload_kernel({"segmented-reduce",
                                    shaders_of(detail::Segmented{}, {rising_generator()}),
                                    whole_source, segmented_pass, in_periods()})}},
      {.id = "reduce-by-key",
       .group = "workloads",
       .unit = "B/s",
       .summary = "The library's sums of u32 in runs of 2 to about 2,000 equal keys",
       .counted = "Bytes of the keys and the values.",
       .checked = "The count, and every run's key and sum, must equal the host's.",
       .ceiling = {{"read-linear"}},
       .kernels = {workload_kernel({"reduce-by-key",
                                    shaders_of(detail::ReduceByKey{}, {rising_generator()}),
                                    own_array_bytes, by_key_pass, in_periods()})}},
      {.id = "top-k",
       .group = "workloads",
       .unit = "B/s",
       .summary = "The library's search for the 100 largest of an array of u32",
       .counted = "Bytes read.",
       .checked = "The 100 largest keys are planted among random ones. They and their indices must "
                  "come back in order.",
       .ceiling = {{"read-linear"}},
       .kernels = {workload_kernel(
           {"top-k", shaders_of(detail::TopK{.k = top_count}, {planted_generator()}), whole_source,
            top_pass, in_words("Elements, at least 100", [](std::uint64_t size) {
              return size < top_count ? 0 : size;
            })})}}};
}

}  // namespace gpuassay::bench
