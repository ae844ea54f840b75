#include "analysis/findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "analysis/memory_levels.hpp"
#include "analysis/noise.hpp"
#include "analysis/ranking.hpp"
#include "base/text.hpp"
#include "measure/statistics.hpp"

namespace gpuassay::analysis {
namespace {

/// One row beats another only if it leads by this ratio beyond the noise, since even repeated runs
/// on a quiet device differ by this much.
constexpr double tie_ratio = 1.02;
/// A ratio is stated as one number only if its range is no wider than this, and rows tie only if
/// they cannot be further apart than this.
constexpr double max_width = 1.15;

/// Collects the findings of one run, and the topics that were too noisy to judge.
class Findings {
 public:
  explicit Findings(std::span<const measure::Row> rows) : rows_(rows), noise_(rows) {}

  std::vector<std::string> all() && {
    add_arithmetic();
    add_token_rate();
    for (const auto& [topic, group] : {std::pair{"Layout", "layout"},
                                       {"Tiling", "tiling"},
                                       {"Atomics", "atomics"},
                                       {"Reduction", "reduction"},
                                       {"Workgroup size", "workgroup-size"}}) {
      add_fastest_of(topic, group);
    }
    add_subgroup_size();
    add_upload_caution();
    if (!certain_memory_levels(rows_)) too_noisy_.emplace_back("cache sizes");
    if (!too_noisy_.empty())
      lines_.push_back(fmt::format("Too noisy to judge: {}.", fmt::join(too_noisy_, ", ")));
    return std::move(lines_);
  }

 private:
  const measure::Row* find(const std::string& id) const {
    const auto row = std::ranges::find_if(rows_, [&](const measure::Row& one) {
      return one.id == id && one.params.empty() && one.figures();
    });
    return row == rows_.end() ? nullptr : &*row;
  }

  /// The highest figure among the rows with these ids.
  std::optional<Range> highest(std::initializer_list<const char*> ids) const {
    std::optional<Range> best;
    for (const char* id : ids) {
      const measure::Row* const row = find(id);
      if (row == nullptr) continue;
      const Range one = noise_.figure(*row);
      const Range other = best.value_or(one);
      best = {std::max(one.low, other.low), std::max(one.value, other.value),
              std::max(one.high, other.high)};
    }
    return best;
  }

  /// Nothing if a figure is missing, or if the ratio is too noisy to state.
  std::optional<Range> ratio(const std::string& topic, std::optional<Range> above,
                             std::optional<Range> below) {
    if (!above || !below) return std::nullopt;
    if (const Range found = *above / *below; found.width() <= max_width) return found;
    too_noisy_.push_back(topic);
    return std::nullopt;
  }

  void add_arithmetic() {
    // Some compilers pair f16 operations only when they are written as vectors.
    const auto f16 = highest({"f16-fma-scalar", "f16-fma-vec4"});
    const auto f32 = highest({"f32-fma-scalar", "f32-fma-vec4"});
    if (const auto gain = ratio("f16 against f32", f16, f32)) {
      lines_.push_back(fmt::format(
          "f16 arithmetic runs at {:.2f}× the rate of f32{}.", gain->value,
          gain->high < 1.2 ? ", so outside matrix units it saves only memory and bandwidth" : ""));
    }
    if (const auto gain = ratio("matrix units against f32", highest({"matrix-f16-f32"}), f32)) {
      lines_.push_back(fmt::format(
          "The matrix units multiply f16 at {:.1f}× the rate of f32 arithmetic.", gain->value));
    }
    if (const auto ridge = ratio("arithmetic against memory", f32, highest({"read-linear"}))) {
      const bool cached =
          std::ranges::count(find("read-linear")->notes, measure::may_fit_in_cache) > 0;
      lines_.push_back(
          fmt::format("A kernel is bound by memory below {:.1f} f32 operations per byte read{}.",
                      ridge->value, cached ? " (or more: the bandwidth may be a cache's)" : ""));
    }
    if (const auto cost =
            ratio("branches", highest({"branch-uniform"}), highest({"branch-divergent"}))) {
      lines_.push_back(
          fmt::format("A two-way branch that splits lanes takes {:.2f}× as long as a uniform one.",
                      cost->value));
    }
  }

  /// To generate a token, a model reads each of its weights once. Its other work only adds to that.
  void add_token_rate() {
    constexpr double model_bytes = 8e9 * 18 / 32;
    const auto tokens = ratio("tokens a second", highest({"matvec-q4"}),
                              Range{model_bytes, model_bytes, model_bytes});
    if (!tokens) return;
    const bool cached = std::ranges::count(find("matvec-q4")->notes, measure::may_fit_in_cache) > 0;
    lines_.push_back(fmt::format(
        "Upper bound from matvec-q4: a language model of 8 billion Q4_0 weights (4.5 GB) could "
        "generate at most {:.{}f} tokens a second{}.",
        tokens->value, tokens->value < 1 ? 2 : (tokens->value < 10 ? 1 : 0),
        cached ? " (or fewer: the bandwidth may be a cache's)" : ""));
  }

