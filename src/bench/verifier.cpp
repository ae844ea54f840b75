#include "bench/verifier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "bench/periodic.wgsl.hpp"
#include "bench/workbench.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::bench {
namespace {

[[noreturn]] void wrong_word(std::uint64_t index, std::uint32_t expected, std::uint32_t found) {
  wrong_answer(index, found, fmt::format("{:#010x}", expected), fmt::format("{:#010x}", found));
}

}  // namespace

void expect_words(std::span<const std::uint32_t> found, std::span<const std::uint32_t> expected) {
  const auto [word, expected_word] = std::ranges::mismatch(found, expected);
  if (word != found.end()) wrong_word(word - found.begin(), *expected_word, *word);
}

void wrong_answer(std::uint64_t index, std::uint32_t bits, const std::string& expected,
                  const std::string& found) {
  throw Error(ErrorCode::device_incorrect,
              bits == gpu::poison
                  ? fmt::format("output {} was never written (expected {})", index, expected)
                  : fmt::format("output {} has a wrong value (expected {}, found {})", index,
                                expected, found));
}

void Verifier::run_poisoned(const gpu::Commands& commands, const gpu::Bytes& output) const {
  gpu::Commands all{bench_.fill_with(output, gpu::poison)};
  all.insert(all.end(), commands.begin(), commands.end());
  bench_.device().submit(all);
}

void Verifier::expect(const gpu::Bytes& output, Judge judge) {
  reads_.add(output, std::move(judge));
}

void Verifier::expect_periodic(const gpu::Bytes& output, std::uint64_t period, Judge judge,
                               std::uint32_t rise) {
  const std::uint64_t count = output.size / 4;
  if (count <= period) return expect(output, std::move(judge));
  const auto first = std::make_shared<Words>();
  reads_.add(output.slice(0, period, 4), [first, judge = std::move(judge)](Words words) {
    judge(words);
    *first = std::move(words);
  });

  const gpu::Device& device = bench_.device();
  const gpu::Bytes verdict = device.allocate(4, 4);
  device.submit({bench_.over_words(wgsl::periodic, {word(period), rise}, {output, verdict})});
  expect(verdict, [=](const Words& found) {
    const std::uint32_t equal = found[0];
    const std::uint32_t unequal = found[1];
    const std::uint32_t index = found[2];
    if (unequal > 0)
      wrong_word(index, (*first)[word(index % period)] + word(index / period) * rise, found[3]);
    if (equal != count) {
      throw Error(ErrorCode::device_incorrect,
                  fmt::format("the device compared {} of {} output words", equal, count));
    }
  });
}

void Verifier::expect_equal(const gpu::Bytes& output, Words expected, std::uint32_t rise) {
  const std::size_t period = expected.size();
  expect_periodic(
      output, period,
      [expected = std::move(expected)](const Words& found) { expect_words(found, expected); },
      rise);
}

}  // namespace gpuassay::bench
