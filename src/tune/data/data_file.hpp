// Files that hold a buffer's contents: NumPy's .npy format in versions 1 to 3, or raw bytes.
#pragma once

#include <filesystem>

#include "base/files.hpp"
#include "tune/data/layout.hpp"

namespace gpuassay::tune {

/// Reads no more than the file's header. Throws io, or invalid_argument if the file does not fit
/// `layout`.
void require_data_file(const base::Files& files, const std::filesystem::path& path,
                       const Layout& layout);

/// Returns the bytes of a buffer with this layout, and throws as `require_data_file` does. The
/// numbers of a .npy file are converted to the types of the fields, in the order of their bytes.
std::string read_data_file(const base::Files& files, const std::filesystem::path& path,
                           const Layout& layout);

}  // namespace gpuassay::tune
