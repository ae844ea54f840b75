// C's preprocessor, as far as shaders use it: #include, #define without parameters, #undef, #if,
// #ifdef, #ifndef, #elif, #else, #endif, #error and #pragma once.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>

#include "reflect/source.hpp"

namespace gpuassay::tune {

/// The most WGSL that a template, macros and includes may make.
inline constexpr std::size_t max_wgsl_bytes = 16 << 20;

/// Macros by name. One with no text stays undefined.
using Macros = std::map<std::string, std::optional<std::string>, std::less<>>;

/// Returns the text of a file, which may hold directives. Throws io.
using SourceLoader = std::function<reflect::Source(const std::filesystem::path&)>;

/// The shader's own #define and #undef cannot change the macros that are `given`. Throws
/// invalid_argument with the file and the line, or unsupported for an #error.
reflect::Source preprocess(const std::filesystem::path& path, const Macros& given,
                           const SourceLoader& load);

}  // namespace gpuassay::tune
