#include "report/html.hpp"

#include "analysis/comparison.hpp"
#include "report/exports.hpp"
#include "report/fleet_overview.hpp"
#include "report/text.hpp"

namespace gpuassay::report {
namespace {

// NOLINTNEXTLINE(modernize-avoid-c-arrays): its length is that of the generated list.
constexpr unsigned char page[] = {
#include "page.inc"
};

/// Compares the last of `files` with the first that is of its kind and has a row in common with it.
/// Returns null if there is no such file.
Json change_in_last(std::span<const ResultFile> files, std::span<const std::string> labels) {
  const measure::Result& after = files.back().result;
  for (std::size_t i = 0; i + 1 < files.size(); ++i) {
    const measure::Result& before = files[i].result;
    if (before.kind != after.kind || before.checked.size() > 1 || after.checked.size() > 1)
      continue;
    // Every check has the self-check, and many kernels have the same ceilings.
    const auto is_its_own = [&](const analysis::Difference& row) {
      return row.id != "self-check" &&
             (after.kind != "kernel" || after.rows.empty() || row.id == after.rows.front().id);
    };
    if (std::ranges::none_of(analysis::compare(before, after, {.common_only = true}).rows,
                             is_its_own))
      continue;
    Json change = analysis::compare(before, after);
    change["against"] = labels[i];
    return change;
  }
  return {};
}

}  // namespace

Json report_data(std::span<const ResultFile> files, const Json& notes) {
  Json data{{"notes", notes}, {"files", Json::array()}};
  if (files.size() > max_overlaid_files) {
    data["fleet"] = fleet_overview(files);
    return data;
  }
  const std::vector<std::string> labels = labels_of(files);
  for (std::size_t i = 0; i < files.size(); ++i) {
    Json& file = data["files"].emplace_back(files[i].result);
    file["label"] = labels[i];
    if (Json change = change_in_last(files.first(i + 1), labels); !change.is_null())
      file["change"] = std::move(change);
  }
  return data;
}

std::string html(std::span<const ResultFile> files, const Json& notes) {
  // Only a "<" can end the script element that holds the results.
  const std::string data =
      replaced(report_data(files, notes).dump(-1, ' ', false, Json::error_handler_t::replace), "<",
               "\\u003c");
  return replaced(std::string(std::begin(page), std::end(page)), "RESULTS_GO_HERE", data);
}

}  // namespace gpuassay::report
