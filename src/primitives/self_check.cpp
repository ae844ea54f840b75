// Scans seeded words with the shipped scan, then scans that output again in the same compute pass,
// because drivers have lost values both across barriers and across dispatches.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include "primitives/algorithms.hpp"
#include "primitives/engine.hpp"

namespace gpuassay {
namespace {

using Words = std::vector<std::uint32_t>;

/// 32 full tiles and one word. The tiles' totals all differ, so that no tile can stand for another.
Words seeded_input(std::size_t tile_words) {
  std::mt19937 random(0x5ca9);
  Words words(32 * tile_words + 1);
  std::ranges::generate(words, [&] { return static_cast<std::uint32_t>(random()); });
  std::set<std::uint32_t> totals;
  for (std::size_t first = 0; first < words.size(); first += tile_words) {
    const auto tile = std::span(words).subspan(first, std::min(tile_words, words.size() - first));
    while (!totals.insert(std::reduce(tile.begin(), tile.end())).second) ++tile.front();
  }
  return words;
}

struct Output {
  std::string name;
  Words expected;
  gpu::Bytes actual;
};

std::optional<SelfCheck::Mismatch> first_mismatch(const gpu::Device& device,
                                                  const std::vector<Output>& outputs) {
  for (const Output& output : outputs) {
    const Words actual = device.download(output.actual);
    const auto [expected, found] = std::ranges::mismatch(output.expected, actual);
    if (found != actual.end()) {
      return SelfCheck::Mismatch{output.name, static_cast<std::uint64_t>(found - actual.begin()),
                                 *expected, *found, *found == gpu::poison};
    }
  }
  return std::nullopt;
}

}  // namespace

SelfCheck primitives::run_self_check(const gpu::Device& device) {
  const auto start = std::chrono::steady_clock::now();
  ScratchPool scratch;
  Recorder recorder(device, scratch);
  Words words = seeded_input(recorder.tuning.scan.size() * 4);
  gpu::Bytes input = device.upload(words);

  std::vector<Output> outputs;
  for (const std::string stage : {"first", "second"}) {
    const gpu::Bytes scanned = device.upload(Words(words.size(), gpu::poison));
    const gpu::Bytes total = device.upload(Words{gpu::poison});
    record(recorder, detail::Scan{.input = input, .total = total}, scanned);
    input = scanned;

    const std::uint32_t sum = std::reduce(words.begin(), words.end());
    std::exclusive_scan(words.begin(), words.end(), words.begin(), std::uint32_t{0});
    outputs.push_back({stage + " scan", words, scanned});
    outputs.push_back({stage + " total", {sum}, total});
  }
  device.submit(recorder.commands);

  SelfCheck check{.adapter = device.adapter(),
                  .elements = words.size(),
                  .mismatch = first_mismatch(device, outputs)};
  check.time = std::chrono::steady_clock::now() - start;
  return check;
}

std::string describe(const SelfCheck& check) {
  if (!check.mismatch) return fmt::format("{} passed the self-check", check.adapter.name);
  const SelfCheck::Mismatch& word = *check.mismatch;
  std::string text = fmt::format(
      "{} failed the self-check: word {} of the {} {} (expected {:#010x}, found {:#010x})",
      check.adapter.name, word.index, word.output,
      word.never_written ? "was never written" : "has a wrong value", word.expected, word.actual);
  if (check.adapter.name.find("Microsoft Basic Render Driver") != std::string::npos) {
    text += "; this driver gets scans wrong until the WARP redistributable 1.0.21 or newer is used";
  }
  return text;
}

}  // namespace gpuassay
