#pragma once

#include <string_view>

#include "gpuassay/scalar.hpp"

namespace gpuassay::primitives {

/// The bits of the parameter `name`. Throws invalid_argument if the value does not fit its type.
std::uint32_t bits_of(std::string_view name, const Scalar& scalar);

}  // namespace gpuassay::primitives
