#include <numeric>
#include <set>

#include "primitives/algorithms.hpp"
#include "primitives/engine.hpp"
#include "primitives/sparse/sparse_plan.hpp"
#include "properties.hpp"

namespace gpuassay::test {
namespace {

Floats row_sums(const Words& offsets, const Words& indices, const Floats& weights,
                const Floats& x) {
  Floats sums(offsets.size() - 1);
  for (std::size_t row = 0; row < sums.size(); ++row) {
    for (std::uint32_t entry = offsets[row]; entry < offsets[row + 1]; ++entry)
      sums[row] += weights[entry] * x[indices[entry]];
  }
  return sums;
}

void spmv_matches_host(const Context& context) {
  const std::size_t rows = any_length(5000);
  const std::uint32_t columns = any_from(1U, 500U) * (any_from(0, 5) == 0 ? 5000 : 1);
  const Words offsets = any_offsets(rows);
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

  const Floats sums = row_sums(offsets, indices, weights, x);
  Floats expected(rows);
  for (std::size_t row = 0; row < rows; ++row)
    expected[row] = options.beta * p[row] + options.alpha * (sums[row] + dangling * p[row]);
  const SparseMatrix matrix(context, csr);
  spmv(context, matrix, Guarded(context, x).buffer(), options);
  RC_ASSERT(std::ranges::equal(output.read(), expected));

  const CsrmvOptions blas{.alpha = -2, .beta = any_flag() ? 3.0F : 0.0F};
  const Floats y = blas.beta == 0 ? Floats(rows, NAN) : any_floats(rows);
  for (std::size_t row = 0; row < rows; ++row)
    expected[row] = blas.alpha * sums[row] + (blas.beta == 0 ? 0 : blas.beta * y[row]);
  const Guarded updated(context, y);
  csrmv(context, matrix, context.upload(x), updated.buffer(), blas);
  RC_ASSERT(std::ranges::equal(updated.read(), expected));
}

/// The library uses bins only for large matrices, so this lowers its threshold. With few bins, they
/// grow too wide for workgroup memory.
void binned_product_matches_host(const Context& context) {
  const std::uint32_t columns = any_from(250000U, 600000U);
  Words offsets = any_offsets(any_from<std::size_t>(1, 3000));
  offsets.push_back(offsets.back() + columns);
  const Words indices =
      any_values<std::uint32_t>(offsets.back(), [&](std::uint32_t bits) { return bits % columns; });
  const Floats x = any_floats(columns);
  const auto weights = context.allocate<float>(indices.size());

  primitives::ScratchPool scratch;
  primitives::Recorder recorder(context.engine().checked_device(), scratch);
  recorder.tuning.binned_spmv.most_direct_columns = 0;
  const bool wide = any_flag();
  if (wide) recorder.tuning.binned_spmv.bin_columns = 256;
  const primitives::SparsePlan plan = plan_rows(
      recorder, {columns, context.upload(offsets), Guarded(context, indices).buffer(), weights});
  RC_ASSERT(plan.bins.has_value());
  RC_ASSERT((plan.bins.value_or(primitives::Bins{}).tasks.size == 0) == wide);

  // The weights may change after planning.
  const Floats later = any_floats(indices.size());
  context.write(weights, later);
  const Guarded output(context, Floats(offsets.size() - 1, 99));
  record(recorder, primitives::Spmv{&plan, Guarded(context, x).buffer().bytes()},
         output.buffer().bytes());
  recorder.device().submit(recorder.commands);
  RC_ASSERT(std::ranges::equal(output.read(), row_sums(offsets, indices, later, x)));
}

class Spmv : public OnBackend {};
GPUASSAY_ON_BACKENDS(Spmv);

TEST_P(Spmv, MatchesTheHost) {
  const Context context(options());
  holds(60, [&] { spmv_matches_host(context); });
}

TEST_P(Spmv, MatchesTheHostThroughBins) {
  const Context context(options());
  holds(6, [&] { binned_product_matches_host(context); });
}

TEST(Spmvs, UseBinsOnlyForScatteredEntries) {
  const Context context;
  constexpr std::uint32_t side = (1 << 20) + 1;
  Words diagonal(side + 1);
  std::iota(diagonal.begin(), diagonal.end(), 0);
  const auto offsets = context.upload(diagonal);
  EXPECT_FALSE(SparseMatrix(context, {side, offsets, offsets.slice(0, side)}).plan().bins);
  for (std::uint32_t& column : diagonal) column = column * 2654435761U % side;
  EXPECT_TRUE(
      SparseMatrix(context, {side, offsets, context.upload(diagonal).slice(0, side)}).plan().bins);
}

TEST_P(Spmv, AHugeRowStaysAccurateAndRepeats) {
  const Context context(options());
  constexpr std::uint32_t length = 3000000;
  const SparseMatrix star(
      context, {1, context.upload(Words{0, length}), context.allocate<std::uint32_t>(length)});
  const auto x = context.upload(Floats{0.1F});
  const float sum = context.download(spmv(context, star, x)).front();
  // A term passes through at most 9 additions in its thread, 5 among the tiles' tails and 2 that
  // join the parts. It also meets two scans of a workgroup, with up to 3 + 33 additions each if a
  // subgroup has 8 lanes. An addition is off by at most 2^-24 if it rounds to the nearest.
  EXPECT_NEAR(sum, double{0.1F} * length, 0.1 * length * 88 * 0x1p-24);
  EXPECT_EQ(context.download(spmv(context, star, x)).front(), sum);
}

TEST(Spmvs, CompileOnlyTheKernelThatShortRowsNeed) {
  std::set<std::string> compiled;
  const Context context({.rewrite_shader = [&](std::string_view name, const std::string& wgsl) {
    if (name.starts_with("spmv")) compiled.emplace(name);
    return wgsl;
  }});
  const SparseMatrix matrix(context, {1, context.upload(Words{0, 1}), context.upload(Words{0})});
  spmv(context, matrix, context.upload(Floats{1}));
  EXPECT_THAT(compiled, testing::ElementsAre("spmv-direct"));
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
