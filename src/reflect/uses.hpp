// What an entry point uses, by itself or through the functions that it calls.
#pragma once

#include "reflect/constants.hpp"

namespace gpuassay::reflect {

/// A variable outside any function. Where a pointer to it is taken, both flags are set.
struct UsedVariable {
  const Declaration* declared = nullptr;
  bool may_read = false;
  bool may_write = false;
};

struct Uses {
  /// In the order of their declarations.
  std::vector<UsedVariable> variables;
  /// The entry point, and then all that it calls.
  std::vector<const Declaration*> functions;
  /// Every name that follows a dot.
  std::set<std::string_view> members;
};

Uses uses_of(const Module& module, const Declaration& entry);

/// A used variable that something must be bound to.
struct BoundVariable : UsedVariable {
  std::uint32_t group = 0;
  std::uint32_t binding = 0;
};

/// Throws shader_compile if a group or a binding cannot be worked out, or is taken twice.
std::vector<BoundVariable> bound_variables(Constants& constants, const Uses& uses);

/// The key by which WebGPU sets an override: its @id if it has one, or else its name.
std::string key_of_override(Constants& constants, const Declaration& declared);

}  // namespace gpuassay::reflect
