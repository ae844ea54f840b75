#include "analysis/change.hpp"

#include <gtest/gtest.h>

#include "support/stored.hpp"

namespace gpuassay::analysis {
namespace {

using measure::Status;

Pace pace(std::vector<double> kept, std::vector<double> set_aside = {}, double work = 1) {
  return pace_of({.status = Status::ok,
                  .work_per_sample = work,
                  .series = {{std::move(kept)}, {std::move(set_aside)}}})
      .value_or(Pace{});
}

TEST(Change, GoesByTimePerUnitOfWorkAndByNoise) {
  const auto from_steady = [](const Pace& after) {
    return change_between(pace({100, 100, 101}), after, 0.05);
  };
  EXPECT_EQ(from_steady(pace({208, 208, 209}, {}, 2)), Change::same);
  EXPECT_EQ(from_steady(pace({110, 110, 111})), Change::slower);
  EXPECT_EQ(from_steady(pace({90, 90, 91})), Change::faster);
  EXPECT_EQ(from_steady(pace({108, 110, 125})), Change::too_noisy);
  EXPECT_EQ(from_steady(pace({200, 204, 230})), Change::slower);
  EXPECT_EQ(from_steady(pace({100, 100}, {130, 130, 131})), Change::slower) << "it throttles";
}

TEST(StoredResults, OpenWhole) {
  for (const char* name : {"run", "sweep", "kernel", "check", "soak"}) {
    const Json written = test::stored(name);
    const Json original = Json::parse(test::read_file(test::stored_path(name)));
    for (const Json& change : Json::diff(original, written)) {
      const std::string path = change["path"];
      const bool derived = path.starts_with("/findings") || path.starts_with("/memory_levels");
      EXPECT_TRUE(change["op"] == "add" || derived) << name << change;
    }
  }
}

}  // namespace
}  // namespace gpuassay::analysis
