#pragma once

#include <set>

#include "tune/source/shader_files.hpp"

namespace gpuassay::tune {

/// The macros that a shader expects from outside, with values that let it be read.
struct GuessedMacros {
  /// Those that it only tests. One is set where the shader would otherwise lack something.
  std::map<std::string, bool> flags{};
  /// Names that it uses and never declares, by whether they stand for a type or a number.
  std::set<std::string> types{};
  std::set<std::string> numbers{};

  /// The flags that are set, and f32 for each type. The numbers are left to the caller.
  Macros macros() const;
};

/// Throws as `preprocess` and reflect::Module do, if no guess lets the shader be read.
GuessedMacros guess_macros(const ShaderFiles& files, const std::filesystem::path& shader);

}  // namespace gpuassay::tune
