#pragma once

#include <cstdio>
#include <optional>
#include <string>

namespace gpuassay::native {

std::string host_name();

/// The width in columns, or nothing if `stream` is not a terminal.
std::optional<int> terminal_width(std::FILE* stream);

}  // namespace gpuassay::native
