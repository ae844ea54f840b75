#include <cmath>

#include "properties.hpp"

namespace gpuassay::test {
namespace {

template <class T>
void matches_host(const Context& context, const std::vector<T>& values,
                  HistogramOptions<T> options) {
  std::vector<std::uint32_t> expected(options.bins);
  const AnyLength length(context, values.size());
  options.length = length.option;
  for (const T value : std::span(values).first(length.used)) {
    const double bin = std::floor((static_cast<double>(value) - options.lower) / options.width);
    if (bin >= 0 && bin < options.bins) ++expected[static_cast<std::size_t>(bin)];
  }
  const Guarded<std::uint32_t> output(context, std::vector<std::uint32_t>(options.bins, 99));
  options.output = output.buffer();
  histogram(context, Guarded<T>(context, values).buffer(), options);
  RC_ASSERT(same_bits(output.read(), expected));
}

std::uint32_t any_bins() {
  return *rc::gen::element(1U, 7U, 256U, 1024U, 1025U, 4095U, 4096U, 20000U);
}

template <class T>
void integers_match_host(const Context& context) {
  // Either the whole range of the type, or a narrow one around the bins.
  const bool wide = any_flag();
  const T lower = static_cast<T>(wide ? any_from<std::int64_t>(0, 0xffffffff) : any_from(-50, 50));
  const T width = wide ? *rc::gen::element(1 << 24, 3000001, 0x7fffffff) : any_from(1, 9);
  const auto values = any_values<T>(any_length(), [&](std::uint32_t bits) {
    return static_cast<T>(wide ? bits : bits % 6000 - 100);
  });
  matches_host(context, values, {any_bins(), lower, width});
}

class Histogram : public OnBackend {};
GPUASSAY_ON_BACKENDS(Histogram);

TEST_P(Histogram, IntegersMatchTheHost) {
  const Context context(options());
  holds(40, [&] { integers_match_host<std::uint32_t>(context); });
  holds(40, [&] { integers_match_host<std::int32_t>(context); });
}

TEST_P(Histogram, FloatsMatchTheHostAndNanCountsNowhere) {
  const Context context(options());
  holds(25, [&] {
    const auto values = any_values<float>(any_length(), [](std::uint32_t bits) {
      const std::array odd_ones{NAN, -NAN, INFINITY, -INFINITY, 3e38F, -0.0F};
      return bits % 50 < odd_ones.size() ? odd_ones.at(bits % 50)
                                         : static_cast<float>(bits % 9000) / 8 - 100;
    });
    matches_host<float>(
        context, values,
        {any_bins(), *rc::gen::element(-2.5F, 0.0F, 7.0F), *rc::gen::element(0.25F, 2.0F)});
  });
}

TEST(Histograms, RefuseBinsThatHoldNothing) {
  const Context context;
  const auto invalid = throws(ErrorCode::invalid_argument, "histogram");
  EXPECT_THAT([&] { histogram<float>(context, {}, {.bins = 0}); }, invalid);
  EXPECT_THAT([&] { histogram<float>(context, {}, {.width = NAN}); }, invalid);
  EXPECT_THAT([&] { histogram<std::int32_t>(context, {}, {.width = -1}); }, invalid);
  EXPECT_THAT([&] { histogram<std::uint32_t>(context, {}, {.width = 0}); }, invalid);
}

}  // namespace
}  // namespace gpuassay::test
