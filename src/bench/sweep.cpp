#include "bench/sweep.hpp"

#include <fmt/format.h>

#include "base/options.hpp"
#include "bench/axes.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::bench {
namespace {

void require_within(const measure::Axis& axis, const Parameter& parameter) {
  for (const measure::Field& value : axis.values) {
    const auto* integer = std::get_if<std::int64_t>(&value);
    if (integer != nullptr && *integer >= 1 && *integer <= parameter.max_value) continue;
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("{}: \"{}\" is not a whole number from 1 to {} (such as 64, 2^10 or 4MiB)",
                    base::option("axis", axis.name), measure::to_string(value),
                    parameter.max_value));
  }
}

KernelVariant kernel_at(const KernelVariant& kernel, const measure::Fields& point) {
  try {
    return kernel.at(point);
  } catch (const Error& error) {
    return {.admit = [error](const gpu::Device&) { throw Error(error); }};
  }
}

}  // namespace

void append_point(std::vector<Definition>& points, Definition point, bool new_problem) {
  constexpr std::size_t batch_size = 64;
  if (!points.empty()) {
    point.batch = points.back().batch;
    const bool full =
        points.size() >= batch_size && points[points.size() - batch_size].batch == point.batch;
    if (full || new_problem) ++point.batch;
  }
  points.push_back(std::move(point));
}

Sweep sweep_of(const Definition& benchmark, const std::vector<measure::Axis>& chosen) {
  const KernelVariant& kernel = benchmark.kernels.front();
  if (kernel.parameters.empty())
    throw Error(ErrorCode::invalid_argument, benchmark.id + " has no axes to sweep");
  Sweep sweep;
  for (const Parameter& parameter : kernel.parameters) {
    sweep.axes.push_back({parameter.name, parameter.values,
                          parameter.name == "size" || parameter.name == "threads"});
  }
  override_axes(sweep.axes, chosen);
  for (std::size_t i = 0; i < sweep.axes.size(); ++i)
    require_within(sweep.axes[i], kernel.parameters[i]);
  std::erase_if(sweep.axes, [](const measure::Axis& axis) { return axis.values.empty(); });
  if (sweep.axes.empty()) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("name an axis, as in {}; `gpuassay explain {}` lists them",
                            base::option("axis", kernel.parameters.front().name + "=VALUES"),
                            benchmark.id));
  }
  Definition point = benchmark;
  for (measure::Fields& params : points_of(sweep.axes)) {
    point.kernels = {kernel_at(kernel, params)};
    point.params = std::move(params);
    append_point(sweep.points, point);
  }
  return sweep;
}

}  // namespace gpuassay::bench
