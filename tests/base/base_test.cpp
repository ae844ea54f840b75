#include <atomic>
#include <thread>

#include "base/escape.hpp"
#include "base/files.hpp"
#include "base/options.hpp"
#include "base/parallel.hpp"
#include "base/sizes.hpp"
#include "base/units.hpp"
#include "support/errors.hpp"

namespace gpuassay::base {
namespace {

using test::throws;

TEST(ParallelFor, CallsEachNumberOnce) {
  std::vector<std::atomic<int>> calls(1000);
  parallel_for(calls.size(), [&](std::size_t i) { ++calls[i]; });
  EXPECT_EQ(std::count(calls.begin(), calls.end(), 1), 1000);
}

TEST(ParallelFor, WithOneThreadStartsNone) {
  std::vector<std::thread::id> threads;
  parallel_for(3, [&](std::size_t) { threads.push_back(std::this_thread::get_id()); }, 1);
  EXPECT_EQ(threads, std::vector(3, std::this_thread::get_id()));
}

TEST(ParallelFor, PassesAnExceptionOn) {
  const auto work = [](std::size_t i) {
    if (i == 70) throw Error(ErrorCode::io, "seventy");
  };
  EXPECT_THAT([&] { parallel_for(100, work); }, throws(ErrorCode::io, "seventy"));
}

TEST(Sizes, DoNotOverflow) {
  constexpr std::uint64_t largest = ~std::uint64_t{0};
  EXPECT_EQ(divide_up(largest, 2), std::uint64_t{1} << 63);
  EXPECT_FALSE(product_fits(std::uint64_t{1} << 32, std::uint64_t{1} << 32, largest));
  EXPECT_TRUE(product_fits(largest, 0, 0));
}

TEST(Quantities, AreFiniteNumbersWithAKnownUnit) {
  const Units units{{"KiB", 1024}};
  EXPECT_THAT(parse_quantity("2.5 KiB", units), testing::Optional(testing::FieldsAre(2.5, 1024)));
  EXPECT_THAT(parse_quantity("7", units), testing::Optional(testing::FieldsAre(7, 1)));
  for (const char* text : {"", "KiB", "2 MiB", "inf", "nan"})
    EXPECT_FALSE(parse_quantity(text, units)) << text;
}

TEST(Options, AreNamedInEachFrontsOwnTerms) {
  const std::string message = "try " + option("no_header") + " or " + option("skip", "1");
  EXPECT_EQ(with_options_named(message, as_flag), "try --no-header or --skip 1");
  EXPECT_EQ(with_options_named(message, as_field), "try no_header or skip = 1");
}

TEST(Escaping, KeepsTextAsText) {
  EXPECT_THAT(xml_text("<a b=\"&\">"), testing::Not(testing::ContainsRegex("[<>\"]")));
  EXPECT_EQ(printable("a\x1b[2Jb"), "a [2Jb");
}

TEST(FilesInMemory, HideTheFileSystem) {
  const Files files(Files::Contents{{"spec/a.toml", "\xEF\xBB\xBFtext"}});
  EXPECT_EQ(files.read_text("spec/a.toml", 100), "text");
  EXPECT_THAT([&] { files.read("spec/a.toml", 3); }, throws(ErrorCode::io));
  EXPECT_THAT([&] { files.read(GPUASSAY_SOURCE_DIR "/LICENSE", 1 << 20); }, throws(ErrorCode::io));
}

}  // namespace
}  // namespace gpuassay::base
