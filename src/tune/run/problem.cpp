#include "tune/run/problem.hpp"

#include <fmt/format.h>

#include "tune/plan/data.hpp"
#include "tune/run/inquiries.hpp"

namespace gpuassay::tune {
namespace {

/// Also puts that data on the device, so that a size past its limit is refused before any file of
/// that size is read.
std::uint64_t bytes_of_data(const Spec& spec, DeviceData& data,
                            const Configuration& configuration) {
  std::uint64_t bytes = 0;
  for (std::size_t i = 0; i < spec.resources.size(); ++i) {
    if (!spec.resources[i].holds_data() || spec.resources[i].role == Role::scratch) continue;
    data.room(configuration, i);
    bytes += configuration.data[i].layout.bytes();
  }
  return bytes;
}

}  // namespace

Problem::Problem(const bench::Workbench& bench, const Spec& spec, const Configuration& first)
    : device_(bench.device()),
      spec_(spec),
      data_(bench, spec),
      data_bytes_(bytes_of_data(spec, data_, first)),
      answer_(device_, spec, data_, first) {}

gpu::Commands Problem::passes(const Configuration& configuration) {
  if (spec_.patience_with_loops && tried_.insert(configuration.point).second)
    require_ending_loops(device_, data_, configuration, *spec_.patience_with_loops);
  return data_.passes(configuration);
}

std::optional<std::string> Problem::wrong_result(const Configuration& configuration) {
  for (const auto& [i, expected] : answer_.expected) {
    if (const auto difference = standard_of(spec_, configuration, i)
                                    .first_difference(data_.download(configuration, i), expected))
      return spec_.resources[i].name + *difference;
  }
  return std::nullopt;
}

std::optional<std::string> Problem::changed_input(const Configuration& configuration) {
  for (const std::size_t i : configuration.written) {
    const Resource& input = spec_.resources[i];
    if (input.role != Role::input) continue;
    Standard exact{standard_of(spec_, configuration, i).layout};
    exact.tolerances.resize(exact.layout.fields.size());
    const auto difference = exact.first_difference(data_.download(configuration, i),
                                                   data_.initial_contents(configuration, i));
    if (!difference) continue;
    return fmt::format(
        R"(the kernel changes its input {0}: {0}{1}; if that is meant, give {0} role = "inout" or "scratch")",
        input.name, *difference);
  }
  return std::nullopt;
}

std::string Problem::diagnosis(const Configuration& configuration) {
  if (lacks_zeroed_memory(configuration)) {
    data_.run_clean(configuration, passes_with_zeroed_memory(data_, configuration));
    if (!wrong_result(configuration)) {
      return ". The kernel is right if its workgroup memory starts as zeros. WGSL promises that "
             "and "
             "wgpu-native does not keep to it, so the limit is this runtime's; gpuassay's Node "
             "command "
             "runs the kernel as a browser would";
    }
  }
  if (const auto store = store_past_the_end(device_, spec_, data_, configuration))
    return ". Also, " + *store;
  const auto cut = cut_loops(device_, data_, configuration);
  return cut ? ". The cause may be that " + *cut : "";
}

std::uint64_t Problem::untouched(const Configuration& configuration, std::size_t result) {
  const std::string found = data_.download(configuration, result);
  const bool in_place = spec_.resources[result].role == Role::inout;
  const std::string_view before =
      in_place ? std::string_view(data_.initial_contents(configuration, result)) : "";
  std::uint64_t count = 0;
  for (const Field& field : standard_of(spec_, configuration, result).layout.fields) {
    const std::size_t size = field.scalar->size;
    for (std::uint64_t i = 0; i < field.count; ++i) {
      const std::size_t at = field.place(i).offset;
      count += (in_place ? before.substr(at, size) == std::string_view(found).substr(at, size)
                         : is_poison(*field.scalar, found, at))
                   ? 1
                   : 0;
    }
  }
  return count;
}

void Problem::check(bench::Verifier& verifier, const Configuration& configuration,
                    const gpu::Commands& pass, std::uint64_t runs) {
  data_.run_checked(verifier, configuration, pass, runs);
  if (const auto changed = changed_input(configuration))
    throw Error(ErrorCode::device_incorrect, *changed);
  if (const auto wrong = wrong_result(configuration))
    throw Error(ErrorCode::device_incorrect, *wrong + diagnosis(configuration));
  if (has_answer()) return;
  for (std::size_t i = 0; i < spec_.resources.size(); ++i) {
    if (spec_.resources[i].is_result() &&
        untouched(configuration, i) < standard_of(spec_, configuration, i).layout.scalars)
      return;
  }
  throw Error(ErrorCode::device_incorrect, "the kernel writes none of its output");
}

void Problem::qualify(const Configuration& configuration, measure::Row& row) {
  row.notes.insert(row.notes.end(), configuration.cautions.begin(), configuration.cautions.end());
  row.notes.insert(row.notes.end(), answer_.cautions.begin(), answer_.cautions.end());
  for (std::size_t i = 0; i < spec_.resources.size() && !has_answer(); ++i) {
    if (spec_.resources[i].role != Role::output) continue;
    if (const std::uint64_t count = untouched(configuration, i); count > 0)
      row.notes.push_back(fmt::format("{} of the numbers in {} were never written", count,
                                      spec_.resources[i].name));
  }
  std::vector<std::string> doubts = answer_.doubts;
  if (const auto store = store_past_the_end(device_, spec_, data_, configuration))
    doubts.push_back(*store);
  for (const std::string& doubt : doubts) {
    row.notes.push_back(std::string(measure::doubt_prefix) + doubt);
    row.status = measure::Status::unverified;
  }
}

}  // namespace gpuassay::tune
