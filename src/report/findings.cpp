#include "report/findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "report/memory_levels.hpp"

namespace gpuassay::report {
namespace {

/// Rows this close are called equal: repeated runs agree only within it.
constexpr double tie_ratio = 1.02;

using Values = std::map<std::string, double>;

std::optional<double> ratio(const Values& values, const std::string& above,
                            const std::string& below) {
  if (!values.contains(above) || !values.contains(below)) return std::nullopt;
  return values.at(above) / values.at(below);
}

/// The best of the alternatives in `group`, against the worst.
std::optional<std::string> best_of(std::span<const measure::Row> rows, std::string_view topic,
                                   std::string_view group) {
  std::vector<std::pair<double, std::string>> ranked;
  for (const measure::Row& row : rows) {
    const auto figures = row.figures();
    if (figures && row.group == group) ranked.emplace_back(figures->value, row.id);
  }
  if (ranked.size() < 2) return std::nullopt;
  std::ranges::sort(ranked, std::greater{});
  std::vector<std::string> leaders;
  for (const auto& [value, id] : ranked) {
    if (value * tie_ratio >= ranked.front().first) leaders.push_back(id);
  }
  const std::string names = fmt::format("{}", fmt::join(leaders, " and "));
  if (leaders.size() == ranked.size()) return fmt::format("{}: {} are equally fast.", topic, names);
  const double gain = ranked.front().first / ranked.back().first;
  return fmt::format("{}: {} {}, {:.{}f}× as fast as {}.", topic, names,
                     leaders.size() > 1 ? "tie" : "wins", gain, gain < 10 ? 2 : 0,
                     ranked.back().second);
}

}  // namespace

std::vector<std::string> findings(std::span<const measure::Row> rows) {
  Values values;
  std::optional<std::int64_t> subgroup_size;
  bool read_from_cache = false;
  for (const measure::Row& row : rows) {
    const auto figures = row.figures();
    if (!figures || !row.params.empty()) continue;
    values[row.id] = figures->value;
    if (row.tuned.contains("subgroup_size"))
      subgroup_size = std::get<std::int64_t>(row.tuned.at("subgroup_size"));
    if (row.id == "read-linear")
      read_from_cache = std::ranges::count(row.notes, measure::may_fit_in_cache) > 0;
  }
  // Some compilers pair f16 operations only when they are written as vectors.
  for (const std::string type : {"f16", "f32"}) {
    for (const std::string form : {"-fma-scalar", "-fma-vec4"}) {
      if (values.contains(type + form)) values[type] = std::max(values[type], values[type + form]);
    }
  }

  std::vector<std::string> lines;
  if (const auto gain = ratio(values, "f16", "f32")) {
    lines.push_back(fmt::format("f16 arithmetic runs at {:.2f}× the rate of f32{}.", *gain,
                                *gain < 1.2 ? ", so it saves only memory and bandwidth" : ""));
  }
  if (const auto ridge = ratio(values, "f32", "read-linear")) {
    lines.push_back(
        fmt::format("A kernel is bound by memory below {:.1f} f32 operations per byte read{}.",
                    *ridge, read_from_cache ? " (or more: the bandwidth may be a cache's)" : ""));
  }
  if (const auto cost = ratio(values, "branch-uniform", "branch-divergent")) {
    lines.push_back(fmt::format(
        "A two-way branch that splits lanes takes {:.2f}× as long as a uniform one.", *cost));
  }
  for (const auto& [topic, group] : {std::pair{"Layout", "layout"},
                                     {"Tiling", "tiling"},
                                     {"Atomics", "atomics"},
                                     {"Reduction", "reduction"},
                                     {"Workgroup size", "workgroup-size"}}) {
    if (const auto line = best_of(rows, topic, group)) lines.push_back(*line);
  }
  if (subgroup_size) lines.push_back(fmt::format("Subgroups have {} lanes.", *subgroup_size));
  return lines;
}

void interpret(measure::Result& result) {
  if (result.kind != "run") return;
  result.memory_levels = memory_levels(result.rows);
  result.findings = findings(result.rows);
}

}  // namespace gpuassay::report
