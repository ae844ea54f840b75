#include "command.hpp"
#include "support/mutation.hpp"

namespace gpuassay::test {
namespace {

using testing::HasSubstr;

TEST(LayoutCommand, WritesPositionsAndPicturesAndHoldsPins) {
  const Folder folder;
  std::ofstream(folder / "g") << "<b>,c\nc,d\n";
  std::ofstream(folder / "pins") << "node,x,y\nc,3,-4\n";
  const Outcome outcome =
      command({"graph", "layout", folder / "g", "--pin", folder / "pins", "--iterations", "10",
               "--svg", folder / "g.svg", "--png", folder / "g.png"});
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(outcome.out,
              testing::AllOf(testing::StartsWith("node,x,y\n<b>,"), HasSubstr("\nc,3,-4\n")));
  EXPECT_THAT(read_file(folder / "g.svg"), HasSubstr("<title>&lt;b&gt;</title>"));
  EXPECT_THAT(read_file(folder / "g.png"), testing::StartsWith("\x89PNG"));
}

TEST(LayoutCommand, CalibrationSuggestsAThresholdFromItsOwnTimes) {
  const Outcome outcome = command({"calibrate", "--sizes", "300", "--json", "-"});
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_EQ(outcome.json()["sizes"][0]["nodes"], 300);
  // Whichever method wins, that is the power of two under 300.
  EXPECT_EQ(outcome.json()["exact_max_nodes"], 256);
}

TEST(LayoutCommand, AWrongRepulsionIsNeverTimed) {
  const cli::Hooks weak{mutate("field-slices", "var slice = 0u", "var slice = 1u")};
  expect_refusal(command({"calibrate", "--sizes", "300"}, weak), 3, "differs from the host's");
  expect_refusal(command(quick({"layout-exact"}), weak), 3, "wrong answer");
  expect_refusal(command(quick({"layout-grid"}),
                         {mutate("grid-merge", "Group(place, reach,", "Group(place, 0.0,")}),
                 3, "wrong answer");
}

}  // namespace
}  // namespace gpuassay::test
