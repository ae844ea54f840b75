#include "report/comparison_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace gpuassay::report {
namespace {

std::string percent(std::optional<double> ratio) {
  return ratio ? fmt::format("{:+.1f}%", 100 * (*ratio - 1)) : "";
}

}  // namespace

std::string comparison_table(const analysis::Comparison& comparison, const Style& style) {
  Grid grid{{"", "old", "new", "best time", "sustained", ""}};
  std::map<std::string, int> counts;
  for (const analysis::Difference& row : comparison.rows) {
    const std::string word = replaced(row.verdict, "_", " ");
    ++counts[word];
    Tone tone = row.verdict == "same" ? Tone::faint : Tone::caution;
    if (row.verdict == "faster" || row.verdict == "fixed") tone = Tone::good;
    grid.push_back({row.label, printable(row.before), printable(row.after), percent(row.best_ratio),
                    percent(row.sustained_ratio), style(row.regression ? Tone::bad : tone, word)});
  }
  std::vector<std::string> parts;
  std::vector<std::string> regressed;
  parts.reserve(counts.size());
  for (const auto& [word, count] : counts) parts.push_back(fmt::format("{} {}", count, word));
  for (const analysis::Difference& row : comparison.rows) {
    if (row.regression) regressed.push_back(row.label);
  }
  std::string verdict = regressed.empty()
                            ? style(Tone::good, "No regression")
                            : style(Tone::bad, "Regression") + " in " + some_of(regressed);
  // "No regression" must not be taken to mean that every row was judged.
  if (const std::size_t noisy = comparison.too_noisy(); noisy > 0 || regressed.empty()) {
    verdict += "; " + style(noisy > 0 ? Tone::caution : Tone::plain,
                            fmt::format("{} of {} rows too noisy to judge", noisy,
                                        comparison.rows.size()));
  }
  return fmt::format("{}\n{}, at a threshold of {:g}%\n{}\n", aligned(grid), fmt::join(parts, ", "),
                     100 * comparison.threshold, verdict);
}

}  // namespace gpuassay::report
