// NumPy's .npy format, versions 1 to 3.
#pragma once

#include <filesystem>
#include <vector>

#include "tune/numbers.hpp"
#include "base/files.hpp"

namespace gpuassay::tune {

/// The elements of the file. A `shape` of one dimension stands for any with that many elements.
/// Throws invalid_argument for another type, shape or order, and io.
std::string read_npy(const base::Files& files, const std::filesystem::path& path, const ScalarType& type,
                     const std::vector<std::uint64_t>& shape);

}  // namespace gpuassay::tune
