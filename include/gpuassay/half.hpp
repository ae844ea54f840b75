#pragma once

#include <cstdint>

namespace gpuassay {

/// An IEEE 754 half-precision number, for storage. The device needs no f16 feature for it.
struct Half {
  std::uint16_t bits = 0;
};

/// Rounds to the nearest half, and a tie to the even one. From 65,520 up, that is infinity.
Half to_half(float value);

/// Exact, because every half is a float.
float to_float(Half value);

}  // namespace gpuassay
