#include "bench/axes.hpp"
#include "bench/user/benchmarks.hpp"
#include "cli/launch.hpp"
#include "cli/measurement.hpp"

namespace gpuassay::cli {

int kernel(const KernelRequest& request, const Hooks& hooks) {
  const auto axes = bench::parse_axes(request.axes);
  return measure_and_report(
      {"kernel", bench::user::sweep_of(bench::user::read_spec(request.spec), axes)},
      for_each_card(request.run).front(), hooks);
}

}  // namespace gpuassay::cli
