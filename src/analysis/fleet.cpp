#include "analysis/fleet.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "analysis/cards.hpp"
#include "analysis/change.hpp"
#include "base/escape.hpp"
#include "base/options.hpp"
#include "base/text.hpp"

namespace gpuassay::analysis {
namespace {

using measure::Result;
using measure::Status;

/// With fewer devices of a model than this, the median could be the bad device's.
constexpr std::size_t min_group_size = 3;

/// A device, and what its files hold.
struct Member {
  FleetDevice device;
  /// The labels of all the device's rows and checks, the labels of those with a good result, and
  /// the pace of each timed row.
  std::set<std::string> seen{};
  std::set<std::string> good{};
  std::map<std::string, Pace> paces{};

  void accuse(Standing standing, std::string evidence) {
    device.standing = std::max(device.standing, standing);
    device.evidence.push_back(std::move(evidence));
  }
};

/// The devices of one model, keyed by host and card.
using Group = std::map<std::string, Member>;

std::string model_of(const AdapterInfo& adapter) {
  return fmt::format("{} ({})", adapter.name, name(adapter.backend));
}

/// Lists each card once. A check of all adapters also holds the same cards under other back ends
/// and drivers, and the software adapter.
std::vector<measure::CheckedAdapter> cards_of(const Result& result) {
  if (result.checked.empty())
    return {
        {.info = result.adapter.value_or(AdapterInfo{.name = "No adapter"}), .uuid = result.uuid}};
  const auto is_software = [](const auto& card) { return card.info.is_software(); };
  return distinct_cards(result.checked, std::ranges::min(result.checked, {}, is_software).info);
}

void take_in(Member& member, const ResultFile& file, const measure::CheckedAdapter& card) {
  const Result& result = file.result;
  const double scatter = typical_scatter(result.rows);
  bool repeats = false;
  for (const measure::Row& row : result.rows) {
    const std::string key = label(row);
    if (!row.auxiliary) repeats |= !member.seen.insert(key).second;
    if (row.status == Status::wrong || row.status == Status::error)
      member.accuse(
          row.status == Status::wrong ? Standing::wrong : Standing::broken,
          fmt::format("{} {}: {}", key, name(row.status), base::printable_lines(row.reason)));
    const auto pace = pace_of(row, scatter);
    if (!pace) continue;
    member.good.insert(key);
    member.paces[key] = *pace;
  }
  for (const measure::Check& check : result.checks) {
    if (check.adapter != card.info.index) continue;
    repeats |= !member.seen.insert("check " + check.id).second && check.id != "self-check";
    if (check.status == measure::Verdict::fail)
      member.accuse(Standing::wrong, fmt::format("check {} failed: {}", check.id, check.found));
    if (check.status == measure::Verdict::pass) member.good.insert("check " + check.id);
  }
  if (result.checked.empty() && result.self_check && !result.self_check->ok())
    member.accuse(Standing::wrong, "its self-check failed");
  if (!result.complete || !card.failure.empty())
    member.accuse(Standing::broken, fmt::format("{} is incomplete: {}", file.path,
                                                result.complete ? card.failure : result.failure));
  if (card.info.is_software() && member.device.files.empty())
    member.accuse(Standing::broken, "it is a software adapter, not a GPU");
  if (repeats && !member.device.files.empty())
    member.accuse(Standing::broken, fmt::format("duplicate: {} and {} are of the same device",
                                                member.device.files.front(), file.path));
  member.device.files.push_back(file.path);
}

std::map<std::string, Group> groups_of(std::span<const ResultFile> files, bool reruns_stand_alone) {
  std::map<std::string, Group> groups;
  std::map<std::array<std::string, 3>, int> earlier_files;
  for (const ResultFile& file : files) {
    for (const measure::CheckedAdapter& card : cards_of(file.result)) {
      // A browser does not tell the host's name, so each of its files is taken for a device.
      std::string key =
          fmt::format("{}\n{}", file.result.host.empty() ? file.path : file.result.host,
                      card.uuid.empty() ? std::to_string(card.info.index) : card.uuid);
      const std::string model = model_of(card.info);
      if (reruns_stand_alone)
        key += fmt::format("\n{:09}", earlier_files[{model, key, file.result.kind}]++);
      take_in(groups[model]
                  .try_emplace(key, Member{{file.result.host, card.info, card.uuid}})
                  .first->second,
              file, card);
    }
  }
  return groups;
}

/// Counts each card once. Two drivers may give one card two names, and so put it in two groups.
std::size_t count_cards(const std::map<std::string, Group>& groups, Fleet& fleet) {
  std::size_t count = 0;
  std::map<std::string, std::string> model_of_card;
  for (const auto& [model, group] : groups) {
    for (const auto& [key, member] : group) {
      const FleetDevice& device = member.device;
      if (device.uuid.empty() || model_of_card.try_emplace(key, model).second) {
        ++count;
      } else {
        fleet.warnings.push_back(fmt::format("on {}, {} and {} are one card, which counts once",
                                             device.host, model_of_card[key], model));
      }
    }
  }
  return count;
}

/// An imaginary typical member: it has the good results that most of the group has, and the median
/// paces. Whatever rests on fewer than `min_members` devices is left out.
Member typical_of(const Group& group, std::size_t min_members) {
  std::map<std::string_view, std::size_t> counts;
  std::map<std::string_view, std::vector<Pace>> paces;
  for (const auto& [key, member] : group) {
    for (const std::string& label : member.good) ++counts[label];
    for (const auto& [label, pace] : member.paces) paces[label].push_back(pace);
  }
  Member typical;
  for (const auto& [label, count] : counts) {
    if (group.size() >= min_members && 2 * count > group.size()) typical.good.emplace(label);
  }
  for (const auto& [label, all] : paces) {
    if (all.size() >= min_members) typical.paces.emplace(label, median_pace(all));
  }
  return typical;
}

/// Records where `member` falls short of `typical`, and returns whether they had any result in
/// common. A baseline may hold rows that the member was never asked to run.
bool judge(Member& member, const Member& typical, bool is_baseline, double threshold) {
  const std::string_view against = is_baseline ? "the baseline" : "its group's median";
  bool compared = false;
  std::multimap<double, std::string, std::greater<>> slow;
  for (const auto& [label, pace] : member.paces) {
    const auto usual = typical.paces.find(label);
    if (usual == typical.paces.end()) continue;
    compared = true;
    if (change_between(usual->second, pace, threshold) != Change::slower) continue;
    const double best = pace.best / usual->second.best;
    const double ratio = best > 1 + threshold ? best : pace.sustained / usual->second.sustained;
    slow.emplace(ratio, fmt::format("{} takes {:.0f}% longer than {}{}", label, 100 * (ratio - 1),
                                    against, best > 1 + threshold ? "" : ", sustained"));
  }
  for (auto& [ratio, evidence] : slow) member.accuse(Standing::slow, std::move(evidence));
  std::vector<std::string> missing;
  for (const std::string& label : typical.good) {
    const bool good = member.good.contains(label);
    compared |= good && !member.paces.contains(label) && member.paces.empty();
    if (!good && (!is_baseline || member.seen.contains(label))) missing.push_back(label);
  }
  if (!missing.empty() && member.device.standing < Standing::broken) {
    member.accuse(Standing::broken, fmt::format("unlike {}, it has no good result for {}",
                                                is_baseline ? "the baseline" : "most of its group",
                                                base::some_of(missing)));
  }
  return compared;
}

}  // namespace

bool Fleet::passes() const {
  const auto sound = [](const FleetDevice& device) {
    return device.standing <= Standing::not_judged;
  };
  return failures.empty() && std::ranges::all_of(models, [&](const auto& model) {
           return std::ranges::all_of(model.second, sound);
         });
}

Fleet judge_fleet(std::span<const ResultFile> files, const FleetOptions& options) {
  std::map<std::string, Group> groups = groups_of(files, options.reruns_stand_alone);
  const std::map<std::string, Group> baselines = groups_of(options.baselines, false);
  for (const auto& [model, group] : baselines) {
    if (!groups.contains(model))
      throw Error(
          ErrorCode::invalid_argument,
          fmt::format("{}: {} is from a model that no result has: {}", base::option("baseline"),
                      group.begin()->second.device.files.front(), model));
  }
  Fleet fleet;
  const std::size_t count = count_cards(groups, fleet);
  for (auto& [model, group] : groups) {
    const Member typical = typical_of(group, min_group_size);
    const Member baseline =
        baselines.contains(model) ? typical_of(baselines.at(model), 1) : Member{};
    std::set<std::string> drivers;
    bool baseline_used = false;
    for (auto& [key, member] : group) {
      const bool by_group = judge(member, typical, false, options.threshold);
      const bool by_baseline = judge(member, baseline, true, options.threshold);
      baseline_used |= by_baseline;
      if (member.good.empty() && member.device.evidence.empty())
        member.accuse(Standing::broken, "nothing was measured");
      if (!by_group && !by_baseline)
        member.device.standing = std::max(member.device.standing, Standing::not_judged);
      drivers.insert(member.device.adapter.driver);
      fleet.models[model].push_back(std::move(member.device));
    }
    if (drivers.size() > 1)
      fleet.warnings.push_back(
          fmt::format("{} has several drivers: {}", model, fmt::join(drivers, ", ")));
    if (!baselines.empty() && !baselines.contains(model))
      fleet.warnings.push_back("there is no baseline for " + model);
    if (baselines.contains(model) && !baseline_used)
      fleet.failures.push_back(fmt::format("the baseline has no row in common with any {}", model));
  }
  std::set<std::string> runtimes;
  for (const auto some : {files, std::span(options.baselines)}) {
    for (const ResultFile& file : some) runtimes.insert(file.result.runtime);
  }
  if (runtimes.size() > 1) {
    fleet.warnings.push_back(fmt::format("the results come from several WebGPU runtimes: {}",
                                         fmt::join(runtimes, "; ")));
  }
  if (count != options.expect.value_or(count))
    fleet.failures.push_back(
        fmt::format("expected {} devices, and found {}", options.expect.value_or(count), count));
  return fleet;
}

std::string name(Standing standing) {
  return std::array{"ok", "not_judged", "slow", "broken", "wrong"}.at(
      static_cast<std::size_t>(standing));
}

void to_json(Json& json, const Fleet& fleet) {
  json = {{"format", "gpuassay-fleet"}, {"version", 1},
          {"passed", fleet.passes()},   {"failures", fleet.failures},
          {"warnings", fleet.warnings}, {"devices", Json::array()}};
  for (const auto& [model, devices] : fleet.models) {
    for (const FleetDevice& device : devices) {
      json["devices"].push_back({{"model", model},
                                 {"host", device.host},
                                 {"adapter", device.adapter.index},
                                 {"uuid", device.uuid},
                                 {"files", device.files},
                                 {"verdict", name(device.standing)},
                                 {"evidence", device.evidence}});
    }
  }
}

}  // namespace gpuassay::analysis
