// The numbers that the host converts for the device.
#include "primitives/scalars.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "base/half.hpp"
#include "gpuassay/half.hpp"
#include "primitives/algorithms.hpp"

namespace gpuassay {

Half to_half(float value) { return {base::to_half(value)}; }

float to_float(Half value) { return static_cast<float>(base::from_half(value.bits)); }

std::uint32_t primitives::bits_of(std::string_view name, const Scalar& scalar) {
  const double value = scalar.value();
  const double lowest = scalar.type() == detail::ElementType::i32 ? -0x1p31 : 0;
  if (scalar.type() == detail::ElementType::f32) {
    if (!std::isfinite(value) || std::abs(value) <= std::numeric_limits<float>::max())
      return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  } else if (value == std::floor(value) && value >= lowest && value < lowest + 0x1p32) {
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
  }
  throw Error(ErrorCode::invalid_argument,
              fmt::format("the parameter {} has the type {}, which cannot hold {}", name,
                          wgsl_name(scalar.type()), value));
}

}  // namespace gpuassay
