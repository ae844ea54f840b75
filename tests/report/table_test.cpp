#include "report/table.hpp"

#include <gmock/gmock.h>

#include "support/sample_result.hpp"

namespace gpuassay::report {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

TEST(Text, SiUnitsKeepFourDigitsAcrossPrefixes) {
  EXPECT_EQ(si(6.5412e13, "FLOP/s"), "65.41 TFLOP/s");
  EXPECT_EQ(si(999.96e9, "B/s"), "1.000 TB/s");
  EXPECT_EQ(si(3.12e-7, "s"), "312.0 ns");
  EXPECT_EQ(si(0, "s"), "0.000 s");
  EXPECT_EQ(binary_size((1U << 31) - 1), "2 GiB");
  EXPECT_EQ(binary_size(49152), "48 KiB");
}

TEST(Table, ShowsFiguresUnderGroupsAndReasonsInPlaceOfWrongOnes) {
  const std::string table = result_table(test::sample_result(), {});
  EXPECT_THAT(
      table,
      ContainsRegex("first\n  good.* 65.40 TFLOP/s +32.70 TFLOP/s .* verified +3 set aside\n"));
  EXPECT_THAT(table, ContainsRegex("second\n  bad +wrong: output 3 differs\n"));
  EXPECT_THAT(table, HasSubstr("1 verified, 1 wrong"));
  EXPECT_THAT(table, Not(HasSubstr("oftware")));
  EXPECT_THAT(table, Not(HasSubstr("Through")));
}

TEST(Table, ADriversTextCannotControlTheTerminal) {
  measure::Result result = test::sample_result();
  result.adapter = AdapterInfo{.name = "Card\x1b[2J"};
  EXPECT_THAT(result_table(result, {}), Not(HasSubstr("\x1b")));
  EXPECT_THAT(result_table(result, {.colour = true}), HasSubstr("\x1b[32mverified"));
}

TEST(Table, ALimitPastAnyCardsMemoryIsNotGivenAsASize) {
  const std::vector<AdapterInfo> adapters{
      {.limits = {.buffer_bytes = std::uint64_t{1} << 52, .storage_binding_bytes = 1U << 31}}};
  EXPECT_THAT(adapter_list(adapters, 0, {}),
              HasSubstr("buffer up to the device's memory, binding 2 GiB"));
}

}  // namespace
}  // namespace gpuassay::report
