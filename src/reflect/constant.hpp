// The value of a constant expression, and WGSL's operators and functions on such values.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace gpuassay::reflect {

struct Declaration;

struct Constant {
  /// `integer` stands for i32 and for an integer with no type yet. Where two kinds meet, the later
  /// one in this list is the kind of the result.
  enum class Kind { boolean, integer, u32, real };

  Kind kind = Kind::integer;
  /// Exact for whole numbers up to 2^53.
  double number = 0;
  /// Set in place of `number` for a vector, an array or a struct.
  std::shared_ptr<const std::vector<Constant>> parts{};
  const Declaration* structure = nullptr;

  static Constant of(std::vector<Constant> all, const Declaration* structure = nullptr);
};

// These return nothing for what they do not know, and for what has no value, such as 1 / 0.

std::optional<Constant> literal(std::string_view token);
/// `name` is an operator or a built-in function, which may be a conversion such as `u32`. It is
/// applied to each component of a vector.
std::optional<Constant> apply(std::string_view name, const std::vector<Constant>& arguments);

}  // namespace gpuassay::reflect
