// The data of a report on many files. Its size grows with the number of devices plus the number of
// benchmarks, and not with their product.
#pragma once

#include <span>

#include "measure/result_json.hpp"

namespace gpuassay::report {

/// What web/src/report/fleet.ts calls Fleet: the verdict of `fleet` on each device, and the spread
/// of each benchmark and check over the devices of each model.
Json fleet_overview(std::span<const measure::ResultFile> files);

}  // namespace gpuassay::report
