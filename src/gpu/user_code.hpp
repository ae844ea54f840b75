// WGSL that a user wrote, with all that a pipeline needs to know about it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gpu/textures.hpp"
#include "reflect/source.hpp"

namespace gpuassay::gpu {

/// A variable of a shader that something is bound to.
struct Slot {
  enum class Kind { uniform, storage, texture, storage_texture, sampler };
  enum class Access { read, write, read_write };

  std::uint32_t group = 0;
  std::uint32_t binding = 0;
  Kind kind = Kind::storage;
  /// For storage, and for a storage texture.
  Access access = Access::read;
  /// For both kinds of texture.
  const TexelFormat* format = nullptr;
  Dimension dimension = Dimension::two;
  /// For a sampler: whether it interpolates.
  bool linear = false;
};

struct UserCode {
  /// Returns the WGSL. A sweep has thousands of shaders, so each is made only when it is needed.
  std::function<reflect::Source()> source;
  /// The same for two shaders only if they have the same WGSL.
  std::string identity;
  std::string entry = "main";
  /// The values of override constants, by their keys.
  std::vector<std::pair<std::string, double>> constants{};
  /// At least those that the entry point uses.
  std::vector<Slot> slots{};

  static UserCode of(const reflect::Source& plain) {
    return {[kept = plain] { return kept; }, plain.wgsl};
  }
};

/// Why a runtime rejected a shader.
struct CompileError {
  /// The runtime's full message.
  std::string message;
  /// Where the mistake is and what it is, if the back end could tell.
  std::optional<reflect::Position> position{};
  std::string cause{};
};

}  // namespace gpuassay::gpu
