// Works out a shader's constant expressions, such as an array's length or a workgroup's size.
#pragma once

#include <cstdint>

#include "reflect/constant.hpp"
#include "reflect/module.hpp"

namespace gpuassay::reflect {

/// The values of `override` constants, by name.
using Overrides = std::map<std::string, double, std::less<>>;

/// Every function throws shader_compile for an expression that it cannot work out. That may be a
/// mistake in the shader, or only a built-in function that constant.hpp lacks.
class Constants {
 public:
  /// `module` must outlive this object.
  explicit Constants(const Module& module, Overrides overrides = {})
      : module_(module), overrides_(std::move(overrides)) {}

  const Module& module() const { return module_; }

  Constant value(Tokens expression);
  /// The values of an attribute's arguments, which must be whole numbers from 0 to 2^32 - 1.
  std::vector<std::uint32_t> counts(const Attribute& attribute);
  /// The length of an array, which starts at `tokens[at]` and ends before `>` or `,`. Moves `at`
  /// past it.
  std::uint32_t length(Tokens tokens, std::size_t& at);

 private:
  class Reader;

  const Module& module_;
  Overrides overrides_;
  std::map<std::string_view, Constant> known_;
  int depth_ = 0;
};

/// The tokens of a type, after following aliases.
Tokens without_alias(const Module& module, Tokens type);

/// The scalar that a name such as `vec4f` or `mat2x2h` stands for. Empty for any other name.
std::string_view scalar_of_shorthand(std::string_view name);

}  // namespace gpuassay::reflect
