#pragma once

#include <string>
#include <variant>

namespace gpuassay {

/// Integer sums wrap. The identity of min and max is the type's far end, which for float is
/// infinity. With a NaN among the inputs, WGSL leaves the result open.
enum class Builtin { add, min, max };

/// An operator in WGSL. It must be associative and need not commute. `T` names the element type. If
/// it does not compile, the call throws shader_compile.
struct CustomOperator {
  /// An expression in `a`, the earlier value, and `b`.
  std::string combine;
  /// An expression for the value that changes nothing, on either side.
  std::string identity;
  /// Functions and constants for those two. Names that start with `user_` never clash with ours.
  std::string declarations{};
};

using Operator = std::variant<Builtin, CustomOperator>;

}  // namespace gpuassay
