#include "report/ranking_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/ranking.hpp"
#include "report/table.hpp"

namespace gpuassay::report {
namespace {

using analysis::Ranking;
using measure::Result;
using measure::Row;
using measure::Status;

/// The values of the axes that are not sizes.
std::string configuration(const Row& row, const Ranking& ranking) {
  measure::Fields tuned = row.params;
  std::erase_if(tuned, [&](const auto& field) { return ranking.problem.contains(field.first); });
  return printable(tuned.empty() ? row.id : measure::to_string(tuned));
}

std::string throughput(const Row& row) {
  return row.better == measure::Better::higher
             ? si(row.figures().value_or(measure::Figures{}).value, printable(row.unit))
             : "";
}

std::string against(const Result& result, const std::optional<measure::Ceiling>& ceiling) {
  if (!ceiling || !ceiling->share) return {};
  const auto probe = std::ranges::find_if(
      result.rows, [&](const Row& row) { return row.auxiliary && row.id == ceiling->id; });
  if (probe == result.rows.end()) return {};
  return fmt::format("    {:.0f}% of this device's {} ({})\n", *ceiling->share * 100,
                     printable(ceiling->id), throughput(*probe));
}

std::string outcome(const Result& result, const Ranking& ranking, const Style& style) {
  if (ranking.timed.empty())
    return "  " + style(Tone::bad, "No winner") + ": no configuration was timed\n";
  const Row& best = result.rows[ranking.timed.front()];
  const std::string rate = throughput(best);
  std::string text = fmt::format(
      "  {}: {}, in {}{}{}\n",
      style(Tone::strong, ranking.tied > 1
                              ? fmt::format("Tie of {} within the noise, led by", ranking.tied)
                              : "Winner"),
      configuration(best, ranking), si(analysis::seconds_per_run(best), "s"),
      rate.empty() ? "" : " at " + rate,
      best.status == Status::ok ? "" : style(Tone::bad, " (UNVERIFIED)"));
  text += against(result, best.ceiling) + against(result, best.other_ceiling);
  const std::string bound = measure::bound_by(best);
  if (!bound.empty()) text += fmt::format("    bound by {}\n", bound);
  if (!best.ceiling)
    text += "    give its operations and bytes to see its share of the device's ceilings\n";
  for (const std::string& note : best.notes) {
    if (note != measure::may_fit_in_cache || bound != "arithmetic")
      text += "    " + style(Tone::caution, printable(note)) + "\n";
  }
  return text;
}

std::string section(const Result& result, const Ranking& ranking, const Style& style) {
  Grid grid;
  for (std::size_t place = 0; place < ranking.timed.size(); ++place) {
    const Row& row = result.rows[ranking.timed[place]];
    const double seconds = analysis::seconds_per_run(row);
    grid.push_back({place < ranking.tied && ranking.tied > 1 ? "=1" : std::to_string(place + 1),
                    configuration(row, ranking), si(seconds, "s"), throughput(row),
                    fmt::format("{:.2f}×", seconds / analysis::seconds_per_run(
                                                         result.rows[ranking.timed.front()])),
                    row.status == Status::ok ? style(Tone::good, "verified")
                                             : style(Tone::bad, "UNVERIFIED")});
  }
  std::string text = fmt::format(
      "\n{}\n",
      style(Tone::strong,
            printable(ranking.id +
                      (ranking.problem.empty() ? "" : " " + measure::to_string(ranking.problem)))));
  if (!grid.empty()) text += aligned(grid);
  for (const std::size_t i : ranking.untimed) {
    const Row& row = result.rows[i];
    if (row.status != Status::not_run)
      text += fmt::format("  -  {}  {}\n", configuration(row, ranking), absence(row, style));
  }
  return text + "\n" + outcome(result, ranking, style);
}

}  // namespace

std::string ranking_table(const Result& result, const Style& style) {
  std::string text = heading(result, style);
  if (std::ranges::count(result.rows, Status::unverified, &Row::status) > 0) {
    text += style(Tone::bad, "UNVERIFIED: no right answer was given, so a wrong kernel can win.") +
            "\n";
  }
  for (const Ranking& ranking : analysis::rank(result)) text += section(result, ranking, style);
  return text + "\n" + tally(result);
}

}  // namespace gpuassay::report
