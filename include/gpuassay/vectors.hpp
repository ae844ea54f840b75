// Arithmetic on vectors of floats. See batch.hpp for what all computations promise.
#pragma once

#include <optional>

#include "gpuassay/batch.hpp"

namespace gpuassay {

struct DotOptions {
  /// Where to write the one element of the result. If not set, a buffer is allocated.
  std::optional<Buffer<float>> output{};
  Length length{};
};

/// The sum of `x[i] * y[i]`. Like `reduce`, it gives the same bits in every run.
Buffer<float> dot(Target target, const Buffer<float>& x, const Buffer<float>& y,
                  const DotOptions& options = {});

struct AxpyOptions {
  /// If set, `alpha` is multiplied by this one-element buffer. So a step size that the device has
  /// computed need not be read back.
  std::optional<Buffer<float>> factor{};
  Length length{};
};

/// Adds `alpha * x[i]` to each `y[i]`.
void axpy(Target target, float alpha, const Buffer<float>& x, const Buffer<float>& y,
          const AxpyOptions& options = {});

}  // namespace gpuassay
