#pragma once

#include "tune/run/device_data.hpp"

namespace gpuassay::tune {

/// The right answer to one problem size, from the spec's files and its reference.
struct Answer {
  /// Runs the reference, if there is one. Throws invalid_argument if it leaves an output unwritten.
  Answer(const gpu::Device& device, const Spec& spec, DeviceData& data, const Configuration& first);

  /// By the index of the resource. Empty if the spec gives no answer.
  std::map<std::size_t, std::string> expected;
  /// Why a kernel that matches may still be wrong.
  std::vector<std::string> doubts;
  /// What a match says less about than it seems to.
  std::vector<std::string> cautions;
};

}  // namespace gpuassay::tune
