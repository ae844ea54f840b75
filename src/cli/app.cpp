// From the command line to a command, and from there to an exit code.
#include "cli/app.hpp"

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/completion.hpp"
#include "cli/exit_code.hpp"
#include "cli/flags.hpp"
#include "cli/output.hpp"
#include "native/signals.hpp"

namespace gpuassay::cli {
namespace {

constexpr const char* globs_help = "Benchmark ids or groups, such as 'f32-*' or memory [all]";

void define(CLI::App& command, RunArguments& arguments) {
  command.description("Run benchmarks, verify their answers and report their speed (the default)");
  command.add_option("GLOB", arguments.globs, globs_help)->type_name("");
  command
      .add_option("--matrix", arguments.matrix,
                  "Time a sparse matrix-vector product on the matrix in FILE (benchmark spmv-file)")
      ->type_name("FILE");
  add_measuring_flags(command, arguments.measure);
  command
      .add_flag(
          "--all-adapters", arguments.all_adapters,
          "Measure every GPU in turn; put {adapter} in output file names to get a file for each")
      ->excludes("--adapter")
      ->group("Adapter");
}

void define(CLI::App& command, SweepArguments& arguments) {
  command.description("Measure one benchmark at every combination of its parameters (axes)");
  command.add_option("ID", arguments.id, "A benchmark id from `list`; `explain ID` shows its axes")
      ->type_name("");
  add_axis_flag(command, arguments.axes);
  command
      .add_option_function<std::string>(
          "--resume", [&arguments](const std::string& path) { arguments.resume = path; },
          "Continue the interrupted sweep saved in FILE [the --json file]")
      ->expected(0, 1)
      ->type_name("[FILE]");
  add_measuring_flags(command, arguments.measure);
}

void define(CLI::App& command, KernelArguments& arguments) {
  command.description("Verify, time and tune a WGSL kernel of your own");
  command
      .add_option("SPEC", arguments.spec,
                  "A TOML file that describes the kernel, its buffers and the values to try")
      ->type_name("");
  command
      .add_option(
          "--init", arguments.init,
          "Write a SPEC to start from for this WGSL file, and measure nothing [the shader's "
          "name with .toml]")
      ->type_name("SHADER");
  add_axis_flag(command, arguments.axes);
  add_search_flags(command, arguments);
  add_file_flag(command, "--wgsl", "the winner as ready WGSL", arguments.measure.files["--wgsl"]);
  add_file_flag(command, "--junit", "JUnit XML", arguments.measure.files["--junit"]);
  add_measuring_flags(command, arguments.measure);
}

void define(CLI::App& command, CheckArguments& arguments) {
  command.description("Find out whether a device computes correctly, and how precisely");
  command
      .add_option("GLOB", arguments.request.globs,
                  "Check ids or groups, such as 'f32-*' or execution [all]")
      ->type_name("");
  command.add_flag("--list", arguments.list, "List the checks without running them");
  command.add_flag("--strict", arguments.strict,
                   "Also fail on deviations: breaches of the WebGPU specification that gpuassay's "
                   "own kernels avoid");
  command
      .add_option("--allow", arguments.allowed,
                  "With --strict, let the deviations of these checks pass: ids or groups, with "
                  "commas between them")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("GLOBS");
  add_json_flag(command, arguments.files["--json"]);
  add_file_flag(command, "--junit", "JUnit XML", arguments.files["--junit"]);
  add_export_flags(command, arguments.files);
  add_timeout_flag(command, arguments.request.timeout);
  add_adapter_flags(command, arguments.request.adapter);
  command
      .add_flag(
          "--all-adapters", arguments.request.all_adapters,
          "Check every adapter and show them side by side; with --soak, load every GPU at once")
      ->excludes("--adapter");
  add_soak_flags(command, arguments.request);
}

void define(CLI::App& command, ReportArguments& arguments) {
  command.description("Show saved results, or convert them to HTML, CSV or Markdown");
  command
      .add_option("RESULT", arguments.results,
                  "Result files saved with --json; --html plots them together")
      ->required()
      ->type_name("");
  add_export_flags(command, arguments.files);
}

void define(CLI::App& command, CompareArguments& arguments) {
  command.description("Find what got slower or went wrong between two results");
  command.add_option("OLD", arguments.before, "The earlier result file, saved with --json")
      ->required()
      ->type_name("");
  command.add_option("NEW", arguments.after, "The later result file")->required()->type_name("");
  command.add_option("GLOB", arguments.options.globs, globs_help)->type_name("");
  command.add_flag("--common", arguments.options.common_only,
                   "Judge only the rows that both files have");
  add_threshold_flag(command, arguments.options.threshold);
  add_json_flag(command, arguments.files["--json"]);
  add_file_flag(command, "--junit", "JUnit XML", arguments.files["--junit"]);
}

void define(CLI::App& command, FleetArguments& arguments) {
  command.description(
      "Compare results from many devices, to find any that are slow or compute wrongly");
  command
      .add_option("RESULT", arguments.results,
                  "Result files saved by `run --json` or `check --json`")
      ->required()
      ->type_name("");
  command
      .add_option("--expect", arguments.expect, "Fail unless the results cover exactly N devices")
      ->check(CLI::Range(1, 1 << 30).description(""))
      ->type_name("N");
  command
      .add_option("--baseline", arguments.baselines,
                  "Also compare against this result from a known good GPU; repeat for each model")
      ->allow_extra_args(false)
      ->type_name("FILE");
  add_threshold_flag(command, arguments.threshold);
  add_json_flag(command, arguments.json);
}

void define(CLI::App& command, GraphArguments& arguments) {
  command.description(
      "Run graph algorithms on a file, and write a table, a picture or a Gephi file");
  add_graph_flags(command, arguments);
}

void define(CLI::App& command, CalibrateArguments& arguments) {
  command.description(
      "Find the graph size at which `graph layout` should switch from exact to grid repulsion");
  add_calibrate_flags(command, arguments);
}

void define(CLI::App& command, DevicesArguments& arguments) {
  command.description(
      "List the adapters (GPUs and software devices), with their features and limits");
  add_json_flag(command, arguments.json);
}

void define(CLI::App& command, ListArguments& arguments) {
  command.description("List the benchmarks");
  command.add_option("GLOB", arguments.globs, globs_help)->type_name("");
  add_json_flag(command, arguments.json);
}

void define(CLI::App& command, ExplainArguments& arguments) {
  command.description("Say how one benchmark's work is counted and checked, and list its axes");
  command.add_option("ID", arguments.id, "A benchmark id from `list`")->required()->type_name("");
  command.add_flag("--wgsl", arguments.wgsl, "Print the benchmark's WGSL shader");
  add_json_flag(command, arguments.json);
}

class Commands {
 public:
  explicit Commands(const Hooks& hooks) : hooks_(hooks) {
    app_.set_version_flag("--version", "gpuassay " GPUASSAY_VERSION);
    app_.require_subcommand(0, 1);
    add("run", run_command);
    add("sweep", sweep_command);
    add("kernel", kernel_command);
    add("check", check_command);
    add("report", report_command);
    add("compare", compare_command);
    add("fleet", fleet_command);
    add("graph", graph_command);
    add("calibrate", calibrate_command);
    add("devices", devices_command);
    add("list", list_command);
    add("explain", explain_command);
    add_completion();
  }

