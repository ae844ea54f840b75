// A dense matrix times a vector, which is most of the work when a language model generates a token.
// See batch.hpp for what all computations promise.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "gpuassay/matmul.hpp"

namespace gpuassay {

namespace primitives {
struct PackedWeights;
}

/// The block layouts of GGUF files. A block holds 32 weights as an f16 scale and small integers.
enum class Quantization {
  /// 34 bytes a block: the scale, then 32 signed bytes.
  q8_0,
  /// 18 bytes a block: the scale, then 16 bytes. Byte i holds weights i and i + 16 in its low and
  /// high four bits, each with 8 added.
  q4_0,
};

/// Returns the blocks for `values`, as a GGUF file stores them. Throws invalid_argument unless the
/// values fill whole blocks, and are finite and small enough for an f16 scale.
std::vector<std::byte> quantize(std::span<const float> values, Quantization format);

/// Returns the weights that `blocks` stand for.
std::vector<float> dequantize(std::span<const std::byte> blocks, Quantization format);

/// The matrix is row-major with no padding. The vector has one element for each column.
struct MatvecShape {
  std::uint32_t rows = 0;
  std::uint32_t columns = 0;
};

/// Quantised weights on the device, in an order that loads fast. Copies share the same data.
class QuantizedMatrix {
 public:
  /// Uploads `blocks`, which hold the matrix row by row. The columns must be a multiple of 32.
  QuantizedMatrix(const Context& context, std::span<const std::byte> blocks, Quantization format,
                  MatvecShape shape);

  MatvecShape shape() const;

  /// The internals. Not for direct use.
  explicit QuantizedMatrix(std::shared_ptr<const primitives::PackedWeights> packed)
      : packed_(std::move(packed)) {}
  const primitives::PackedWeights& packed() const {
    return detail::unless_moved_from(packed_, "QuantizedMatrix");
  }

 private:
  std::shared_ptr<const primitives::PackedWeights> packed_;
};

struct MatvecOptions {
  /// Where to write the result, one element per row. If not set, a buffer is allocated.
  std::optional<Buffer<float>> output{};
};

namespace detail {

struct Matvec {
  bool halves = false;
  MatvecShape shape{};
  Bytes matrix{};
  Bytes x{};
};

Buffer<float> matvec(Target target, const Matvec& matvec, const MatvecOptions& options);

}  // namespace detail

/// Returns `matrix` times `x`. Sums are in f32, and have the same bits in every run. It is fastest
/// when the columns are a multiple of 8.
template <class T>
  requires std::same_as<T, float> || std::same_as<T, Half>
Buffer<float> matvec(Target target, const Buffer<T>& matrix, const Buffer<float>& x,
                     MatvecShape shape, const MatvecOptions& options = {}) {
  return detail::matvec(target, {std::same_as<T, Half>, shape, matrix.bytes(), x.bytes()}, options);
}

/// The same for quantised weights. `x` is used as it is, and is not quantised.
Buffer<float> matvec(Target target, const QuantizedMatrix& matrix, const Buffer<float>& x,
                     const MatvecOptions& options = {});

}  // namespace gpuassay
