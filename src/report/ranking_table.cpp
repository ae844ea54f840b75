#include "report/ranking_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/ranking.hpp"
#include "base/text.hpp"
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

bool is_doubt(const std::string& note) { return note.starts_with(measure::doubt_prefix); }

/// Each reason why rows that matched are unverified, once.
std::string doubts(const Result& result, const Ranking& ranking, const Style& style) {
  std::map<std::string, std::vector<std::string>> rows_by_note;
  for (const std::size_t i : ranking.timed) {
    for (const std::string& note : result.rows[i].notes) {
      if (is_doubt(note)) rows_by_note[note].push_back(configuration(result.rows[i], ranking));
    }
  }
  std::string text;
  for (const auto& [note, rows] : rows_by_note) {
    text += fmt::format(
        "  {}{}\n", style(Tone::bad, printable(note)),
        rows.size() < ranking.timed.size() ? fmt::format(" (in {})", base::some_of(rows)) : "");
  }
  return text;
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
    if (!is_doubt(note) && (note != measure::may_fit_in_cache || bound != "arithmetic"))
      text += "    " + style(Tone::caution, printable(note)) + "\n";
  }
  return text;
}

std::string section(const Result& result, const Ranking& ranking, const Style& style) {
  // Of a search, only the first few rows that were measured briefly are listed.
  constexpr std::size_t max_places = 12;
  std::size_t unlisted = 0;
  Grid grid;
  for (std::size_t place = 0; place < ranking.timed.size(); ++place) {
    const Row& row = result.rows[ranking.timed[place]];
    const bool is_brief = std::ranges::count(row.notes, measure::measured_briefly) > 0;
    if (is_brief && place >= max_places) {
      ++unlisted;
      continue;
    }
    const double seconds = analysis::seconds_per_run(row);
    grid.push_back({place < ranking.tied && ranking.tied > 1 ? "=1" : std::to_string(place + 1),
                    configuration(row, ranking), si(seconds, "s"), throughput(row),
                    fmt::format("{:.2f}×", seconds / analysis::seconds_per_run(
                                                         result.rows[ranking.timed.front()])),
                    (row.status == Status::ok ? style(Tone::good, "verified")
                                              : style(Tone::bad, "UNVERIFIED")) +
                        (is_brief ? ", timed briefly" : "")});
  }
  std::string text = fmt::format(
      "\n{}\n",
      style(Tone::strong,
            printable(ranking.id +
                      (ranking.problem.empty() ? "" : " " + measure::to_string(ranking.problem)))));
  if (!grid.empty()) text += aligned(grid);
  if (unlisted > 0) text += fmt::format("  -  {} more were timed briefly\n", unlisted);
  std::size_t dropped = 0;
  for (const std::size_t i : ranking.untimed) {
    const Row& row = result.rows[i];
    if (row.reason == measure::dropped_by_search) {
      ++dropped;
    } else if (row.status != Status::not_run) {
      text += fmt::format("  -  {}  {}\n", configuration(row, ranking), absence(row, style));
    }
  }
  if (dropped > 0) text += fmt::format("  -  {} {}\n", dropped, measure::dropped_by_search);
  return text + "\n" + doubts(result, ranking, style) + outcome(result, ranking, style);
}

}  // namespace

std::string ranking_table(const Result& result, const Style& style) {
  std::string text = heading(result, style);
  if (std::ranges::any_of(result.rows, [](const Row& row) {
        return row.status == Status::unverified && std::ranges::none_of(row.notes, is_doubt);
      })) {
    text += style(Tone::bad, "UNVERIFIED: no right answer was given, so a wrong kernel can win.") +
            "\n";
  }
  for (const Ranking& ranking : analysis::rank(result)) text += section(result, ranking, style);
  return text + "\n" + tally(result);
}

}  // namespace gpuassay::report
