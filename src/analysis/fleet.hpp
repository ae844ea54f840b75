// Judges a fleet: compares each device with the others of its model, and with any baseline, to find
// devices that are slow, broken or compute wrong answers.
#pragma once

#include "measure/result_json.hpp"

namespace gpuassay::analysis {

using measure::ResultFile;

/// From best to worst. A device is broken if its results are incomplete, duplicated or otherwise
/// cannot be trusted.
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
  /// Higher than the threshold of `compare`, since good cards of one model differ by a few percent.
  double threshold = 0.08;
  std::optional<std::size_t> expect{};
  /// Results from known good cards. Devices are compared with the baselines of their own model.
  std::vector<ResultFile> baselines{};
  /// If set, a further file of one kind from one card counts as another device, and not as a fault.
  bool reruns_stand_alone = false;
};

struct Fleet {
  /// The devices of each model. A model is an adapter's name and back end.
  std::map<std::string, std::vector<FleetDevice>> models;
  /// Failures of the fleet as a whole, such as a wrong number of devices.
  std::vector<std::string> failures;
  std::vector<std::string> warnings;

  bool passes() const;
};

/// Throws invalid_argument for a baseline from a model that none of `files` has.
Fleet judge_fleet(std::span<const ResultFile> files, const FleetOptions& options);

std::string name(Standing standing);
void to_json(Json& json, const Fleet& fleet);

}  // namespace gpuassay::analysis
