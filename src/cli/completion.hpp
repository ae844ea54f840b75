#pragma once

#include <CLI/CLI.hpp>

#include <string>

namespace gpuassay::cli {

/// A script for bash, zsh or fish that completes the commands and flags of `app`, and the ids.
std::string completion_script(const CLI::App& app, const std::string& shell);

}  // namespace gpuassay::cli
