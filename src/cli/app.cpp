// Arguments to requests, and requests to an exit code.
#include "cli/app.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/exit_code.hpp"
#include "cli/flags.hpp"
#include "cli/output.hpp"
#include "os/os.hpp"

namespace gpuassay::cli {
namespace {

/// With no command named, the arguments are those of `run`.
void default_to_run(std::vector<std::string>& arguments) {
  const std::string first = arguments.empty() ? "-" : arguments.front();
  if (first.starts_with('-') && first != "-h" && first != "--help" && first != "--version") {
    arguments.insert(arguments.begin(), "run");
  }
}

int dispatch(std::vector<std::string> arguments, const Hooks& hooks) {
  CLI::App app(
      "Measures what a GPU can do through WebGPU, and checks the answer behind every number.",
      "gpuassay");
  app.set_version_flag("--version", "gpuassay " GPUASSAY_VERSION);
  app.require_subcommand(0, 1);
  const std::string globs_help = "Ids or groups, such as 'f32-*' or memory [all]";

  RunRequest to_run;
  CLI::App& run_command =
      *app.add_subcommand("run", "Self-check, measure, verify and report (the default)");
  run_command.add_option("GLOB", to_run.globs, globs_help)->type_name("");
  run_command.add_flag("--quick", to_run.quick,
                       "Every row and check, with 2 ms samples, one kernel shape and two rounds");
  add_json_flag(run_command, to_run.json);
  add_adapter_flags(run_command, to_run.adapter);
  add_sampling_flags(run_command, to_run);

  CheckRequest to_check;
  CLI::App& check_command = *app.add_subcommand(
      "check", "Find out whether a device computes correctly, and how precisely");
  check_command
      .add_option("GLOB", to_check.globs, "Ids or groups, such as 'f32-*' or execution [all]")
      ->type_name("");
  check_command.add_flag("--list", to_check.list, "List the checks");
  check_command.add_flag("--strict", to_check.strict, "Count a deviation as a failure");
  add_json_flag(check_command, to_check.json);
  add_file_flag(check_command, "--junit", "JUnit XML", to_check.junit);
  add_timeout_flag(check_command, to_check.timeout);
  add_adapter_flags(check_command, to_check.adapter);
  check_command
      .add_flag("--all-adapters", to_check.all_adapters,
                "Every adapter side by side; in a soak, every card at once")
      ->excludes("--adapter");
  add_soak_flags(check_command, to_check);

  DevicesRequest to_show;
  CLI::App& devices_command =
      *app.add_subcommand("devices", "List the adapters, with their features and limits");
  add_json_flag(devices_command, to_show.json);

  ListRequest to_list;
  CLI::App& list_command = *app.add_subcommand("list", "List the benchmarks");
  list_command.add_option("GLOB", to_list.globs, globs_help)->type_name("");
  add_json_flag(list_command, to_list.json);

  ExplainRequest to_explain;
  CLI::App& explain_command =
      *app.add_subcommand("explain", "Say how one benchmark's work is counted and checked");
  explain_command.add_option("ID", to_explain.id, "An id from `list`")->required()->type_name("");
  explain_command.add_flag("--wgsl", to_explain.wgsl, "Print its shader");
  add_json_flag(explain_command, to_explain.json);

  default_to_run(arguments);
  std::ranges::reverse(arguments);
  try {
    app.parse(arguments);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw Error(ErrorCode::invalid_argument, std::string(error.what()) + " (see --help)");
  }
  if (devices_command) return devices(to_show);
  if (check_command) return check(to_check, hooks);
  if (list_command) return list(to_list);
  if (explain_command) return explain(to_explain);
  return run(to_run, hooks);
}

}  // namespace

int run_app(std::vector<std::string> arguments, const Hooks& hooks) {
  os::catch_signals();
  int code = exit_done;
  try {
    code = dispatch(std::move(arguments), hooks);
  } catch (const Error& error) {
    complain(error.what());
    code = exit_code(error.code());
  }
  const int signal = os::caught_signal();
  return code == exit_done && signal != 0 ? 128 + signal : code;
}

}  // namespace gpuassay::cli
