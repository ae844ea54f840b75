#pragma once

#include "measure/result.hpp"

namespace gpuassay::test {

/// A run with one verified row, which had a slow spell, and one wrong row.
inline measure::Result sample_result() {
  using namespace measure;
  const AdapterInfo adapter{.name = "Card",
                            .backend = Backend::vulkan,
                            .type = AdapterType::discrete,
                            .driver = "1.2",
                            .features = {Feature::f16}};
  const Row good{.id = "good",
                 .params = {{"size", std::int64_t{4}}},
                 .group = "first",
                 .unit = "FLOP/s",
                 .status = Status::ok,
                 .tuned = {{"mode", std::string("wide")}, {"padded", true}, {"share", 0.5}},
                 .work_per_sample = 6.54e11,
                 .series = {.kept = {{1e7, 1.01e7}, {1, 2}},
                            .set_aside = {{2e7, 2e7, 2e7}, {3, 4, 5}},
                            .stop = Stop::max_rounds}};
  const Row bad{.id = "bad",
                .group = "second",
                .unit = "B/s",
                .status = Status::wrong,
                .reason = "output 3 differs"};
  return {.complete = true,
          .host = "node07",
          .adapter = adapter,
          .self_check = SelfCheck{adapter},
          .rows = {good, bad}};
}

}  // namespace gpuassay::test
