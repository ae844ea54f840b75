#include "tune/run/answer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tune/data/data_file.hpp"
#include "tune/plan/data.hpp"
#include "tune/run/inquiries.hpp"

namespace gpuassay::tune {
namespace {

/// An element that the reference leaves poisoned would match a kernel that also fails to write it.
/// `run_again` uses another filling, which shows whether the element was written.
void require_all_written(const Resource& output, const Layout& layout, std::string_view answer,
                         const std::function<std::string()>& run_again) {
  std::string again;
  for (const Field& field : layout.fields) {
    for (std::uint64_t i = 0; i < field.count; ++i) {
      const std::size_t at = field.place(i).offset;
      if (!is_poison(*field.scalar, answer, at)) continue;
      if (again.empty()) again = run_again();
      if (again[at] != static_cast<char>(~answer[at])) continue;
      throw Error(
          ErrorCode::invalid_argument,
          fmt::format(
              R"({}: the reference never writes {}{}; an output that is written in part needs role = "inout")",
              output.origin, output.name, layout.label(at)));
    }
  }
}

/// Notes the fields in which the answer holds NaN or infinity, which any such value matches.
void weigh_finite_numbers(const Resource& result, const Layout& layout, std::string_view expected,
                          Answer& answer) {
  for (const Field& field : layout.fields) {
    std::uint64_t unwritten = 0;
    std::uint64_t infinite = 0;
    for (std::uint64_t i = 0; i < field.count && (result.any_order || !field.scalar->is_integer());
         ++i) {
      const std::size_t at = field.place(i).offset;
      if (result.any_order && is_poison(*field.scalar, expected, at)) {
        ++unwritten;
      } else if (!std::isfinite(field.scalar->load(&expected[at]))) {
        ++infinite;
      }
    }
    const std::string name = result.name + (field.name.empty() ? "" : "." + field.name);
    if (unwritten == field.count) {
      answer.doubts.push_back("the reference never writes " + name);
    } else if (unwritten + infinite == field.count) {
      answer.doubts.push_back(
          fmt::format("the right answer for {} is all NaN or infinite, so nothing is compared; "
                      "check the inputs' ranges",
                      name));
    } else if (infinite > 0) {
      answer.cautions.push_back(
          fmt::format("{} of the {} numbers in {} are NaN or infinite in the right answer",
                      infinite, field.count, name));
    }
  }
}

}  // namespace

Answer::Answer(const gpu::Device& device, const Spec& spec, DeviceData& data,
               const Configuration& first) {
  std::vector<std::size_t> from_reference;
  for (std::size_t i = 0; i < spec.resources.size(); ++i) {
    const Data& result = first.data[i];
    if (!result.expected.empty())
      expected[i] = read_data_file(spec.files, result.expected, result.layout);
    if (spec.resources[i].is_result() && result.expected.empty() && first.reference)
      from_reference.push_back(i);
  }
  if (!from_reference.empty()) {
    const Configuration& reference = *first.reference;
    if (spec.patience_with_loops)
      require_ending_loops(device, data, reference, *spec.patience_with_loops);
    // The plain shader goes first, so that a mistake in it is reported at its own column.
    gpu::Commands commands = data.passes(reference);
    if (lacks_zeroed_memory(reference)) commands = passes_with_zeroed_memory(data, reference);
    data.run_clean(reference, commands);
    for (const std::size_t i : from_reference) expected[i] = data.download(reference, i);
    if (const auto cut = cut_loops(device, data, reference))
      doubts.push_back(fmt::format(
          "in the reference, {}; a reference on this device cannot reveal a wrong kernel", *cut));
    const auto is_same = [](const PassSpec& a, const PassSpec& b) {
      return std::tie(a.file, a.entry, a.define) == std::tie(b.file, b.entry, b.define);
    };
    if (std::ranges::equal(spec.passes, spec.reference, is_same))
      cautions.emplace_back(
          "the reference is the kernel's own entry point, so a mistake that all configurations "
          "share is not caught");
    for (const std::size_t i : from_reference) {
      if (spec.resources[i].role != Role::output || spec.resources[i].any_order) continue;
      require_all_written(spec.resources[i], standard_of(spec, first, i).layout, expected[i], [&] {
        data.run_clean(reference, commands, ~poison);
        return data.download(reference, i);
      });
    }
  }

  bool idling_passes = !expected.empty();
  for (const auto& [i, right] : expected) {
    const Standard standard = standard_of(spec, first, i);
    weigh_finite_numbers(spec.resources[i], standard.layout, right, *this);
    // Zeros are the right answer to some problems, and a kernel must still write them.
    const bool in_place = spec.resources[i].role == Role::inout;
    const std::string idle =
        in_place ? data.initial_contents(first, i) : std::string(right.size(), '\0');
    idling_passes =
        idling_passes && standard.accepts(idle, right) &&
        (in_place ||
         !Standard{standard.layout, std::vector<Tolerance>(standard.tolerances.size())}.accepts(
             idle, right));
  }
  if (idling_passes)
    doubts.emplace_back(
        "within the tolerance, the right answer is zero or the data as it started, so a kernel "
        "that computes nothing would match");
}

}  // namespace gpuassay::tune
