// Exports results in formats for other programs. Text from a result is escaped, so that it is never
// taken for markup.
#pragma once

#include <span>
#include <string>

#include "measure/result.hpp"

namespace gpuassay::report {

using measure::ResultFile;

/// A distinct label for each file: its adapter's name, with more detail where names are equal.
/// `with_hosts` lets that detail include the host.
std::vector<std::string> labels_of(std::span<const ResultFile> files, bool with_hosts = true);

std::string csv(std::span<const ResultFile> files);
std::string markdown(std::span<const ResultFile> files);
/// Google Benchmark's JSON.
std::string gbench(std::span<const ResultFile> files);

}  // namespace gpuassay::report
