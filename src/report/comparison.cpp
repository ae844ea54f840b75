#include "report/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "measure/change.hpp"
#include "report/table.hpp"

namespace gpuassay::report {
namespace {

using measure::Result;
using measure::Row;
using measure::Status;

/// A row or a check.
struct Entry {
  Difference named;
  std::string shown;
  bool ok = false;
  bool wrong = false;
  const Row* row = nullptr;
};

std::vector<Entry> entries_of(const Result& result) {
  std::vector<Entry> entries;
  for (const Row& row : result.rows) {
    if (row.auxiliary) continue;
    const auto figures = row.figures();
    const bool ok = row.status == Status::ok;
    entries.push_back(
        {{row.id, row.params, label(row)},
         figures ? si(figures->value, row.unit) + (ok ? "" : " unverified") : name(row.status),
         ok,
         row.status == Status::wrong,
         &row});
  }
  for (const measure::Check& check : result.checks) {
    Row row{.id = check.id};
    if (result.checked.size() > 1) row.params["adapter"] = static_cast<std::int64_t>(check.adapter);
    entries.push_back({{row.id, row.params, label(row)},
                       name(check.status),
                       check.status == measure::Verdict::pass,
                       check.status == measure::Verdict::fail});
  }
  return entries;
}

std::optional<measure::Pace> pace_of(const Entry& entry) {
  return entry.row != nullptr ? measure::pace_of(*entry.row) : std::nullopt;
}

Difference difference(const Entry& before, const Entry& after, double threshold) {
  Difference found = after.named;
  found.before = before.shown;
  found.after = after.shown;
  const auto then = pace_of(before);
  const auto now = pace_of(after);
  if (after.wrong || (before.ok && !after.ok) || (then && !now)) {
    found.verdict = after.wrong ? "wrong" : "no_longer_ok";
    found.regression = !before.wrong;
  } else if (then && now) {
    const measure::Change change = measure::change_between(*then, *now, threshold);
    found.verdict =
        std::array{"same", "faster", "slower", "too_noisy"}.at(static_cast<std::size_t>(change));
    found.regression = change == measure::Change::slower;
    found.best_ratio = now->best / then->best;
    found.sustained_ratio = now->sustained / then->sustained;
  } else if (after.ok || now) {
    found.verdict = before.ok ? "same" : "fixed";
  } else {
    found.verdict = after.row == nullptr && before.shown == after.shown ? "same" : "unmeasured";
  }
  return found;
}

std::vector<std::string> warnings_about(const Result& before, const Result& after) {
  std::vector<std::string> warnings;
  const auto differs = [&](std::string_view what, std::string_view then, std::string_view now) {
    if (then != now)
      warnings.push_back(fmt::format("the {} differs: {}, and now {}", what, then, now));
  };
  const AdapterInfo then = before.adapter.value_or(AdapterInfo{.name = "none"});
  const AdapterInfo now = after.adapter.value_or(AdapterInfo{.name = "none"});
  differs("adapter", then.name, now.name);
  differs("back end", name(then.backend), name(now.backend));
  differs("driver", then.driver, now.driver);
  differs("WebGPU runtime", before.runtime, after.runtime);
  differs("sample time", si(before.settings.sample_time.count(), "s"),
          si(after.settings.sample_time.count(), "s"));
  differs("memory budget", binary_size(before.settings.memory_budget),
          binary_size(after.settings.memory_budget));
  if (then.is_software() || now.is_software())
    warnings.emplace_back("a software adapter's figures describe the CPU, not a GPU");
  if (!before.complete) warnings.push_back("the old result is incomplete: " + before.failure);
  if (!after.complete) warnings.push_back("the new result is incomplete: " + after.failure);
  return warnings;
}

std::string percent(std::optional<double> ratio) {
  return ratio ? fmt::format("{:+.1f}%", 100 * (*ratio - 1)) : "";
}

}  // namespace

Comparison compare(const Result& before, const Result& after, double threshold) {
  Comparison comparison{threshold, warnings_about(before, after)};
  std::map<std::pair<std::string, measure::Fields>, Entry> unmatched;
  for (const Entry& entry : entries_of(before))
    unmatched.emplace(std::pair(entry.named.id, entry.named.params), entry);
  std::map<std::string, std::vector<std::string>> changed;
  for (const Entry& entry : entries_of(after)) {
    const auto old = unmatched.find({entry.named.id, entry.named.params});
    const bool timed = old != unmatched.end() && pace_of(old->second) && pace_of(entry);
    // Times for different units of work say nothing of each other.
    if (old == unmatched.end() || (timed && old->second.row->unit != entry.row->unit)) {
      Difference& added = comparison.rows.emplace_back(entry.named);
      added.verdict = entry.wrong ? "wrong" : "added";
      added.regression = entry.wrong;
      added.after = entry.shown;
      continue;
    }
    comparison.rows.push_back(difference(old->second, entry, threshold));
    if (timed && old->second.row->timer != entry.row->timer)
      changed["timer"].push_back(entry.named.label);
    if (timed && old->second.row->wgsl_hash != entry.row->wgsl_hash)
      changed["kernel"].push_back(entry.named.label);
    unmatched.erase(old);
  }
  for (const auto& [key, entry] : unmatched) {
    Difference& lost = comparison.rows.emplace_back(entry.named);
    lost.verdict = "lost";
    lost.regression = entry.ok || pace_of(entry);
    lost.before = entry.shown;
  }
  for (const auto& [what, labels] : changed)
    comparison.warnings.push_back(fmt::format("the {} differs in {}", what, some_of(labels)));
  return comparison;
}

std::string comparison_table(const Comparison& comparison, const Style& style) {
  Grid grid{{"", "old", "new", "best time", "sustained", ""}};
  std::map<std::string, int> counts;
  for (const Difference& row : comparison.rows) {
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
  for (const Difference& row : comparison.rows) {
    if (row.regression) regressed.push_back(row.label);
  }
  return fmt::format("{}\n{}, at a threshold of {:g}%\n{}\n", aligned(grid), fmt::join(parts, ", "),
                     100 * comparison.threshold,
                     regressed.empty()
                         ? style(Tone::good, "No regression")
                         : style(Tone::bad, "Regression") + " in " + some_of(regressed));
}

void to_json(Json& json, const Comparison& comparison) {
  json = {{"format", "gpuassay-comparison"},   {"version", 1},
          {"threshold", comparison.threshold}, {"regressions", comparison.regressions()},
          {"warnings", comparison.warnings},   {"rows", Json::array()}};
  for (const Difference& row : comparison.rows) {
    Json& entry = json["rows"].emplace_back(Json{{"id", row.id},
                                                 {"params", measure::write_fields(row.params)},
                                                 {"verdict", row.verdict},
                                                 {"regression", row.regression}});
    if (row.best_ratio) entry["best_ratio"] = *row.best_ratio;
    if (row.sustained_ratio) entry["sustained_ratio"] = *row.sustained_ratio;
  }
}

}  // namespace gpuassay::report
