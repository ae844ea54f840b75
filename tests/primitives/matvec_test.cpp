#include <cstring>

#include "whole_numbers.hpp"

namespace gpuassay::test {
namespace {

using testing::ElementsAre;

template <class Weight>
std::vector<int> row_sums(const std::vector<Weight>& weights, const std::vector<int>& x,
                          std::size_t rows) {
  std::vector<int> sums(rows);
  for (std::size_t i = 0; i < weights.size(); ++i)
    sums[i / x.size()] += static_cast<int>(weights[i]) * x[i % x.size()];
  return sums;
}

template <class T>
void dense_matvec_matches_host(const Context& context) {
  holds(30, [&] {
    const std::uint32_t columns = any_flag() ? any_from(0U, 40U) : any_from(0U, 9000U);
    const MatvecShape shape{any_from(0U, 35U), any_flag() ? columns : columns / 8 * 8};
    const auto weights = any_whole_numbers(std::size_t{shape.rows} * shape.columns, 40);
    const auto x = any_whole_numbers(shape.columns, 40);
    const Guarded<float> output(context, std::vector<float>(shape.rows, 7));
    matvec(context, Guarded<T>(context, stored<T>(weights)).buffer(),
           Guarded<float>(context, stored<float>(x)).buffer(), shape, {output.buffer()});
    RC_ASSERT(are_numbers(output.read(), row_sums(weights, x, shape.rows)));
  });
}

/// Any integers, under scales from -2 to 2.
std::vector<std::byte> any_blocks(MatvecShape shape, Quantization format) {
  const std::size_t size = format == Quantization::q8_0 ? 34 : 18;
  auto blocks = any_values<std::byte>(std::size_t{shape.rows} * shape.columns / 32 * size,
                                      [](std::uint32_t bits) { return std::byte(bits); });
  for (std::size_t at = 0; at < blocks.size(); at += size) {
    const std::uint16_t scale = base::to_half(std::to_integer<int>(blocks[at]) % 5 - 2);
    std::memcpy(&blocks[at], &scale, 2);
  }
  return blocks;
}

void quantized_matvec_matches_host(const Context& context, MatvecShape shape, Quantization format) {
  const auto blocks = any_blocks(shape, format);
  const auto x = any_whole_numbers(shape.columns, 5);
  const Guarded<float> output(context, std::vector<float>(shape.rows, 7));
  matvec(context, QuantizedMatrix(context, blocks, format, shape),
         Guarded<float>(context, stored<float>(x)).buffer(), {output.buffer()});
  RC_ASSERT(are_numbers(output.read(), row_sums(dequantize(blocks, format), x, shape.rows)));
}

class Matvec : public OnBackend {};
GPUASSAY_ON_BACKENDS(Matvec);

TEST_P(Matvec, FloatsMatchTheHost) { dense_matvec_matches_host<float>(Context(options())); }

TEST_P(Matvec, HalvesMatchTheHost) { dense_matvec_matches_host<Half>(Context(options())); }

TEST_P(Matvec, QuantizedWeightsMatchTheHost) {
  const Context context(options());
  holds(30, [&] {
    quantized_matvec_matches_host(context, {any_from(0U, 50U), 32 * any_from(0U, 150U)},
                                  any_flag() ? Quantization::q8_0 : Quantization::q4_0);
  });
}

TEST(Matvecs, OfWeightsThatAreUploadedInSeveralPieces) {
  holds(1, [] { quantized_matvec_matches_host(Context(), {2001, 4096}, Quantization::q8_0); });
}

TEST(Matvecs, KeepAnInfinityInItsOwnRow) {
  const Context context;
  const auto y = matvec(context, context.upload(std::vector<float>{1, 2, 3, 4, 5, INFINITY}),
                        context.upload(std::vector<float>{1, 1, 1}), {2, 3});
  EXPECT_THAT(context.download(y), ElementsAre(6, INFINITY));
}

TEST(Matvecs, RefuseShapesThatDoNotMatch) {
  const Context context;
  const auto six = context.allocate<float>(6);
  const std::vector<std::byte> blocks(36);
  EXPECT_THAT(([&] { matvec(context, six, six, {2, 3}); }),
              throws(ErrorCode::invalid_argument, "x has 6 elements and needs 3"));
  EXPECT_THAT(([&] { return QuantizedMatrix(context, blocks, Quantization::q4_0, {4, 16}); }),
              throws(ErrorCode::invalid_argument, "multiple of 32 columns"));
  EXPECT_THAT(([&] { return QuantizedMatrix(context, blocks, Quantization::q8_0, {2, 32}); }),
              throws(ErrorCode::invalid_argument, "2 blocks of 34 bytes, and was given 36"));
}

std::vector<int> quantized_bytes(std::vector<float> values, Quantization format) {
  values.resize(32);
  std::vector<int> bytes;
  for (const std::byte byte : quantize(values, format)) bytes.push_back(std::to_integer<int>(byte));
  return bytes;
}

TEST(Quantizing, GivesTheBytesOfGguf) {
  // The scale is 0.5, which is 0x3800. Ties round away from zero.
  std::vector<int> q8{0x00, 0x38, 0x81, 3, 0xfd, 20};
  q8.resize(34);
  EXPECT_EQ(quantized_bytes({-63.5F, 1.25F, -1.25F, 10}, Quantization::q8_0), q8);

  // The scale is -2, which is 0xc000. The value opposite the extreme is cut to 7 steps.
  std::vector<float> values{16, -16, 3, -3};
  values.resize(17);
  values[16] = -4;
  std::vector<int> q4{0x00, 0xc0, 0xa0, 0x8f, 0x87, 0x8a};
  q4.resize(18, 0x88);
  EXPECT_EQ(quantized_bytes(values, Quantization::q4_0), q4);
}

TEST(Quantizing, IsOffByNoMoreThanItsSteps) {
  holds(20, [] {
    const auto values = any_values<float>(
        32, [](std::uint32_t bits) { return static_cast<float>(bits % 2001) / 100 - 10; });
    // Half a step, or a whole step where Q4_0 cuts, and the scale's rounding to 11 bits.
    for (const auto& [format, step] :
         {std::pair{Quantization::q8_0, 0.5 / 127}, {Quantization::q4_0, 1.0 / 8}}) {
      const auto back = dequantize(quantize(values, format), format);
      for (std::size_t i = 0; i < values.size(); ++i)
        RC_ASSERT(std::abs(back[i] - values[i]) <= 10 * (step + 0x1p-11));
    }
  });
}

TEST(Quantizing, KeepsZerosAndRefusesWhatItCannotHold) {
  for (const Quantization format : {Quantization::q8_0, Quantization::q4_0}) {
    for (const float tiny : {0.0F, 1e-44F})
      EXPECT_THAT(dequantize(quantize(std::vector(32, tiny), format), format), testing::Each(0));
    for (const float bad : {NAN, INFINITY, 1e7F}) {
      std::vector<float> values(64);
      values[40] = bad;
      EXPECT_THAT([&] { quantize(values, format); },
                  throws(ErrorCode::invalid_argument, "values 32 to 63"));
    }
    EXPECT_THAT([&] { quantize(std::vector<float>(33), format); },
                throws(ErrorCode::invalid_argument, "not whole blocks of 32"));
    EXPECT_THAT([&] { dequantize(std::vector<std::byte>(35), format); },
                throws(ErrorCode::invalid_argument, "35 bytes"));
  }
}

}  // namespace
}  // namespace gpuassay::test
