// The operators with which scan and reduce combine elements.
#pragma once

#include <string>
#include <variant>

namespace gpuassay {

/// Integer sums wrap. The identity of min is the type's highest value and the identity of max is
/// its lowest, which for float are the infinities. WGSL does not define the result if an input is
/// NaN.
enum class Builtin { add, min, max };

/// An operator written in WGSL. It must be associative, but need not be commutative. `T` names the
/// element type. If the WGSL does not compile, the scan or reduce throws shader_compile.
struct CustomOperator {
  /// An expression in `a`, the earlier value, and `b`.
  std::string combine;
  /// An expression for the identity: combined with any value, on either side, it gives that value.
  std::string identity;
  /// Functions and constants that `combine` and `identity` may use. Names that start with `user_`
  /// never clash with the library's.
  std::string declarations{};
};

using Operator = std::variant<Builtin, CustomOperator>;

}  // namespace gpuassay
