#include "analysis/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "analysis/change.hpp"
#include "base/glob.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace gpuassay::analysis {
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
  std::optional<Pace> pace{};
};

std::vector<Entry> entries_of(const Result& result, const std::vector<std::string>& globs) {
  const double scatter = typical_scatter(result.rows);
  std::vector<Entry> entries;
  for (const Row& row : result.rows) {
    if (row.auxiliary || (!globs.empty() && !base::matches_any(globs, row))) continue;
    const auto figures = row.figures();
    const bool ok = row.status == Status::ok;
    entries.push_back({{row.id, row.params, label(row)},
                       figures ? base::si(figures->value, row.unit) + (ok ? "" : " unverified")
                               : name(row.status),
                       ok,
                       row.status == Status::wrong,
                       &row,
                       pace_of(row, scatter)});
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

/// Whether two rows ran different kernels, as opposed to two shapes of one kernel.
bool kernel_differs(const Row& before, const Row& after, const std::string& verdict) {
  if (before.wgsl_hash == after.wgsl_hash) return false;
  const bool same_shape = std::ranges::all_of(shape_fields, [&](const char* field) {
    return measure::number(before.tuned, field) == measure::number(after.tuned, field);
  });
  if (same_shape) return true;
  if (!before.shapes_hash.empty() && !after.shapes_hash.empty())
    return before.shapes_hash != after.shapes_hash;
  // A file from version 0.1.0 has no `shapes_hash`, so a different shader is mentioned only where
  // it may explain a change in speed.
  return verdict == "slower" || verdict == "faster";
}

Difference difference(const Entry& before, const Entry& after, double threshold) {
  Difference found = after.named;
  found.before = before.shown;
  found.after = after.shown;
  const auto then = before.pace;
  const auto now = after.pace;
  if (after.wrong || (before.ok && !after.ok) || (then && !now)) {
    found.verdict = after.wrong ? "wrong" : "no_longer_ok";
    found.regression = !before.wrong;
  } else if (then && now) {
    const Change change = change_between(*then, *now, threshold);
    found.verdict =
        std::array{"same", "faster", "slower", "too_noisy"}.at(static_cast<std::size_t>(change));
    found.regression = change == Change::slower;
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
    if (then == now) return;
    warnings.push_back(fmt::format("the {} differs: {}, and now {}", what,
                                   then.empty() ? "unknown" : then, now.empty() ? "unknown" : now));
  };
  const AdapterInfo then = before.adapter.value_or(AdapterInfo{.name = "none"});
  const AdapterInfo now = after.adapter.value_or(AdapterInfo{.name = "none"});
  differs("adapter", then.name, now.name);
  differs("back end", name(then.backend), name(now.backend));
  differs("driver", then.driver, now.driver);
  differs("WebGPU runtime", before.runtime, after.runtime);
  differs("sample time", base::si(before.settings.sample_time.count(), "s"),
          base::si(after.settings.sample_time.count(), "s"));
  differs("memory budget", base::binary_size(before.settings.memory_budget),
          base::binary_size(after.settings.memory_budget));
  if (then.is_software() || now.is_software())
    warnings.emplace_back("a software adapter's figures describe the CPU, not a GPU");
  if (!before.complete) warnings.push_back("the old result is incomplete: " + before.failure);
  if (!after.complete) warnings.push_back("the new result is incomplete: " + after.failure);
  return warnings;
}

}  // namespace

Comparison compare(const Result& before, const Result& after, const ComparisonOptions& options) {
  const auto& [threshold, globs, common_only] = options;
  Comparison comparison{threshold, warnings_about(before, after)};
  std::map<std::pair<std::string, measure::Fields>, Entry> unmatched;
  for (const Entry& entry : entries_of(before, globs))
    unmatched.emplace(std::pair(entry.named.id, entry.named.params), entry);
  std::map<std::string, std::vector<std::string>> changed;
  std::vector<std::string> wrong_left_out;
  for (const Entry& entry : entries_of(after, globs)) {
    const auto old = unmatched.find({entry.named.id, entry.named.params});
    const bool timed = old != unmatched.end() && old->second.pace && entry.pace;
    // Times for different units of work cannot be compared.
    if (old == unmatched.end() || (timed && old->second.row->unit != entry.row->unit)) {
      if (common_only && entry.wrong) wrong_left_out.push_back(entry.named.label);
      if (common_only) continue;
      Difference& added = comparison.rows.emplace_back(entry.named);
      added.verdict = entry.wrong ? "wrong" : "added";
      added.regression = entry.wrong;
      added.after = entry.shown;
      continue;
    }
    comparison.rows.push_back(difference(old->second, entry, threshold));
    if (timed && old->second.row->timer != entry.row->timer)
      changed["timer"].push_back(entry.named.label);
    if (timed && kernel_differs(*old->second.row, *entry.row, comparison.rows.back().verdict))
      changed["kernel"].push_back(entry.named.label);
    unmatched.erase(old);
  }
  if (common_only) unmatched.clear();
  if (!wrong_left_out.empty())
    comparison.warnings.push_back("not compared, but wrong: " + base::some_of(wrong_left_out));
  for (const auto& [key, entry] : unmatched) {
    Difference& lost = comparison.rows.emplace_back(entry.named);
    lost.verdict = "lost";
    lost.regression = entry.ok || entry.pace;
    lost.before = entry.shown;
  }
  for (const auto& [what, labels] : changed)
    comparison.warnings.push_back(fmt::format("the {} differs in {}", what, base::some_of(labels)));
  return comparison;
}

void to_json(Json& json, const Comparison& comparison) {
  json = {{"format", "gpuassay-comparison"},
          {"version", 1},
          {"threshold", comparison.threshold},
          {"regressions", comparison.regressions()},
          {"too_noisy", comparison.too_noisy()},
          {"warnings", comparison.warnings},
          {"rows", Json::array()}};
  for (const Difference& row : comparison.rows) {
    Json& entry = json["rows"].emplace_back(Json{{"id", row.id},
                                                 {"params", measure::write_fields(row.params)},
                                                 {"verdict", row.verdict},
                                                 {"regression", row.regression}});
    if (row.best_ratio) entry["best_ratio"] = *row.best_ratio;
    if (row.sustained_ratio) entry["sustained_ratio"] = *row.sustained_ratio;
  }
}

}  // namespace gpuassay::analysis
