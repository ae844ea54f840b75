// The commands that read result files: report, compare and fleet.
#include "cli/exit_code.hpp"
#include "cli/output.hpp"
#include "cli/selection.hpp"
#include "graph/parallel.hpp"
#include "report/comparison.hpp"
#include "report/findings.hpp"
#include "report/fleet.hpp"

namespace gpuassay::cli {
namespace {

/// On all cores, since a fleet has thousands.
std::vector<report::ResultFile> read_results(const std::vector<std::string>& paths) {
  std::vector<report::ResultFile> files(paths.size());
  graph::in_parallel(paths.size(),
                     [&](std::size_t i) { files[i] = {paths[i], read_result(paths[i])}; });
  return files;
}

/// The Output for `files`, none of which may replace one of `inputs`.
Output sparing(const std::vector<std::string>& inputs, const FileTargets& files) {
  for (const auto& [flag, path] : files) {
    if (path) require_different(flag, *path, inputs);
  }
  return Output(files);
}

int answer(bool yes, int saved) { return saved != exit_done || yes ? saved : exit_no; }

}  // namespace

int report_results(const ReportRequest& request) {
  const Output output = sparing(request.results, request.files);
  std::vector<report::ResultFile> files = read_results(request.results);
  const bool exported =
      std::ranges::any_of(request.files, [](const auto& file) { return file.second.has_value(); });
  std::string text;
  for (auto& [path, result] : files) {
    measure::relate_to_ceilings(result.rows);
    report::interpret(result);
    if (!exported) text += (text.empty() ? "" : "\n") + terminal_report(result);
  }
  return output.try_deliver(text, forms_of(files));
}

int compare(const CompareRequest& request) {
  const Output output = sparing({request.before, request.after}, {{"--json", request.json}});
  measure::Result before = read_result(request.before);
  measure::Result after = read_result(request.after);
  if (!request.globs.empty()) {
    before.rows = select(std::move(before.rows), request.globs, "row of " + request.before,
                         "`gpuassay report` shows them all");
    std::erase_if(after.rows,
                  [&](const measure::Row& row) { return !matches_any(request.globs, row); });
  }
  const report::Comparison comparison = report::compare(before, after, request.threshold);
  for (const std::string& warning : comparison.warnings)
    complain("warning: " + report::printable(warning));
  return answer(
      comparison.regressions() == 0,
      output.deliver(report::comparison_table(comparison, style_for(stdout)), comparison));
}

int fleet(const FleetRequest& request) {
  const Output output = sparing(request.results, {{"--json", request.json}});
  const report::Fleet judged =
      report::judge_fleet(read_results(request.results),
                          {request.threshold, request.expect, read_results(request.baselines)});
  for (const std::string& warning : judged.warnings)
    complain("warning: " + report::printable(warning));
  return answer(judged.passes(),
                output.deliver(report::fleet_table(judged, style_for(stdout)), judged));
}

}  // namespace gpuassay::cli
