// Which of many devices are slow, wrong or not what they should be.
#pragma once

#include "measure/result_json.hpp"

namespace gpuassay::analysis {

using measure::ResultFile;

/// From best to worst. A broken device's results cannot be trusted to show anything.
enum class Standing { ok, not_judged, slow, broken, wrong };

struct FleetDevice {
  std::string host;
  AdapterInfo adapter;
  std::string uuid;
  std::vector<std::string> files{};
  Standing standing = Standing::ok;
  std::vector<std::string> evidence{};
};

struct FleetOptions {
  double threshold = 0;
  std::optional<std::size_t> expect{};
  /// Results of good cards. Each judges the devices of its model.
  std::vector<ResultFile> baselines{};
};

struct Fleet {
  /// By the adapter's name and back end.
  std::map<std::string, std::vector<FleetDevice>> models;
  /// Those of the fleet as a whole.
  std::vector<std::string> failures;
  std::vector<std::string> warnings;

  bool passes() const;
};

/// Throws invalid_argument for a baseline that judges nothing.
Fleet judge_fleet(std::span<const ResultFile> files, const FleetOptions& options);

std::string name(Standing standing);
void to_json(Json& json, const Fleet& fleet);

}  // namespace gpuassay::analysis
