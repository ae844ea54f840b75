// The commands that read result files: report, compare and fleet.
#include "analysis/findings.hpp"
#include "cli/exit_code.hpp"
#include "cli/output.hpp"
#include "native/signals.hpp"
#include "report/comparison_table.hpp"
#include "report/fleet_table.hpp"
#include "report/junit.hpp"
#include "workflow/stored_results.hpp"

namespace gpuassay::cli {
namespace {

/// The exit code of a command that answers yes or no. A failure to save a file takes priority.
int answer(bool yes, int saved) { return saved != exit_done || yes ? saved : exit_no; }

std::vector<measure::ResultFile> read_all(const std::vector<std::string>& paths) {
  const native::NothingToSave interruptible;
  return workflow::read_results({}, paths);
}

}  // namespace

int report_command(const ReportArguments& arguments) {
  const Output output(arguments.files, {arguments.results});
  std::vector<measure::ResultFile> files = read_all(arguments.results);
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
  const Output output(arguments.files, {.inputs = paths, .json_is_a_report = true});
  const std::vector<measure::ResultFile> files = read_all(paths);
  const measure::Result& after = files[1].result;
  const analysis::Comparison comparison = workflow::compare(files[0], after, arguments.options);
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
  const Output output({{"--json", arguments.json}}, {.inputs = inputs, .json_is_a_report = true});
  const analysis::Fleet fleet =
      analysis::judge_fleet(read_all(arguments.results),
                            {arguments.threshold, arguments.expect, read_all(arguments.baselines)});
  std::ranges::for_each(fleet.warnings, warn);
  return answer(fleet.passes(),
                output.deliver(report::fleet_table(fleet, style_for(stdout)), fleet));
}

}  // namespace gpuassay::cli
