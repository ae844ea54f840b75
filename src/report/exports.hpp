// Results for other programs. Text from a result stays text in each.
#pragma once

#include <span>
#include <string>

#include "measure/result.hpp"

namespace gpuassay::report {

using measure::ResultFile;

/// A different name for each: its adapter's, and more where that is not enough.
std::vector<std::string> labels_of(std::span<const ResultFile> files);

/// One page that holds all that it needs.
std::string html(std::span<const ResultFile> files);
std::string csv(std::span<const ResultFile> files);
std::string markdown(std::span<const ResultFile> files);
/// Google Benchmark's JSON.
std::string gbench(std::span<const ResultFile> files);

}  // namespace gpuassay::report
