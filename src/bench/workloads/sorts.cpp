// The radix sort, of keys, of keys with values, and of 64-bit keys.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "bench/families.hpp"
#include "bench/workloads/workload.hpp"

namespace gpuassay::bench {
namespace {

/// The sorted array repeats a table, adding `rise` to every word at each repeat.
struct RisingKeys {
  Words table;
  std::uint32_t rise = 0;
};

/// A 64-bit key shares its high word with about three others, so that its low word matters too.
RisingKeys rising_keys(const Workbench& bench, std::uint64_t count, bool wide) {
  RisingKeys keys{.rise = word((std::uint64_t{1} << 32) / base::divide_up(count, pattern_period))};
  std::vector<std::pair<std::uint32_t, std::uint32_t>> high_and_low(pattern_period);
  for (std::uint32_t i = 0; i < pattern_period; ++i) {
    high_and_low[i] = {bench.source_word(wide ? i / 4 : i) % keys.rise,
                       bench.source_word(pattern_period + i) % keys.rise};
  }
  std::ranges::sort(high_and_low);
  for (const auto& [high, low] : high_and_low) {
    if (wide) keys.table.push_back(low);
    keys.table.push_back(high);
  }
  return keys;
}

/// Generates a shuffle of RisingKeys. `a` is the number of keys minus 1, and `b` is the rise.
gpu::Shader key_generator(bool wide) {
  return generator(fmt::format("({0}) / parameters.period * b + entry({0})",
                               wide ? "shuffled(i / 2u, a) * 2u + i % 2u" : "shuffled(i, a)"));
}

std::uint64_t bytes_per_key(const detail::Sort& kind) { return kind.wide || kind.values ? 8 : 4; }

/// Each pass of the sort reads and writes every key, and there is one for each byte of a key.
double traffic_per_key(const detail::Sort& kind) {
  return static_cast<double>(2 * bytes_per_key(kind) * (kind.wide ? 8 : 4));
}

/// `sort` says only what kind of sort it is. A key's value is three times the key.
Pass sort_pass(Workbench& bench, std::uint64_t bytes, detail::Sort sort) {
  const std::uint64_t count = std::bit_floor(bytes / bytes_per_key(sort));
  const RisingKeys keys = rising_keys(bench, count, sort.wide);
  Words tripled = keys.table;
  for (std::uint32_t& value : tripled) value *= 3;
  const std::uint64_t size = count * (sort.wide ? 8 : 4);
  const auto array = [&](std::uint64_t nth) { return bench.target().slice(nth, 1, size); };
  sort.keys = array(0);
  primitives::Sorted sorted(array(1));
  const gpu::Shader shuffle = key_generator(sort.wide);
  gpu::Commands setup{generate(bench, shuffle, sort.keys, keys.table, word(count - 1), keys.rise)};
  if (sort.values) {
    sorted.values = array(2);
    sort.values = array(3);
    setup.emplace_back(generate(bench, shuffle, array(3), tripled, word(count - 1), 3 * keys.rise));
  }
  return {.commands = recorded(bench, sort, sorted),
          .work = static_cast<double>(count),
          .working_set = 3 * count * bytes_per_key(sort),
          .output = bench.target().slice(1, sort.values ? 2 : 1, size),
          .setup = setup,
          .verify =
              [=](Verifier& verifier, std::uint64_t /*passes*/) {
                verifier.expect_equal(sorted.keys, keys.table, keys.rise);
                if (sorted.values) verifier.expect_equal(*sorted.values, tripled, 3 * keys.rise);
              },
          .tuned = {{"keys", static_cast<std::int64_t>(count)}},
          .demand = {{.operations = sort.wide ? 8.0 : 4.0, .bytes = traffic_per_key(sort)}}};
}

Definition sort_of(const std::string& id, const std::string& what, const detail::Sort& kind) {
  const Sizing sizing{"Keys, a power of two, at least 8192",
                      [](std::uint64_t size) { return size < 8192 ? 0 : std::bit_floor(size); },
                      [=](std::uint64_t size) { return size * bytes_per_key(kind); }};
  return {.id = id,
          .group = "workloads",
          .unit = "key/s",
          .summary = "The library's radix sort of " + what,
          .counted = fmt::format("Keys sorted. The ceiling is the rate of copying the keys{} {} "
                                 "times, once for each byte of a key.",
                                 kind.values ? " and values" : "", kind.wide ? "eight" : "four"),
          .checked = fmt::format("The keys are a shuffle of a known rising sequence, and every one "
                                 "must be back in its place{}.",
                                 kind.values ? ", with its value" : ""),
          .ceiling = {{"copy-linear", traffic_per_key(kind)}},
          .kernels = {workload_kernel(
              {id, shaders_of(kind, {key_generator(kind.wide)}), own_array_bytes,
               [=](Workbench& bench, std::uint64_t bytes) { return sort_pass(bench, bytes, kind); },
               sizing})}};
}

}  // namespace

std::vector<Definition> sort_workloads() {
  return {sort_of("sort", "u32 keys", {}),
          sort_of("sort-pairs", "u32 keys with u32 values", {.values = gpu::Bytes()}),
          sort_of("sort-64", "u64 keys", {.options = {.end_bit = 64}, .wide = true})};
}

}  // namespace gpuassay::bench
