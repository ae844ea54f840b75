#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "gpu/user_code.hpp"

namespace gpuassay::gpu {

/// A .wgsl file, which is an Inja template. The build embeds each as `wgsl::<its name>`.
struct ShaderTemplate {
  std::string_view name;
  std::string_view text;
};

using ShaderValue = std::variant<bool, std::int64_t, double, std::string, std::vector<std::string>,
                                 std::vector<std::int64_t>>;

/// A template with its values. The entry point is `main`, and the bindings are in group 0.
/// `{{ builtins }}` declares the parameters `lane`, `id` and `groups`.
struct Shader {
  ShaderTemplate source{};
  std::map<std::string, ShaderValue> values{};
  /// The name that messages and the shader rewriter see. If empty, the template's name is used.
  std::string label{};
  /// More templates, which are appended to `source` before it is rendered.
  std::vector<ShaderTemplate> parts{};
  /// Binds even the read-only storage as writable.
  bool inputs_writable = false;
  /// If set, this code is compiled in place of `source`, and the conventions above do not apply.
  std::optional<UserCode> user{};
  /// Enables subgroup operations. Templates see this as `has_subgroups`.
  bool subgroups = false;
  /// Set if the shader holds a caller's text, of which there may be no end. The cache keeps only
  /// the most recently used of such shaders.
  bool evictable = false;

  std::string name() const { return label.empty() ? std::string(source.name) : label; }

  /// The key for the pipeline cache. Two shaders have the same key only if they have the same name
  /// and WGSL.
  std::string key() const;

  /// The WGSL, with the helpers of common.wgsl after it.
  std::string render() const;
};

/// FNV-1a, because result files need a hash that is the same on every platform.
std::uint64_t hash_text(std::string_view text);

}  // namespace gpuassay::gpu
