// One process among many that Slurm or MPI has started: its card, and the names of its files.
#pragma once

#include "cli/commands.hpp"

namespace gpuassay::cli {

/// As the value of --adapter, the card whose place is the process's rank on its host.
inline constexpr std::string_view by_local_rank = "local-rank";

/// Throws invalid_argument if no launcher has set one.
std::size_t local_rank();

/// With {host}, {adapter} and {rank} filled in.
std::string expanded(std::string path, const std::string& adapter);
FileTargets expanded(FileTargets files, const std::string& adapter);

/// One for each card that `request` is for, with its adapter settled and its paths filled in.
std::vector<RunRequest> for_each_card(const RunRequest& request);

}  // namespace gpuassay::cli