  int dispatch(std::vector<std::string> arguments) {
    // With no command named, the arguments are those of `run`.
    const std::string first = arguments.empty() ? "-" : arguments.front();
    if (first.starts_with('-') && first != "-h" && first != "--help" && first != "--version")
      arguments.insert(arguments.begin(), "run");
    return parse(app_, std::move(arguments)) ? chosen_() : exit_done;
  }

 private:
  template <class Arguments, class... MaybeHooks>
  void add(const std::string& name, int (*act)(const Arguments&, const MaybeHooks&...)) {
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command = *app_.add_subcommand(name);
    define(command, *arguments);
    command.final_callback([=, this] {
      chosen_ = std::bind_front(act, *arguments, static_cast<const MaybeHooks&>(hooks_)...);
    });
  }

  void add_completion() {
    const auto choose = [this](const std::string& shell) {
      chosen_ = [=, this] {
        print(completion_script(app_, shell));
        return exit_done;
      };
    };
    app_.add_subcommand("completion", "Print a tab-completion script for a shell")
        ->add_option_function<std::string>("SHELL", choose, "bash, zsh or fish")
        ->required()
        ->check(CLI::IsMember({"bash", "zsh", "fish"}).description(""))
        ->type_name("");
  }

  const Hooks& hooks_;
  CLI::App app_{
      "Measures what a GPU can do through WebGPU, and checks the answer behind every number.",
      "gpuassay"};
  std::function<int()> chosen_ = []() -> int {
    throw Error(ErrorCode::invalid_argument, "name a command (see --help)");
  };
};

}  // namespace

int as_program(const std::function<int()>& body) {
  native::catch_signals();
  int code = exit_done;
  try {
    code = body();
  } catch (const Error& error) {
    complain(error.what());
    code = exit_code(error.code());
  } catch (const std::bad_alloc&) {
    complain("the host is out of memory");
    code = exit_device_failed;
  }
  const int signal = native::caught_signal();
  return code <= exit_no && signal != 0 ? 128 + signal : code;
}

int run_app(std::vector<std::string> arguments, const Hooks& hooks) {
  return as_program([&] { return Commands(hooks).dispatch(std::move(arguments)); });
}

}  // namespace gpuassay::cli
