#include <numeric>
#include <set>

#include "properties.hpp"

namespace gpuassay::test {
namespace {

using Words = std::vector<std::uint32_t>;
using Floats = std::vector<float>;

/// Small whole numbers, so that sums are exact in any order.
Floats any_floats(std::size_t count) {
  return any_values<float>(count,
                           [](std::uint32_t bits) { return static_cast<float>(bits % 9) - 4; });
}

void spmv_matches_host(const Context& context) {
  const std::size_t rows = any_length(5000);
  const std::uint32_t columns = any_from(1U, 500U) * (any_from(0, 5) == 0 ? 5000 : 1);
  const std::uint32_t typical = *rc::gen::element(1U, 3U, 40U);
  const bool skewed = any_flag();
  Words offsets = any_values<std::uint32_t>(rows + 1, [&](std::uint32_t bits) {
    const std::array long_ones{1023U, 1024U, 1025U, 4096U, 9001U, 700U};
    return skewed && bits % (rows < 9 ? 7 : 900) < long_ones.size() ? long_ones.at(bits / 8 % 6)
                                                                    : bits / 8 % typical;
  });
  std::exclusive_scan(offsets.begin(), offsets.end(), offsets.begin(), 0U);
  const Words indices =
      any_values<std::uint32_t>(offsets.back(), [&](std::uint32_t bits) { return bits % columns; });
  const Floats x = any_floats(columns);

  Csr csr{columns, Guarded(context, offsets).buffer(), Guarded(context, indices).buffer()};
  Floats weights(indices.size(), 1);
  if (any_flag()) csr.weights = Guarded(context, weights = any_floats(indices.size())).buffer();
  const Guarded output(context, Floats(rows, 99));
  SpmvOptions options{
      .output = output.buffer(),
      .method = any_from(0, 3) == 0 ? SpmvMethod::thread_per_row : SpmvMethod::tiered};
  if (any_flag())
    std::tie(options.alpha, options.beta, options.uniform) = std::tuple(0.5F, 3.0F, -2.0F);
  Floats p(rows, options.uniform);
  if (any_flag()) options.personalization = Guarded(context, p = any_floats(rows)).buffer();
  const float dangling = any_flag() ? 5 : 0;
  if (dangling != 0) options.dangling = Guarded(context, Floats{dangling}).buffer();

  Floats expected(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    float sum = 0;
    for (std::uint32_t entry = offsets[row]; entry < offsets[row + 1]; ++entry)
      sum += weights[entry] * x[indices[entry]];
    expected[row] = options.beta * p[row] + options.alpha * (sum + dangling * p[row]);
  }
  spmv(context, SparseMatrix(context, csr), Guarded(context, x).buffer(), options);
  RC_ASSERT(std::ranges::equal(output.read(), expected));
}

class Spmv : public OnBackend {};
GPUASSAY_ON_BACKENDS(Spmv);

TEST_P(Spmv, MatchesTheHost) {
  const Context context(options());
  holds(60, [&] { spmv_matches_host(context); });
}

TEST_P(Spmv, AHugeRowStaysAccurateAndRepeats) {
  const Context context(options());
  constexpr std::uint32_t length = 3000000;
  const SparseMatrix star(
      context, {1, context.upload(Words{0, length}), context.allocate<std::uint32_t>(length)});
  const auto x = context.upload(Floats{0.1F});
  const float sum = context.download(spmv(context, star, x)).front();
  // A term passes through at most 4 + 12 additions in its piece and 46 + 9 in its row, each of
  // which may be off by 2^-23.
  EXPECT_NEAR(sum, double{0.1F} * length, 0.1 * length * 71 * 0x1p-23);
  EXPECT_EQ(context.download(spmv(context, star, x)).front(), sum);
}

TEST(Spmvs, CompileNoKernelForAnEmptyTier) {
  std::set<std::string> compiled;
  const Context context({.rewrite_shader = [&](std::string_view name, const std::string& wgsl) {
    if (name.starts_with("spmv")) compiled.emplace(name);
    return wgsl;
  }});
  const SparseMatrix matrix(context, {1, context.upload(Words{0, 1}), context.upload(Words{0})});
  spmv(context, matrix, context.upload(Floats{1}));
  EXPECT_THAT(compiled, testing::ElementsAre("spmv-blocks"));
}

TEST(Spmvs, RefuseMalformedMatricesByTheFault) {
  const Context context;
  const auto make = [&](const Words& offsets, const Words& indices) {
    return [=, &context] {
      return SparseMatrix(context, {3, context.upload(offsets), context.upload(indices)});
    };
  };
  const auto invalid = [](const char* text) { return throws(ErrorCode::invalid_argument, text); };
  EXPECT_THAT(make({}, {}), invalid("one element more"));
  EXPECT_THAT(make({1, 2}, {0, 0}), invalid("from 1 to 2"));
  EXPECT_THAT(make({0, 1}, {0, 0}), invalid("the 2 entries"));
  EXPECT_THAT(make({0, 2, 1, 2}, {0, 0}), invalid("falls at element 2"));
  EXPECT_THAT(make({0, 2}, {0, 3}), invalid("holds 3"));
  EXPECT_THAT([&] { spmv(context, make({0, 1}, {2})(), context.allocate<float>(2)); },
              invalid("x has 2 elements and needs 3"));
}

}  // namespace
}  // namespace gpuassay::test
