// What batch.hpp and interop.hpp promise of every computation.
#include <future>
#include <numeric>

#include "../../examples/application.hpp"
#include "gpuassay/interop.hpp"
#include "properties.hpp"
#include "support/mutation.hpp"

namespace gpuassay::test {
namespace {

using testing::ElementsAre;

Words falling(std::uint32_t count) {
  Words words(count);
  std::iota(words.rbegin(), words.rend(), 0);
  return words;
}

/// Every primitive once, on a shuffle of 0 to `side` squared, less one.
struct Everything {
  Everything(const Context& context, std::uint32_t length)
      : side(length),
        words(context.upload(falling(side * side))),
        halves(context.upload(std::vector(std::size_t{side} * side, 0.5F))),
        reversal(context, {side * side, context.upload([&] {
                             Words offsets = falling(side * side + 1);
                             std::ranges::reverse(offsets);
                             return offsets;
                           }()),
                           context.upload(falling(side * side))}) {}

  void record(Target target) {
    sort(target, words);
    sums = inclusive_scan(target, words);
    highest = reduce(target, words, {.op = Builtin::max});
    counts = histogram(target, words, {.bins = 2, .width = side});
    product = matmul(target, halves, halves, {side, side, side});
    reversed = spmv(target, reversal, product);
    squares = dot(target, halves, halves);
    last = argmax(target, words).indices;
    runs = reduce_by_key(target, halves, words).count;
  }

  void expect_right(const Context& context) const {
    Words expected = falling(side * side);
    std::ranges::reverse(expected);
    EXPECT_TRUE(context.download(words) == expected);
    std::partial_sum(expected.begin(), expected.end(), expected.begin());
    EXPECT_TRUE(context.download(sums) == expected);
    EXPECT_THAT(context.download(highest), ElementsAre(side * side - 1));
    EXPECT_THAT(context.download(counts), ElementsAre(side, side));
    EXPECT_THAT(context.download(squares), ElementsAre(static_cast<float>(side * side) / 4));
    EXPECT_THAT(context.download(last), ElementsAre(side * side - 1));
    EXPECT_THAT(context.download(runs), ElementsAre(1));
    EXPECT_TRUE(context.download(reversed) ==
                std::vector(expected.size(), static_cast<float>(side) / 4));
  }

