#include <gmock/gmock.h>

#include "measure/result_json.hpp"
#include "support/sample_result.hpp"

namespace gpuassay::measure {
namespace {

TEST(ResultFile, HoldsTheFixedFields) {
  const nlohmann::json file = nlohmann::json::parse(to_text(test::sample_result())).flatten();
  const nlohmann::json fixed = R"({
    "format": "gpuassay-result", "version": 1, "kind": "run", "complete": true, "host": "node07",
    "adapter": {"index": 0, "name": "Card", "backend": "vulkan", "type": "discrete", "driver": "1.2"},
    "self_check": {"ok": true},
    "results": [{"id": "good", "params": {"size": 4}, "status": "ok", "verified": true,
                 "value": 6.54e13, "sustained": 3.27e13, "unit": "FLOP/s", "better": "higher",
                 "timer": "timestamp", "work_per_sample": 6.54e11, "samples_ns": [1e7, 1.01e7],
                 "discarded_ns": [2e7, 2e7, 2e7], "stop": "max-rounds"},
                {"id": "bad", "status": "wrong", "verified": false, "reason": "output 3 differs"}]
  })"_json.flatten();
  for (const auto& [path, value] : fixed.items())
    EXPECT_EQ(file.value(path, nlohmann::json()), value) << path;
}

TEST(ResultFile, OnlyACheckedOrOpenlyUncheckedRowHasAValue) {
  Row row = test::sample_result().rows[0];
  for (const Status status : {Status::skipped, Status::not_run, Status::wrong, Status::error}) {
    row.status = status;
    EXPECT_FALSE(Json(row).contains("value")) << name(status);
  }
}

TEST(ResultFile, ALatencyIsSecondsPerUnitOfWork) {
  Row row = test::sample_result().rows[0];
  row.better = Better::lower;
  row.work_per_sample = 1000;
  EXPECT_DOUBLE_EQ(Json(row)["value"].get<double>(), 1e-5);
}

TEST(ResultFile, ReadsBackWhatItWrote) {
  const Json written = test::sample_result();
  EXPECT_EQ(Json(written.get<Result>()), written);
}

TEST(ResultFile, AnUnknownStatusDoesNotPass) {
  Json row = test::sample_result().rows[0];
  row["status"] = "splendid";
  EXPECT_EQ(row.get<Row>().status, Status::error);
}

}  // namespace
}  // namespace gpuassay::measure
