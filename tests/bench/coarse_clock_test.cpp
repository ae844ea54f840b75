// A runtime that rounds its timestamps, as browsers do.
#include <gmock/gmock.h>

#include <cstring>

#include "support/benchmarks.hpp"
#include "support/wrapped_backend.hpp"

namespace gpuassay::test {
namespace {

class RoundingBackend : public WrappedBackend {
 public:
  explicit RoundingBackend(std::uint64_t step) : step_(step) {}

  std::unique_ptr<backend::Recording> record(std::span<const backend::Command> commands,
                                             const backend::Buffer* timestamps) override {
    if (timestamps != nullptr) timestamps_ = timestamps;
    return WrappedBackend::record(commands, timestamps);
  }

  void map(const backend::Range& range,
           const std::function<void(std::span<std::byte>)>& use) override {
    if (range.buffer != timestamps_) return WrappedBackend::map(range, use);
    WrappedBackend::map(range, [&](std::span<std::byte> mapped) {
      backend::Timestamps ticks{};
      std::memcpy(ticks.data(), mapped.data(), sizeof ticks);
      for (std::uint64_t& tick : ticks) tick -= tick % step_;
      use(std::as_writable_bytes(std::span(ticks)));
    });
  }

 private:
  std::uint64_t step_;
  const backend::Buffer* timestamps_ = nullptr;
};

TEST(CoarseClock, IsMeasuredAndARowSaysWhenItIsTooCoarse) {
  // A quick run's samples grow to 25 ms, in which this step is 2%.
  constexpr std::uint64_t step = 500'000;
  auto device = std::make_unique<RoundingBackend>(step);
  const double step_ns = step * device->info().nanoseconds_per_tick;
  const measure::Row row =
      run_quickly(context_on(std::move(device)), {benchmark("f32-fma-scalar")}).front();
  ASSERT_EQ(row.status, measure::Status::ok) << row.reason;
  // A busy machine can make a row fall back to the wall clock, whose step is far finer.
  const bool stamped = row.timer == measure::Timer::timestamp;
  EXPECT_EQ(row.clock_step_ns >= step_ns, stamped);
  EXPECT_EQ(testing::Value(row.notes, testing::Contains(testing::StartsWith("coarse"))),
            stamped && std::ranges::min(row.series.kept.ns) < 200 * row.clock_step_ns);
}

}  // namespace
}  // namespace gpuassay::test
