// The segmented reduce and scans, and reduce_by_key.
#include "properties.hpp"

namespace gpuassay::test {
namespace {

/// The segments may start after the first value, and end before the last.
struct Segments {
  Segments(const Context& context, Words from_zero)
      : offsets(std::move(from_zero)), length(context, offsets.size() - 1) {
    const std::uint32_t lead = *rc::gen::element(0U, 0U, 5000U);
    for (std::uint32_t& offset : offsets) offset += lead;
    maps = any_maps(offsets.back() + any_from(0U, 3U));
  }

  std::span<const std::uint32_t> at(std::size_t segment) const {
    return std::span(maps).subspan(offsets[segment], offsets[segment + 1] - offsets[segment]);
  }

  Words offsets;
  AnyLength length;
  Words maps;
};

void totals_match_host(const Context& context, const Segments& segments) {
  Words expected(segments.offsets.size() - 1, 99);
  const Guarded output(context, expected);
  for (std::size_t s = 0; s < segments.length.used; ++s)
    expected[s] = std::accumulate(segments.at(s).begin(), segments.at(s).end(), 1U, compose_maps);
  segmented_reduce(context, Guarded(context, segments.maps).buffer(),
                   Guarded(context, segments.offsets).buffer(),
                   {affine_maps(), output.buffer(), segments.length.option});
  RC_ASSERT(same_bits(output.read(), expected));
}

void scans_match_host(const Context& context, const Segments& segments) {
  const bool inclusive = any_flag();
  Words expected(segments.maps.size(), 99);
  const Guarded output(context, expected);
  for (std::size_t s = 0; s < segments.length.used; ++s) {
    const auto maps = segments.at(s);
    const auto to = expected.begin() + segments.offsets[s];
    if (inclusive) {
      std::inclusive_scan(maps.begin(), maps.end(), to, compose_maps);
    } else {
      std::exclusive_scan(maps.begin(), maps.end(), to, 1U, compose_maps);
    }
  }
  (inclusive ? segmented_inclusive_scan<std::uint32_t>
             : segmented_exclusive_scan<std::uint32_t>)(context,
                                                        Guarded(context, segments.maps).buffer(),
                                                        Guarded(context, segments.offsets).buffer(),
                                                        {affine_maps(), output.buffer(),
                                                         segments.length.option});
  RC_ASSERT(same_bits(output.read(), expected));
}

void runs_match_host(const Context& context, const Words& offsets) {
  std::vector<std::int32_t> keys(offsets.back());
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s)
    std::fill(keys.begin() + offsets[s], keys.begin() + offsets[s + 1],
              static_cast<int>(s % 3) - 1);
  const Words maps = any_maps(keys.size());
  const AnyLength length(context, keys.size());
  std::vector<std::int32_t> firsts;
  Words totals;
  for (std::size_t i = 0; i < length.used; ++i) {
    if (i == 0 || keys[i] != keys[i - 1]) {
      firsts.push_back(keys[i]);
      totals.push_back(1);
    }
    totals.back() = compose_maps(totals.back(), maps[i]);
  }
  const auto runs =
      reduce_by_key(context, Guarded(context, keys).buffer(), Guarded(context, maps).buffer(),
                    {.op = affine_maps(), .length = length.option});
  RC_ASSERT(context.download(runs.count).front() == firsts.size());
  RC_ASSERT(same_bits(context.download(runs.keys.slice(0, firsts.size())), firsts));
  RC_ASSERT(same_bits(context.download(runs.values.slice(0, firsts.size())), totals));
}

class Segmented : public OnBackend {};
GPUASSAY_ON_BACKENDS(Segmented);

TEST_P(Segmented, TotalsAndScansMatchTheHost) {
  const Context context(options());
  holds(50, [&] {
    const Segments segments(context, any_offsets(any_length(9000)));
    totals_match_host(context, segments);
    scans_match_host(context, segments);
  });
}

// A tile has 3200 steps. These segments end on, just before and just after a cut, and the last
// spans the tiles of several workgroups of segment_carries.wgsl.
TEST_P(Segmented, SegmentsMayEndAtACutOrSpanManyTiles) {
  const Context context(options());
  holds(12, [&] {
    const std::uint32_t first = any_from(3198U, 3201U);
    const Segments segments(context, {0, first, first + 7, any_flag() ? 2100000U : 9000U, 2100300});
    totals_match_host(context, segments);
    scans_match_host(context, segments);
  });
}

TEST_P(Segmented, BadOffsetsWriteNothingOutsideTheOutput) {
  const Context context(options());
  holds(10, [&] {
    const Words offsets = any_words(any_length(9000) + 1, *rc::gen::element(0x7fffU, ~0U));
    const Guarded output(context, Words(offsets.size() - 1));
    segmented_reduce(context, context.upload(any_maps(20000)), context.upload(offsets),
                     {affine_maps(), output.buffer()});
    RC_ASSERT(output.read().size() == offsets.size() - 1);
  });
}

TEST_P(Segmented, ReduceByKeyMatchesTheHost) {
  const Context context(options());
  holds(30, [&] { runs_match_host(context, any_offsets(any_length(9000))); });
}

// A tile has 1024 keys.
TEST_P(Segmented, RunsMayEndWithATileOrSpanManyTiles) {
  const Context context(options());
  holds(12, [&] {
    const std::uint32_t first = any_from(1023U, 1025U);
    runs_match_host(context, {0, first, 300000, 300001, any_from(899072U, 899073U), 900096});
  });
}

TEST(Segmenteds, NeedAnOffsetEvenForNoSegments) {
  const Context context;
  EXPECT_THAT([&] { segmented_reduce<float>(context, {}, {}); },
              throws(ErrorCode::invalid_argument, "one element more than there are segments"));
}

}  // namespace
}  // namespace gpuassay::test
