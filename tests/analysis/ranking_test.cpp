#include "analysis/ranking.hpp"

#include <gmock/gmock.h>

namespace gpuassay::analysis {
namespace {

using measure::Row;
using measure::Status;
using testing::ElementsAre;

Row timed(std::int64_t size, std::vector<double> ns, std::int64_t runs = 1,
          Status status = Status::ok) {
  return {.id = "kernel",
          .params = {{"n", size}},
          .status = status,
          .tuned = {{"runs", runs}},
          .work_per_sample = 1,
          .series = {.kept = {std::move(ns)}}};
}

TEST(Ranking, EachProblemHasItsOwnWinnerByTimePerRun) {
  const auto rankings =
      rank({.axes = {{"n", {}, true}},
            .rows = {timed(1, {100, 100}), timed(2, {7, 7}), timed(1, {200, 200}, 4),
                     timed(1, {1, 1}, 1, Status::wrong)}});
  ASSERT_EQ(rankings.size(), 2);
  EXPECT_THAT(rankings[0].timed, ElementsAre(2, 0));
  EXPECT_EQ(rankings[0].tied, 1);
  EXPECT_THAT(rankings[0].untimed, ElementsAre(3));
  EXPECT_THAT(rankings[1].timed, ElementsAre(1));
}

TEST(Ranking, WhatLiesWithinTheWinnersSamplesIsTied) {
  EXPECT_EQ(
      rank({.rows = {timed(1, {160, 100, 103, 103}), timed(1, {103, 103}), timed(1, {108, 108})}})
          .front()
          .tied,
      2);
}

}  // namespace
}  // namespace gpuassay::analysis
