// Fills {host}, {adapter} and {rank} into the names of output files.
#pragma once

#include "cli/commands.hpp"

namespace gpuassay::cli {

/// Also makes the folder of each name that had something to fill in.
FileTargets expanded(FileTargets files, const std::string& adapter);

/// A copy of `arguments` for each card to measure, with its adapter chosen and its file names
/// filled in. Unless `all_adapters` is set, there is exactly one copy.
std::vector<MeasureArguments> for_each_card(const MeasureArguments& arguments,
                                            bool all_adapters = false);

}  // namespace gpuassay::cli
