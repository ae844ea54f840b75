#include "analysis/profile.hpp"

#include <gmock/gmock.h>

#include "support/stored.hpp"

namespace gpuassay::analysis {
namespace {

class ProfileOf : public testing::Test {
 protected:
  std::size_t index_of(const std::string& id) const {
    return std::ranges::find(device.rows, id, &measure::Row::id) - device.rows.begin();
  }

  double speed_at(const std::string& id) const {
    const Profile profile = profile_of(device, reference);
    const auto trait = std::ranges::find(profile.traits, id, &Trait::id);
    return trait == profile.traits.end() ? -1 : trait->speed.value_or(0);
  }

  const measure::Result reference = test::stored("run");
  measure::Result device = reference;
};

TEST_F(ProfileOf, AnEqualDeviceHasNoStrength) {
  const Profile profile = profile_of(test::stored("run-again"), reference);
  EXPECT_EQ(profile.traits.size(), 9U);  // The stored runs have no pagerank row.
  EXPECT_EQ(profile.strongest + profile.weakest, "");
}

TEST_F(ProfileOf, AnUnevenDeviceNamesItsBestAndWorstWorkOnTheDevice) {
  test::slow_down(device, index_of("sort"), 0.5);
  test::slow_down(device, index_of("matmul"), 4);
  test::slow_down(device, index_of("submit-roundtrip"), 16);
  const Profile profile = profile_of(device, reference);
  EXPECT_EQ(profile.strongest, "Sorting");
  EXPECT_EQ(profile.weakest, "Multiplying matrices");
  EXPECT_DOUBLE_EQ(speed_at("matmul"), 0.25);
  EXPECT_DOUBLE_EQ(speed_at("submit-roundtrip"), 1.0 / 16);
}

TEST_F(ProfileOf, ADeviceLeavesOutWhatWasNotVerified) {
  device.rows.at(index_of("sort")).status = measure::Status::unverified;
  EXPECT_EQ(speed_at("sort"), -1);
}

}  // namespace
}  // namespace gpuassay::analysis
