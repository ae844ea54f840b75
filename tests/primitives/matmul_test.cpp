#include <bit>

#include "properties.hpp"

namespace gpuassay::test {
namespace {

/// For whole numbers up to 2048, which are exact.
template <class T>
T stored(int value) {
  if constexpr (std::is_same_v<T, float>) {
    return static_cast<float>(value);
  } else {
    const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(value) * 0x1p-112F);
    return {static_cast<std::uint16_t>((bits >> 16 & 0x8000) | (bits >> 13 & 0x7fff))};
  }
}

template <class T>
std::vector<T> stored(const std::vector<int>& values) {
  std::vector<T> converted(values.size());
  std::ranges::transform(values, converted.begin(), [](int value) { return stored<T>(value); });
  return converted;
}

template <class T>
void matmul_matches_host(const Context& context, MatmulShape shape, bool guarded) {
  const auto small = [](std::uint32_t bits) { return static_cast<int>(bits % 9) - 4; };
  const auto a = any_values<int>(std::size_t{shape.m} * shape.k, small);
  const auto b = any_values<int>(std::size_t{shape.k} * shape.n, small);
  std::vector<int> product(std::size_t{shape.m} * shape.n);
  for (std::size_t i = 0; i < product.size(); ++i) {
    for (std::size_t k = 0; k < shape.k; ++k)
      product[i] += a[i / shape.n * shape.k + k] * b[k * shape.n + i % shape.n];
  }
  if (!guarded) {
    const auto result =
        matmul(context, context.upload(stored<T>(a)), context.upload(stored<T>(b)), shape);
    RC_ASSERT(same_bits(context.download(result), stored<T>(product)));
    return;
  }
  const Guarded<T> output(context, std::vector<T>(product.size(), stored<T>(7)));
  matmul(context, Guarded<T>(context, stored<T>(a)).buffer(),
         Guarded<T>(context, stored<T>(b)).buffer(), shape, {output.buffer()});
  RC_ASSERT(same_bits(output.read(), stored<T>(product)));
}

template <class T>
void any_shape_matches_host(const Context& context) {
  const auto side = [] { return any_flag() ? any_from(0U, 3U) : any_from(0U, 120U); };
  holds(30, [&] { matmul_matches_host<T>(context, {side(), side(), side()}, true); });
  holds(8, [&] {
    matmul_matches_host<T>(context, {side(), side() / 4 * 4, side() / 32 * 32}, false);
  });
  // Enough of them for the medium and the large tiles.
  for (const std::uint32_t length : {6148U, 12292U}) {
    holds(1, [&] { matmul_matches_host<T>(context, {130, length, 16}, false); });
    holds(1, [&] { matmul_matches_host<T>(context, {length, 131, 11}, true); });
  }
}

class Matmul : public OnBackend {};
GPUASSAY_ON_BACKENDS(Matmul);

TEST_P(Matmul, FloatsMatchTheHost) { any_shape_matches_host<float>(Context(options())); }

TEST_P(Matmul, HalvesMatchTheHost) { any_shape_matches_host<Half>(Context(options())); }

TEST(Matmuls, SumHalvesInF32) {
  // In f16, 2048 + 1 + 1 would still be 2048.
  const Context context;
  const auto sum = matmul(context, context.upload(stored<Half>({2048, 1, 1})),
                          context.upload(stored<Half>({1, 1, 1})), {1, 1, 3});
  EXPECT_EQ(context.download(sum).front().bits, stored<Half>(2050).bits);
}

TEST(Matmuls, RefuseShapesThatDoNotMatchOrFit) {
  const Context context;
  const auto six = context.allocate<float>(6);
  EXPECT_THAT([&] { matmul(context, six, six, {2, 3, 3}); },
              throws(ErrorCode::invalid_argument, "B has 6 elements and needs 9"));
  EXPECT_THAT([&] { matmul<float>(context, {}, {}, {~0U, ~0U, 0}); }, throws(ErrorCode::too_large));
}

}  // namespace
}  // namespace gpuassay::test