  /// The noise range of `row`, for ranking it within its group. A card's bandwidth often dips by a
  /// few percent, and dips can slow both samples of a row that has only two. So the range of such a
  /// row reaches higher.
  Range range_for_ranking(const measure::Row& row) const {
    Range range = noise_.figure(row);
    if (row.series.all_ns().size() < 3) range.high *= 1 + measure::agreement;
    return range;
  }

  /// Compares the fastest of the alternatives in `group` with the runner-up.
  void add_fastest_of(const std::string& topic, std::string_view group) {
    std::vector<std::pair<Range, const measure::Row*>> ranked;
    for (const measure::Row& row : rows_) {
      if (row.figures() && row.group == group) ranked.emplace_back(range_for_ranking(row), &row);
    }
    if (ranked.size() < 2) return;
    std::ranges::stable_sort(ranked, std::greater(),
                             [](const auto& entry) { return entry.first.value; });
    const auto& [top_rate, fastest] = ranked.front();
    const double top_rate_in_slow_sample = fastest->figure_at(slow_sample_ns(*fastest));

    // The leaders are the fastest row and every row that it does not clearly beat.
    std::vector<std::string> leaders{fastest->id};
    double widest_gap = 1;
    std::optional<std::pair<Range, std::string>> runner_up;
    for (const auto& [rate, row] : std::span(ranked).subspan(1)) {
      const Range gain = top_rate / rate;
      if (gain.low <= tie_ratio || top_rate_in_slow_sample <= rate.high) {
        widest_gap = std::max(widest_gap, gain.high);
        leaders.push_back(row->id);
      } else if (runner_up) {
        runner_up->first.low = std::min(runner_up->first.low, gain.low);
      } else {
        runner_up = {gain, row->id};
      }
    }
    if (widest_gap > max_width) {
      too_noisy_.push_back(base::lower_case(topic));
      return;
    }
    const std::string names = fmt::to_string(fmt::join(leaders, " and "));
    // A tie that may hide a real lead says how large that lead can be.
    const std::string within =
        widest_gap > tie_ratio ? fmt::format(" within {}%", std::ceil((widest_gap - 1) * 100)) : "";
    if (!runner_up) {
      lines_.push_back(fmt::format("{}: {} are equally fast{}.", topic, names, within));
      return;
    }
    const auto& [gain, next] = *runner_up;
    const bool exact = gain.width() <= max_width;
    const double stated = exact ? gain.value : gain.low;
    lines_.push_back(fmt::format("{}: {} {}, {}{:.{}f}× as fast as {}.", topic, names,
                                 leaders.size() > 1 ? "tie" + within : "wins",
                                 exact ? "" : "at least ", stated, stated < 10 ? 2 : 0, next));
  }

  /// A bus is about as fast in both directions. But where the host can map all of a card's memory,
  /// a runtime may keep upload buffers there, and their copies never cross the bus.
  void add_upload_caution() {
    const auto upload = highest({"upload"});
    const auto download = highest({"download"});
    if (!upload || !download || (*upload / *download).low < 4) return;
    lines_.push_back(fmt::format(
        "upload is {:.0f}× as fast as download, so it probably copies within the device's memory, "
        "and does not show the bus.",
        (*upload / *download).value));
  }

  void add_subgroup_size() {
    const auto row = std::ranges::find_if(rows_, [](const measure::Row& one) {
      return one.figures() && one.tuned.contains("subgroup_size");
    });
    if (row == rows_.end()) return;
    lines_.push_back(
        fmt::format("Subgroups have {} lanes.", measure::number(row->tuned, "subgroup_size")));
  }

  std::span<const measure::Row> rows_;
  Noise noise_;
  std::vector<std::string> lines_;
  std::vector<std::string> too_noisy_;
};

}  // namespace

std::vector<std::string> findings(std::span<const measure::Row> rows) {
  return Findings(rows).all();
}

void interpret(measure::Result& result) {
  measure::relate_to_ceilings(result.rows);
  if (result.kind == "kernel") result.winners = winners(result);
  if (result.kind != "run") return;
  if (result.settings.sampler.max_rounds < 2) {
    result.findings = {
        "Nothing is concluded from one sample a row, which does not show the noise."};
    return;
  }
  result.memory_levels = memory_levels(result.rows);
  result.findings = findings(result.rows);
}

}  // namespace gpuassay::analysis
