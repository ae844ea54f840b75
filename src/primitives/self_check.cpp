// Scans seeded words with the shipped scan, then scans that output again in the same compute pass,
// because drivers have lost values both across barriers and across dispatches.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>
#include <utility>

#include "gpu/read_queue.hpp"
#include "gpu/staging.hpp"
#include "primitives/algorithms.hpp"
#include "primitives/engine.hpp"

namespace gpuassay {
namespace {

using Words = std::vector<std::uint32_t>;

/// Returns 32 full tiles and one more word. The tiles' totals all differ, so that a scan that mixes
/// up two tiles gives a wrong answer.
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

/// Returns the first wrong word of the two scans and their totals, if there is one.
std::optional<SelfCheck::Mismatch> scan_twice(const gpu::Device& device, Words words,
                                              bool single_pass, bool subgroups) {
  primitives::ScratchPool scratch;
  primitives::Recorder recorder(device, scratch);
  recorder.tuning.single_pass_scan = single_pass;
  recorder.tuning.subgroups = subgroups;
  device.precompile(shaders(recorder.tuning, detail::Scan{}));

  std::optional<SelfCheck::Mismatch> mismatch;
  std::vector<std::pair<gpu::Bytes, gpu::ReadQueue::Reader>> outputs;
  const auto expect = [&](const std::string& name, const Words& expected) {
    const auto compare = [=, &mismatch](const Words& actual) {
      const auto [correct, found] = std::ranges::mismatch(expected, actual);
      if (mismatch || found == actual.end()) return;
      mismatch = {name, static_cast<std::uint64_t>(found - actual.begin()), *correct, *found,
                  *found == gpu::poison};
    };
    return outputs.emplace_back(device.upload(Words(expected.size(), gpu::poison)), compare).first;
  };
  gpu::Bytes input = device.upload(words);
  for (const std::string stage : {"first", "second"}) {
    const std::uint32_t sum = std::reduce(words.begin(), words.end());
    std::exclusive_scan(words.begin(), words.end(), words.begin(), std::uint32_t{0});
    const gpu::Bytes scanned = expect(stage + " scan", words);
    record(recorder, detail::Scan{.input = input, .total = expect(stage + " total", {sum})},
           scanned);
    input = scanned;
  }
  device.submit(recorder.commands);

  gpu::ReadQueue reads(device,
                       gpu::make_staging(device, 2 * (input.size + 4), gpu::Direction::download));
  for (const auto& [bytes, compare] : outputs) reads.add(bytes, compare);
  reads.finish();
  return mismatch;
}

std::string wrong_word(const SelfCheck::Mismatch& word) {
  return fmt::format("word {} of the {} {} (expected {:#010x}, found {:#010x})", word.index,
                     word.output, word.never_written ? "was never written" : "has a wrong value",
                     word.expected, word.actual);
}

}  // namespace

std::vector<gpu::Shader> primitives::self_check_shaders(const gpu::Device& device) {
  return shaders(tuning_for(device), detail::Scan{});
}

SelfCheck primitives::run_self_check(const gpu::Device& device) {
  const auto start = std::chrono::steady_clock::now();
  const Words words = seeded_input(base::host_size(tuning_for(device).scan.size() * 4));
  const bool has_subgroups = device.adapter().has(Feature::subgroups);
  SelfCheck check{.adapter = device.adapter(),
                  .elements = words.size(),
                  .mismatch = scan_twice(device, words, true, has_subgroups)};
  // Give up as little as it takes: subgroups, the single pass, or both.
  for (const auto& [single_pass, subgroups] :
       {std::pair{true, false}, {false, true}, {false, false}}) {
    const bool is_new = has_subgroups || (!single_pass && !subgroups);
    if (!check.mismatch || !is_new || scan_twice(device, words, single_pass, subgroups)) continue;
    const auto mismatch = std::exchange(check.mismatch, std::nullopt);
    if (!single_pass) {
      check.single_pass_mismatch = mismatch;
      device.note_defect(gpu::Defect::single_pass_scan);
    }
    if (has_subgroups && !subgroups) {
      check.subgroup_mismatch = mismatch;
      device.note_defect(gpu::Defect::subgroups);
    }
  }
  check.time = std::chrono::steady_clock::now() - start;
  return check;
}

std::string describe(const SelfCheck& check) {
  if (check.single_pass_mismatch) {
    return fmt::format(
        "{} passed the self-check only with the slower multi-pass scan{}, which is now used. In "
        "the "
        "single-pass scan, {}",
        check.adapter.name, check.subgroup_mismatch ? " without subgroups" : "",
        wrong_word(*check.single_pass_mismatch));
  }
  if (check.subgroup_mismatch) {
    return fmt::format(
        "{} passed the self-check only without subgroups, which the algorithms now avoid. With "
        "subgroups, {}",
        check.adapter.name, wrong_word(*check.subgroup_mismatch));
  }
  if (!check.mismatch) return fmt::format("{} passed the self-check", check.adapter.name);
  std::string text =
      fmt::format("{} failed the self-check: {}", check.adapter.name, wrong_word(*check.mismatch));
  if (check.adapter.name.find("Microsoft Basic Render Driver") != std::string::npos) {
    text += "; this driver gets scans wrong until the WARP redistributable 1.0.21 or newer is used";
  }
  return text;
}

}  // namespace gpuassay
