#pragma once

#include <filesystem>

#include "base/files.hpp"

namespace gpuassay::tune {

/// A commented spec for a shader, with a guess for all that the shader does not tell. The spec
/// names the shader as `name_in_spec`. Throws invalid_argument or io.
std::string starter_spec(const base::Files& files, const std::filesystem::path& shader,
                         const std::string& name_in_spec);

}  // namespace gpuassay::tune
