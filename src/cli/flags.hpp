// Groups of flags that commands share.
#pragma once

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"

namespace gpuassay::cli {

void add_file_flag(CLI::App& command, const std::string& flag, const std::string& what,
                   FileTarget& target);
void add_timeout_flag(CLI::App& command, measure::Seconds& timeout);
void add_soak_flags(CLI::App& command, CheckRequest& request);
void add_json_flag(CLI::App& command, FileTarget& target);
void add_adapter_flags(CLI::App& command, AdapterChoice& choice);
void add_sampling_flags(CLI::App& command, RunRequest& request);

}  // namespace gpuassay::cli
