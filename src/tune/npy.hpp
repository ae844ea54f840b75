// NumPy's .npy format, versions 1 to 3.
#pragma once

#include <filesystem>
#include <vector>

#include "base/files.hpp"
#include "tune/numbers.hpp"

namespace gpuassay::tune {

/// Returns the file's elements as raw bytes. A `shape` of one dimension matches any shape with that
/// many elements. Throws io, or invalid_argument if the type, shape or order is wrong.
std::string read_npy(const base::Files& files, const std::filesystem::path& path,
                     const ScalarType& type, const std::vector<std::uint64_t>& shape);

}  // namespace gpuassay::tune
