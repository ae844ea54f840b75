// Groups of flags that commands share.
#pragma once

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"

namespace gpuassay::cli {

void add_json_flag(CLI::App& command, JsonTarget& target);
void add_adapter_flags(CLI::App& command, AdapterChoice& choice);
void add_sampling_flags(CLI::App& command, RunRequest& request);

}  // namespace gpuassay::cli
