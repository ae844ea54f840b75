#include "primitives/scan.hpp"

#include <numeric>
#include <random>

#include "gpuassay/gpuassay.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"

namespace gpuassay::test {
namespace {

class Scan : public OnBackend {};
GPUASSAY_ON_BACKENDS(Scan);

TEST_P(Scan, MatchesTheHostAroundEveryEdge) {
  const Context context(options());
  std::mt19937 random(1);
  constexpr std::size_t tile = primitives::scan_tile;
  for (const std::size_t size : std::vector<std::size_t>{0, 1, 2, 17, tile - 1, tile, tile + 1,
                                                         5 * tile + 3, tile * tile + 1}) {
    std::vector<std::uint32_t> words(size);
    for (auto& word : words) word = static_cast<std::uint32_t>(random());
    const auto scanned = context.download(exclusive_scan(context, context.upload(words)));
    std::exclusive_scan(words.begin(), words.end(), words.begin(), 0U);
    EXPECT_TRUE(scanned == words) << size;
  }
}

TEST_P(Scan, RefusesInputPastTheBindingLimitWithBothNumbers) {
  const Context context(options());
  const Limits& limits = context.adapter().limits;
  if (limits.storage_binding_bytes > (256U << 20)) GTEST_SKIP() << "the limit is too large to try";
  const auto input = context.allocate<std::uint32_t>(limits.storage_binding_bytes / 4 + 1);
  for (const std::uint64_t number : {input.size() * 4, limits.storage_binding_bytes}) {
    EXPECT_THAT([&] { exclusive_scan(context, input); },
                throws(ErrorCode::too_large, std::to_string(number)));
  }
}

}  // namespace
}  // namespace gpuassay::test
