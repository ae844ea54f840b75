#pragma once

#include <filesystem>
#include <string_view>

namespace gpuassay::native {

/// Throws io unless replace_file can be expected to work.
void require_writable(const std::filesystem::path& path);

/// Writes the file whole or not at all. Throws io.
void replace_file(const std::filesystem::path& path, std::string_view content);

}  // namespace gpuassay::native
