#include "tune/work.hpp"

namespace gpuassay::tune {
namespace {

/// The probe that is the ceiling for this kind of arithmetic.
std::string probe_of(const std::string& arithmetic) {
  if (arithmetic.starts_with("matrix-")) return arithmetic;
  if (!arithmetic.starts_with('f')) return "i32-mad-scalar";
  return arithmetic + (arithmetic == "f16" ? "-fma-vec4" : "-fma-scalar");
}

}  // namespace

bench::Definition benchmark_for(const std::string& name, const measure::Fields& point, Work work,
                                const std::string& arithmetic) {
  bench::Definition benchmark{
      .id = name, .params = point, .group = "kernels", .unit = work.bytes > 0 ? "B/s" : "s"};
  if (work.bytes > 0) benchmark.ceiling = {"copy-linear"};
  if (work.operations > 0) {
    benchmark.unit = arithmetic.find('f') != std::string::npos ? "FLOP/s" : "OP/s";
    benchmark.memory_ceiling = benchmark.ceiling;
    benchmark.ceiling = {probe_of(arithmetic)};
  }
  if (benchmark.unit == "s") benchmark.better = measure::Better::lower;
  return benchmark;
}

bench::Job job_of(const bench::Workbench& bench, const bench::RepeatedPasses& passes,
                  std::uint64_t runs, Work work) {
  const double counted = work.operations > 0 ? work.operations : work.bytes;
  bench::Job job{.work = (counted > 0 ? counted : 1) * static_cast<double>(runs),
                 .tuned = {{"runs", static_cast<std::int64_t>(runs)}},
                 .run = [=, &bench] { return passes.time(bench); }};
  if (work.operations > 0 && work.bytes > 0) job.demand = {1, work.bytes / work.operations};
  return job;
}

}  // namespace gpuassay::tune
