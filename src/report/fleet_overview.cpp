#include "report/fleet_overview.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/fleet.hpp"
#include "measure/statistics.hpp"

namespace gpuassay::report {
namespace {

using measure::Row;

/// The figures that the table of devices has a column for.
constexpr std::array headline_ids{"f32-fma-scalar", "read-linear", "upload"};
constexpr std::size_t max_evidence_lines = 4;
constexpr std::size_t max_evidence_bytes = 300;

std::string device_name(const analysis::FleetDevice& device) {
  return device.host.empty() ? device.files.front()
                             : fmt::format("{}, adapter {}", device.host, device.adapter.index);
}

/// One benchmark or check, over the devices of one model.
struct Spread {
  /// Any of the benchmark's rows. A check has none.
  const Row* row = nullptr;
  std::map<std::string, int> statuses{};
  std::vector<std::pair<double, const analysis::FleetDevice*>> figures{};
};

/// The spreads of one model, in the order in which they were first met.
class Spreads {
 public:
  void add(const analysis::FleetDevice& device, const measure::Result& result) {
    for (const Row& row : result.rows) {
      if (row.auxiliary) continue;
      Spread& spread = of({row.id, row.params, row.unit});
      spread.row = &row;
      ++spread.statuses[name(row.status)];
      if (const auto figures = row.figures()) spread.figures.emplace_back(figures->value, &device);
    }
    for (const measure::Check& check : result.checks) {
      if (check.adapter != device.adapter.index) continue;
      ++of({check.id, {}, "check"})
            .statuses[measure::trend_of(check).fall && check.status == measure::Verdict::pass
                          ? "throttled"
                          : name(check.status)];
    }
  }

  Json to_json() const {
    Json all = Json::array();
    for (const auto* entry : order_) {
      const auto& [id, params, unit] = entry->first;
      const Spread& spread = entry->second;
      Json& json = all.emplace_back(Json{
          {"id", id}, {"params", measure::write_fields(params)}, {"statuses", spread.statuses}});
      if (spread.row != nullptr) json["group"] = spread.row->group;
      if (spread.row != nullptr && !spread.figures.empty())
        json["figures"] = summary_of(spread, *spread.row);
    }
    return all;
  }

 private:
  using Key = std::tuple<std::string, measure::Fields, std::string>;

  Spread& of(const Key& key) {
    const auto [entry, is_new] = spreads_.try_emplace(key);
    if (is_new) order_.push_back(&*entry);
    return entry->second;
  }

  static Json summary_of(const Spread& spread, const Row& row) {
    std::vector<double> values(spread.figures.size());
    std::ranges::transform(spread.figures, values.begin(),
                           [](const auto& one) { return one.first; });
    const auto [low, high] = std::ranges::minmax_element(values);
    const bool higher = row.better == measure::Better::higher;
    const auto worst = higher ? low : high;
    return {{"unit", row.unit},
            {"median", measure::summarize(values).median},
            {"best", *(higher ? high : low)},
            {"worst", *worst},
            {"worst_device", device_name(*spread.figures[worst - values.begin()].second)}};
  }

  std::map<Key, Spread> spreads_;
  std::vector<const std::map<Key, Spread>::value_type*> order_;
};

Json device_entry(const analysis::FleetDevice& device) {
  Json evidence = Json::array();
  for (const std::string& line : device.evidence) {
    if (evidence.size() == max_evidence_lines) break;
    evidence.push_back(line.substr(0, max_evidence_bytes));
  }
  return {{"name", device_name(device)},
          {"files", device.files},
          {"verdict", name(device.standing)},
          {"evidence", evidence},
          {"more_evidence", device.evidence.size() - evidence.size()},
          {"figures", Json::object()}};
}

void add_headlines(Json& device, const measure::Result& result) {
  for (const Row& row : result.rows) {
    const auto figures = row.figures();
    if (figures && row.status == measure::Status::ok && row.params.empty() &&
        std::ranges::count(headline_ids, row.id) > 0)
      device["figures"][row.id] = {{"value", figures->value}, {"unit", row.unit}};
  }
}

}  // namespace

Json fleet_overview(std::span<const measure::ResultFile> files) {
  std::map<std::string, const measure::Result*> by_path;
  for (const auto& [path, result] : files) by_path[path] = &result;
  const analysis::Fleet fleet = analysis::judge_fleet(files, {.reruns_stand_alone = true});
  Json overview{{"files", files.size()}, {"warnings", fleet.warnings}, {"models", Json::array()}};
  for (const auto& [model, devices] : fleet.models) {
    Spreads spreads;
    Json entries = Json::array();
    for (const analysis::FleetDevice& device : devices) {
      Json& entry = entries.emplace_back(device_entry(device));
      for (const std::string& path : device.files) {
        spreads.add(device, *by_path.at(path));
        add_headlines(entry, *by_path.at(path));
      }
    }
    overview["models"].push_back(
        {{"name", model}, {"devices", std::move(entries)}, {"rows", spreads.to_json()}});
  }
  return overview;
}

}  // namespace gpuassay::report
