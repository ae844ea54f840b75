// What a device is good at, for someone who does not know the benchmarks: a few kinds of work, each
// measured by one benchmark and set beside a reference device.
#pragma once

#include "measure/result_json.hpp"

namespace gpuassay::analysis {

struct Trait {
  /// The kind of work, and what it is used for, in plain words.
  std::string title;
  std::string purpose;
  /// The benchmark that stands for the work, and its verified figure.
  std::string id;
  std::string unit{};
  double value = 0;
  /// The device's speed as a multiple of the reference's, if the reference has that figure too.
  std::optional<double> speed{};
};

struct Profile {
  std::vector<Trait> traits;
  /// The titles of the kinds of work in which the device does best and worst beside the reference.
  /// Both are empty if the device does about equally well in all, or if the run is too noisy to
  /// tell.
  std::string strongest{};
  std::string weakest{};
};

Profile profile_of(const measure::Result& result, const measure::Result& reference);

void to_json(Json& json, const Profile& profile);

}  // namespace gpuassay::analysis
