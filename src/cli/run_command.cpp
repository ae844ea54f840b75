#include "cli/measurement.hpp"
#include "cli/selection.hpp"

namespace gpuassay::cli {

int run(const RunRequest& request, const Hooks& hooks) {
  return measure_and_report({"run", {.points = select_benchmarks(request.globs)}}, request, hooks);
}

}  // namespace gpuassay::cli
