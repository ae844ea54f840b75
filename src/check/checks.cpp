#include "check/checks.hpp"

#include <fmt/format.h>

#include <chrono>
#include <iterator>

#include "gpuassay/error.hpp"
#include "primitives/engine.hpp"

namespace gpuassay::checks {
namespace {

Check self_check(const gpu::Device& device) {
  const SelfCheck record = primitives::run_self_check(device);
  const std::string right =
      fmt::format("two scans of {} words equal to the host's", record.elements);
  if (record.single_pass_mismatch) {
    return {Verdict::deviation, describe(record), right,
            "A kernel whose workgroups pass values to each other through atomics can give wrong "
            "answers. The library avoids that here, so its scan and sort are slower."};
  }
  if (record.subgroup_mismatch) {
    return {Verdict::deviation, describe(record), right,
            "A kernel that uses subgroup shuffles, or expects a subgroup to hold neighbouring "
            "threads, can give wrong answers. The library's algorithms avoid subgroups here."};
  }
  return {record.ok() ? Verdict::pass : Verdict::fail, record.ok() ? right : describe(record),
          right};
}

Check attempt(const gpu::Device& device, const Definition& definition) {
  for (const Feature feature : definition.needs) {
    if (!device.adapter().has(feature)) return {Verdict::skipped, gpu::lack_of(feature)};
  }
  try {
    return definition.run(device);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::device_lost || error.code() == ErrorCode::out_of_memory) throw;
    if (error.code() == ErrorCode::unsupported) return {Verdict::skipped, error.what()};
    return {Verdict::fail, error.what(), "valid WGSL compiles and runs"};
  }
}

}  // namespace

std::vector<Definition> catalogue() {
  std::vector<Definition> all{{"self-check", "execution",
                               "The library refuses this device. Trust no result from it.",
                               self_check}};
  for (const auto family : {execution_checks, primitive_checks, precision_checks, matrix_checks,
                            accuracy_checks, edge_checks}) {
    std::ranges::move(family(), std::back_inserter(all));
  }
  return all;
}

Check run(const gpu::Device& device, const Definition& definition) {
  const auto start = std::chrono::steady_clock::now();
  Check check = attempt(device, definition);
  check.id = definition.id;
  check.adapter = device.adapter().index;
  check.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (check.status >= Verdict::deviation && check.meaning.empty())
    check.meaning = definition.meaning;
  if (check.status == Verdict::deviation) check.culprit = definition.culprit;
  return check;
}

}  // namespace gpuassay::checks
