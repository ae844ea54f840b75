// Single words read or written out of order within a window, which is the first part of a buffer. A
// lap is a series of accesses that visits every word of the window once.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "bench/families.hpp"
#include "bench/memory/irregular.wgsl.hpp"
#include "bench/streaming.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::bench {
namespace {

constexpr std::int64_t irregular_threads = 256;

struct Access {
  std::uint64_t window_bytes;
  bool writes = false;
  bool strided = false;
  /// The stride is 2 to this power, in words.
  int shift = 5;

  int bits() const { return std::countr_zero(window_bytes / 4); }
  /// A tile of writes is one lap of the smallest window, so that a lost write cannot hide.
  std::uint64_t tile_words() const { return irregular_threads * (writes ? 16 : 32); }

  std::uint32_t address(std::uint32_t i) const {
    const std::uint32_t mask = word(window_bytes / 4 - 1);
    if (strided) return ((i << shift) & mask) | ((i & mask) >> (bits() - shift));
    std::uint32_t a = ((i + (i >> bits()) * 977) * 0x9e3779b1U) & mask;
    a ^= a >> (bits() / 2);
    a = (a * 0x85ebca6bU) & mask;
    return a ^ (a >> (bits() / 2));
  }
};

/// The host recomputes the first tiles word by word, which checks the order of the accesses. The
/// total of all the sums checks that each lap read every word once.
void verify_reads(const Workbench& bench, const Access& access, const Words& sums) {
  const std::uint64_t tile = access.tile_words();
  const std::uint64_t window = access.window_bytes / 4;
  const bool whole_laps = sums.size() * tile % window == 0;
  Words expected(whole_laps ? std::min<std::size_t>(sums.size(), 16) : sums.size());
  for (std::uint64_t i = 0; i < expected.size() * tile; ++i) {
    expected[base::host_size(i / tile)] += bench.source_word(access.address(word(i)));
  }
  expect_words(std::span(sums).first(expected.size()), expected);

  const std::uint32_t total = word(sums.size() * tile / window) * bench.source_sum(0, window);
  const std::uint32_t found = std::reduce(sums.begin(), sums.end());
  if (!whole_laps || found == total) return;
  const auto unwritten = std::ranges::find(sums, gpu::poison);
  if (unwritten != sums.end()) wrong_answer(unwritten - sums.begin(), gpu::poison, "a sum", "");
  throw Error(
      ErrorCode::device_incorrect,
      fmt::format("the sum of all reads has a wrong value (expected {:#010x}, found {:#010x})",
                  total, found));
}

Pass gather_pass(Workbench& bench, const gpu::Shader& shader, std::uint64_t bytes,
                 const Access& access) {
  Pass pass = tile_sum_pass(bench, shader, bytes, access.tile_words() * 4);
  pass.working_set.reset();
  pass.verify = [=, &bench, sums = pass.output](Verifier& verifier, std::uint64_t /*passes*/) {
    verifier.expect(sums, [=, &bench](const Words& found) { verify_reads(bench, access, found); });
  };
  return pass;
}

Pass scatter_pass(Workbench& bench, const gpu::Shader& shader, std::uint64_t bytes,
                  const Access& access) {
  const gpu::Bytes window = bench.target().slice(0, access.window_bytes);
  const auto dispatch = [=, &bench](std::uint64_t size) {
    const std::uint64_t tiles = size / 4 / access.tile_words();
    return bench.device().prepare(shader, {word(tiles), bench.seed()}, {window}, tiles);
  };
  const auto verify = [=, &bench](Verifier& verifier, std::uint64_t /*passes*/) {
    Words expected(pattern_period);
    for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = bench.source_word(4 * i);
    if (bytes >= window.size) verifier.expect_equal(window, expected);
    // Later laps would fill the gaps of the first, so one lap is checked alone.
    verifier.run_poisoned({dispatch(window.size)}, window);
    verifier.expect_equal(window, expected);
  };
  return {.commands = {dispatch(bytes)},
          .work = static_cast<double>(bytes),
          .output = window,
          .verify = verify};
}

KernelVariant irregular_kernel(const std::string& id, Access access) {
  const StreamingBenchmark benchmark{
      .shader = probe_shader(
          wgsl::irregular, id,
          {{"threads", irregular_threads},
           {"items", static_cast<std::int64_t>(access.tile_words() / irregular_threads)},
           {"bits", access.bits()},
           {"writes", access.writes},
           {"strided", access.strided},
           {"shift", access.shift}}),
      .extent =
          [=](const Workbench& bench) {
            bench.require_room(access.window_bytes);
            return std::uint64_t{4} << 30;
          },
      .min_pass_bytes = access.window_bytes,
      .pass =
          [=](Workbench& bench, const gpu::Shader& shader, std::uint64_t bytes) {
            if (bytes > access.window_bytes) bytes -= bytes % access.window_bytes;
            return (access.writes ? scatter_pass : gather_pass)(bench, shader, bytes, access);
          }};
  KernelVariant kernel = streaming_kernel(benchmark);
  kernel.parameters = {
      {"size", "Bytes of the memory accessed, a power of two, at least 16 KiB", 1 << 30}};
  if (access.strided)
    kernel.parameters.push_back(
        {"stride", "Words from one thread's address to the next one's, a power of two", 4096});
  kernel.at = [=](const measure::Fields& point) {
    const std::uint64_t stride = value_or(point, "stride", std::int64_t{1} << access.shift);
    if (!std::has_single_bit(stride))
      throw Error(ErrorCode::unsupported, "stride must be a power of two");
    return irregular_kernel(
        id, {window_at(point, 16 << 10, static_cast<std::int64_t>(access.window_bytes)),
             access.writes, access.strided, std::countr_zero(stride)});
  };
  return kernel;
}

Definition irregular(const std::string& id, std::string summary, Access access) {
  return {.id = id,
          .group = "irregular",
          .unit = "B/s",
          .summary = std::move(summary),
          .counted =
              "Four bytes for each access, however much of a cache line it moves. Working out the "
              "addresses is not counted.",
          .checked = access.writes
                         ? "Writing each address once must leave the right word at every address."
                         : "The first workgroups' sums must equal the host's, and all sums "
                           "together must show that every word was read equally often.",
          .kernels = {irregular_kernel(id, access)}};
}

}  // namespace

std::vector<Definition> irregular_probes() {
  struct Window {
    const char* id;
    const char* size;
    std::uint64_t bytes;
  };
  std::vector<Definition> all;
  for (const bool writes : {false, true}) {
    for (const Window& window : {Window{"16kb", "16 KiB", 16 << 10},
                                 {"4mb", "4 MiB", 4 << 20},
                                 {"64mb", "64 MiB", 64 << 20}}) {
      all.push_back(irregular(
          fmt::format("{}-{}", writes ? "write-scatter" : "read-gather", window.id),
          fmt::format("{} words at random in {}", writes ? "Writing" : "Reading", window.size),
          {window.bytes, writes}));
    }
  }
  all.push_back(irregular("read-strided",
                          "Neighbouring threads reading words 128 bytes apart in 64 MiB",
                          {.window_bytes = 64 << 20, .strided = true}));
  return all;
}

}  // namespace gpuassay::bench
