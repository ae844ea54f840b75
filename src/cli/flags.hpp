// Groups of flags that commands share.
#pragma once

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"

namespace gpuassay::cli {

/// Refuses a number outside `min_value` to `max_value`. `range` states those bounds in words, for
/// the error message.
CLI::Validator within(double min_value, double max_value, const std::string& range);

void add_file_flag(CLI::App& command, const std::string& flag, const std::string& what,
                   FileTarget& target);
void add_timeout_flag(CLI::App& command, measure::Seconds& timeout);
void add_soak_flags(CLI::App& command, workflow::CheckRequest& request);
void add_json_flag(CLI::App& command, FileTarget& target);
void add_adapter_flags(CLI::App& command, AdapterChoice& choice);
void add_export_flags(CLI::App& command, FileTargets& files);
void add_threshold_flag(CLI::App& command, double& threshold);
void add_graph_flags(CLI::App& command, GraphArguments& arguments);
void add_reading_flags(CLI::App& command, ReadOptions& reading);
void add_calibrate_flags(CLI::App& command, CalibrateArguments& arguments);
void add_search_flags(CLI::App& command, KernelArguments& arguments);
void add_axis_flag(CLI::App& command, std::vector<std::string>& axes);
/// Adds the output, adapter and sampling flags.
void add_measuring_flags(CLI::App& command, MeasureArguments& arguments);

/// Returns false if the user asked for help or the version, which has then been printed. Throws
/// invalid_argument.
bool parse(CLI::App& app, std::vector<std::string> arguments);

}  // namespace gpuassay::cli
