// The commands that read result files: report, compare and fleet.
#include "analysis/findings.hpp"
#include "cli/exit_code.hpp"
#include "cli/output.hpp"
#include "report/comparison_table.hpp"
#include "report/fleet_table.hpp"
#include "report/junit.hpp"
#include "workflow/stored_results.hpp"

namespace gpuassay::cli {
namespace {

/// The exit code of a command that answers yes or no. A failure to save a file takes priority.
int answer(bool yes, int saved) { return saved != exit_done || yes ? saved : exit_no; }

}  // namespace

int report_command(const ReportArguments& arguments) {
  const Output output = output_protecting_inputs(arguments.results, arguments.files);
  std::vector<measure::ResultFile> files = workflow::read_results({}, arguments.results);
  const bool exported = std::ranges::any_of(
      arguments.files, [](const auto& file) { return file.second.has_value(); });
  std::string text;
  for (auto& [path, result] : files) {
    analysis::interpret(result);
    if (!exported) text += (text.empty() ? "" : "\n") + terminal_report(result);
  }
  return output.try_deliver(text, forms_of(files));
}

int compare_command(const CompareArguments& arguments) {
  const std::vector paths{arguments.before, arguments.after};
  const Output output = output_protecting_inputs(paths, arguments.files);
  const measure::ResultFile before{paths[0], measure::read_result({}, paths[0])};
  const measure::Result after = measure::read_result({}, paths[1]);
  const analysis::Comparison comparison =
      workflow::compare(before, after, arguments.threshold, arguments.globs);
  std::ranges::for_each(comparison.warnings, warn);
  return answer(
      comparison.regressions() == 0,
      output.try_deliver(
          report::comparison_table(comparison, style_for(stdout)),
          {{"--json", [&] { return to_text(comparison); }},
           {"--junit", [&] { return report::comparison_junit(comparison, after.host); }}}));
}

int fleet_command(const FleetArguments& arguments) {
  std::vector<std::string> inputs = arguments.results;
  inputs.insert(inputs.end(), arguments.baselines.begin(), arguments.baselines.end());
  const Output output = output_protecting_inputs(inputs, {{"--json", arguments.json}});
  const analysis::Fleet fleet = analysis::judge_fleet(
      workflow::read_results({}, arguments.results),
      {arguments.threshold, arguments.expect, workflow::read_results({}, arguments.baselines)});
  std::ranges::for_each(fleet.warnings, warn);
  return answer(fleet.passes(),
                output.deliver(report::fleet_table(fleet, style_for(stdout)), fleet));
}

}  // namespace gpuassay::cli