  std::uint32_t side;
  Buffer<std::uint32_t> words, sums, highest, counts, last, runs;
  Buffer<float> halves, product, reversed, squares;
  SparseMatrix reversal;
};

class Calls : public OnBackend {};
GPUASSAY_ON_BACKENDS(Calls);

TEST_P(Calls, InABatchRunInOrderAndOnlyWhenItIsSubmitted) {
  const Context context(options());
  Everything work(context, 150);
  Batch batch(context);
  work.record(batch);
  EXPECT_THAT(context.download(work.highest), ElementsAre(0));
  EXPECT_THAT([&] { sort(batch, work.words, {.end_bit = 40}); },
              throws(ErrorCode::invalid_argument));
  batch.submit();
  work.expect_right(context);
}

TEST_P(Calls, InABatchCanBeReplayedOnNewElements) {
  const Context context(options());
  const auto input = context.allocate<std::uint32_t>(40000);
  Batch batch(context);
  const auto kept = select(batch, input, Predicate{"x < 100u"});
  sort(batch, kept.values, {.length = kept.count});
  const auto sum = reduce(batch, kept.values, {.length = kept.count});
  holds(8, [&] {
    Words words = any_words(input.size(), *rc::gen::element(63U, 255U, 0xffffU, ~0U));
    context.write(input, words);
    batch.replay();
    std::erase_if(words, [](std::uint32_t word) { return word >= 100; });
    std::ranges::sort(words);
    RC_ASSERT(context.download(kept.count).front() == words.size());
    RC_ASSERT(same_bits(context.download(kept.values.slice(0, words.size())), words));
    RC_ASSERT(context.download(sum).front() == std::reduce(words.begin(), words.end()));
  });
}

TEST_P(Calls, MayWriteAnotherPartOfTheirInputsBufferButNotTheSamePart) {
  const Context context(options());
  const auto all = context.upload(Words{1, 2, 3, 0, 0, 0});
  inclusive_scan(context, all.slice(0, 3), {.output = all.slice(3, 3)});
  EXPECT_THAT(context.download(all), ElementsAre(1, 2, 3, 1, 3, 6));
  sort_by_key(context, all.slice(0, 3), all.slice(3, 3), {.descending = true});
  EXPECT_THAT(context.download(all), ElementsAre(3, 2, 1, 6, 3, 1));
  EXPECT_THAT([&] { inclusive_scan(context, all.slice(0, 3), {.output = all.slice(2, 3)}); },
              throws(ErrorCode::invalid_argument, "the output overlaps the input"));
}

TEST_P(Calls, TakeKeysAndValuesFromOneBufferHoweverClose) {
  const Context context(options());
  for (const std::size_t gap : {3, 256}) {
    const auto all = context.upload(falling(300));
    sort_by_key(context, all.slice(0, 3), all.slice(gap, 3));
    EXPECT_THAT(context.download(all.slice(gap, 3)), ElementsAre(297 - gap, 298 - gap, 299 - gap));
    reduce(context, all.slice(0, 3), {.output = all.slice(gap, 1)});
    EXPECT_THAT(context.download(all.slice(gap, 2)), ElementsAre(3 * 298, 298 - gap));
  }
}

TEST_P(Calls, WorkOnAnApplicationsDeviceWithDefaultLimits) {
  Application app(GetParam() == Backend::gl ? WGPUBackendType_OpenGL : WGPUBackendType_Vulkan);
  const Context context = adopt(app.adapter, app.device);
  EXPECT_THAT(context.adapter().features, testing::IsEmpty());
  EXPECT_EQ(context.adapter().limits.workgroup_storage_bytes, 16384U);
  EXPECT_GT(recommended_request(app.adapter).limits.workgroup_storage_bytes, 16384U);

  Everything work(context, 200);
  Words padded = falling(200 * 200);
  padded.insert(padded.begin(), 7);
  work.words = wrap<std::uint32_t>(context, app.make_buffer(padded), 4, padded.size() - 1);
  Batch batch(context);
  work.record(batch);
  app.frame([&](WGPUCommandEncoder encoder) { encode(batch, encoder); });
  work.expect_right(context);
}

TEST(Interop, RefusesWhatItCannotUseAndDoesNotSkipTheSelfCheck) {
  Application app;
  const Context context =
      adopt(app.adapter, app.device, {.rewrite_shader = scan_that_loses_the_carry()});
  const auto invalid = [](const char* text) { return throws(ErrorCode::invalid_argument, text); };
  EXPECT_THAT([&] { adopt(app.adapter, nullptr); }, invalid("null"));
  EXPECT_THAT([&] { wrap<float>(context, app.make_buffer({1, 2}), 4, 2); },
              invalid("does not fit"));
  EXPECT_THAT([&] { wrap<float>(context, app.make_buffer({1, 2}), 2, 1); }, invalid("offset"));
  EXPECT_THAT([&] { wrap<float>(context, app.make_buffer({1}, WGPUBufferUsage_Uniform), 0, 1); },
              invalid("Storage"));
  EXPECT_THAT([&] { sort<float>(context, {}); }, throws(ErrorCode::device_incorrect));
}

TEST(Prepare, RunsNothingAndLeavesNothingToCompile) {
  std::atomic<int> compiled = 0;
  const Context context({.rewrite_shader = [&](std::string_view, const std::string& wgsl) {
    return ++compiled, wgsl;
  }});
  Everything small(context, 2);
  prepare(context, [&](Batch& batch) { small.record(batch); });
  EXPECT_EQ(context.download(small.words), falling(4));
  compiled = 0;
  Everything large(context, 256);
  large.record(context);
  large.expect_right(context);
  EXPECT_EQ(compiled, 0);
}

TEST(Threads, ShareOneContext) {
  const Context context;
  std::vector<std::future<void>> workers;
  for (const std::uint32_t side : {31U, 100U, 170U, 64U}) {
    workers.push_back(std::async(std::launch::async, [=] {
      for (int repeat = 0; repeat < 5; ++repeat) {
        Everything work(context, side);
        work.record(context);
        work.expect_right(context);
      }
    }));
  }
  for (auto& worker : workers) worker.get();
}

TEST(Scratch, IsReusedAndCanBeReleased) {
  const Context context;
  const auto keys = context.upload(falling(1000000));
  reduce(context, exclusive_scan(context, keys));
  EXPECT_LT(context.scratch_bytes(), keys.bytes().size / 100);
  sort(context, keys);
  const std::size_t after_one = context.scratch_bytes();
  EXPECT_LT(after_one, keys.bytes().size * 5 / 4);
  sort(context, keys);
  EXPECT_EQ(context.scratch_bytes(), after_one);
  context.release_scratch();
  EXPECT_EQ(context.scratch_bytes(), 0U);
  EXPECT_TRUE(std::ranges::is_sorted(context.download(keys)));
}

TEST(Sizes, PastTheBindingLimitGiveBothNumbers) {
  Application app;
  const Context context = adopt(app.adapter, app.device);
  EXPECT_THAT(
      [&] { reduce(context, context.allocate<float>((1 << 25) + 1)); },
      throws(ErrorCode::too_large, "takes 134217732 bytes, and this device can bind 134217728"));
}

}  // namespace
}  // namespace gpuassay::test
