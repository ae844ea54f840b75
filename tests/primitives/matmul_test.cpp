// wgpu-native has no matrix units. web/test/matrices.test.js tries those through Dawn.
#include <atomic>

#include "primitives/dense/product.hpp"
#include "primitives/engine.hpp"
#include "whole_numbers.hpp"

namespace gpuassay::test {
namespace {

template <class Out>
MatmulOptions<Out> any_options() {
  using Scalar = MatmulOptions<Out>::Scalar;
  return {.transpose_a = any_flag(),
          .transpose_b = any_flag(),
          .batches = any_flag() ? 1 : any_from(0U, 3U),
          .alpha = static_cast<Scalar>(any_flag() ? 1 : -2),
          .beta = static_cast<Scalar>(any_flag() ? 0 : 3)};
}

template <class T, class Out>
void matmul_matches_host(const Context& context, MatmulShape shape, bool guarded,
                         MatmulOptions<Out> options) {
  const std::size_t m = shape.m;
  const std::size_t n = shape.n;
  const std::size_t k = shape.k;
  const auto operand = [&](std::size_t count) {
    return any_whole_numbers(count * (any_flag() ? options.batches : 1), sizeof(T) == 1 ? 127 : 3);
  };
  const std::vector<int> a = operand(m * k);
  const std::vector<int> b = operand(k * n);
  const std::vector<int> old = any_whole_numbers(m * n * options.batches, 9);
  std::vector<int> expected(old.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const std::size_t batch = i / (m * n);
    const std::size_t row = i / n % m;
    int sum = 0;
    for (std::size_t j = 0; j < k; ++j) {
      sum += a[(batch * m * k + (options.transpose_a ? j * m + row : row * k + j)) % a.size()] *
             b[(batch * k * n + (options.transpose_b ? i % n * k + j : j * n + i % n)) % b.size()];
    }
    expected[i] = static_cast<int>(options.alpha) * sum + static_cast<int>(options.beta) * old[i];
  }
  if (!guarded) {
    if (options.beta != 0) options.output = context.upload(stored<Out>(old));
    const auto result =
        matmul(context, context.upload(stored<T>(a)), context.upload(stored<T>(b)), shape, options);
    RC_ASSERT(are_numbers(context.download(result), expected));
    return;
  }
  const Guarded<Out> output(context, stored<Out>(old));
  options.output = output.buffer();
  matmul(context, Guarded<T>(context, stored<T>(a)).buffer(),
         Guarded<T>(context, stored<T>(b)).buffer(), shape, options);
  RC_ASSERT(are_numbers(output.read(), expected));
}

template <class T, class Out>
void any_shape_matches_host(const Context& context) {
  const auto side = [] { return any_flag() ? any_from(0U, 3U) : any_from(0U, 120U); };
  holds(40, [&] {
    matmul_matches_host<T>(context, {side(), side(), side()}, true, any_options<Out>());
  });
  holds(12, [&] {
    const MatmulShape aligned{any_from(1U, 30U) * 4, any_from(1U, 30U) * 4, 128};
    matmul_matches_host<T>(context, aligned, false, any_options<Out>());
  });
  // Every tile in both layouts, with more than one band of tile rows.
  for (const auto& kernel :
       plain_kernels(primitives::tuning_for(context.engine().device()), {detail::operands_of<T>})) {
    for (const bool flag : {false, true}) {
      holds(1, [&] {
        matmul_matches_host<T, Out>(
            context, flag ? MatmulShape{1101, 131, 11} : MatmulShape{132, 260, 128}, flag,
            {.transpose_a = flag, .transpose_b = flag, .tile = kernel.name()});
      });
    }
  }
}

class Matmul : public OnBackend {};
GPUASSAY_ON_BACKENDS(Matmul);

TEST_P(Matmul, FloatsMatchTheHost) { any_shape_matches_host<float, float>(Context(options())); }

TEST_P(Matmul, HalvesMatchTheHost) {
  const Context context(options());
  any_shape_matches_host<Half, Half>(context);
  holds(4, [&] { matmul_matches_host<Half>(context, {33, 17, 70}, true, any_options<float>()); });
}

TEST_P(Matmul, BytesMatchTheHost) {
  any_shape_matches_host<std::int8_t, std::int32_t>(Context(options()));
}

TEST(Matmuls, SumHalvesInF32) {
  // In f16, 2048 + 1 + 1 would still be 2048.
  const Context context;
  const auto a = context.upload(stored<Half>({2048, 1, 1}));
  const auto b = context.upload(stored<Half>({1, 1, 1}));
  EXPECT_TRUE(are_numbers(context.download(matmul(context, a, b, {1, 1, 3})), {2050}));
  EXPECT_THAT(
      context.download(matmul<Half, float>(context, a.slice(0, 2), b.slice(0, 2), {1, 1, 2})),
      testing::ElementsAre(2049));
}

TEST(Matmuls, DoNotReadTheOutputWithoutBeta) {
  const Context context;
  const auto two = context.upload(std::vector{2.0F});
  const auto output = context.upload(std::vector{NAN});
  EXPECT_THAT(context.download(matmul(context, two, two, {1, 1, 1}, {.output = output})),
              testing::ElementsAre(4));
}

TEST(Matmuls, TimeTheTilesOnceUnlessTheCallerKeepsATile) {
  std::atomic<int> compiled = 0;
  const Context context({.rewrite_shader = [&](std::string_view name, std::string wgsl) {
    compiled += static_cast<int>(name == "matmul");
    return wgsl;
  }});
  constexpr std::uint32_t side = 672;
  const auto ones = context.upload(std::vector(std::size_t{side} * side, 1.0F));
  const auto square = [&](const std::string& tile) {
    return context.download(matmul(context, ones, ones, {side, side, side}, {.tile = tile})).back();
  };
  EXPECT_EQ(square("plain-64x64x16-8x4"), side);
  EXPECT_EQ(compiled, 1);
  // A tile from another device is not an error.
  EXPECT_EQ(square("matrix-128x256x32-64x64"), side);
  EXPECT_EQ(compiled, 4);

  const auto some = ones.slice(0, std::size_t{64} * 64);
  const auto output = context.allocate<float>(some.size());
  const std::string tile = tune_matmul(context, some, some, {64, 64, 64}, {.output = output});
  EXPECT_THAT(tile, testing::StartsWith("plain-"));
  EXPECT_THAT(context.download(output), testing::Each(0));
  EXPECT_EQ(square(tile), side);
}

TEST(Matmuls, RefuseShapesThatDoNotMatchOrFit) {
  const Context context;
  const auto six = context.allocate<float>(6);
  const auto refuses = [&](MatmulShape shape, const MatmulOptions<float>& options,
                           const char* message) {
    EXPECT_THAT([&] { matmul(context, six, six, shape, options); },
                throws(ErrorCode::invalid_argument, message));
  };
  refuses({2, 3, 3}, {}, "B has 6 elements and needs 9");
  refuses({1, 1, 2}, {.batches = 4}, "A has 6 elements and needs 8");
  refuses({2, 2, 3}, {.beta = 1}, "beta needs an output");
  refuses({2, 2, 3}, {.alpha = INFINITY}, "must be finite");
  refuses({2, 2, 3}, {.tile = "fastest"}, "not the name of a tile");
  EXPECT_THAT([&] { matmul<float>(context, {}, {}, {~0U, ~0U, 0}); }, throws(ErrorCode::too_large));
  EXPECT_THAT(
      ([&] { matmul<float>(context, {}, {}, {1 << 16, 1 << 16, 0}, {.batches = 1U << 30}); }),
      throws(ErrorCode::too_large));
}

}  // namespace
}  // namespace gpuassay::test
