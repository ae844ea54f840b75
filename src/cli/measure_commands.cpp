// The commands that measure: run, sweep, and a user's own benchmark program.
#include "cli/measure_commands.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "cli/exit_code.hpp"
#include "cli/file_names.hpp"
#include "cli/output.hpp"
#include "cli/terminal_front.hpp"
#include "native/launcher.hpp"
#include "native/signals.hpp"

namespace gpuassay::cli {
namespace {

using measure::Row;
using measure::Status;

/// Says how many points a sweep or a kernel has, so that a mistyped axis shows at once.
void announce(const measure::Result& result) {
  if (result.kind == "run") return;
  std::vector<std::string> sides;
  for (const measure::Axis& axis : result.axes)
    sides.push_back(fmt::format("{} {}", axis.values.size(), axis.name));
  const auto points = std::ranges::count(result.rows, false, &Row::auxiliary);
  if (points == 0) return complain(fmt::format("searching {}", fmt::join(sides, " × ")));
  const auto left = std::ranges::count_if(
      result.rows, [](const Row& row) { return !row.auxiliary && row.status == Status::not_run; });
  complain(fmt::format("{} {}{}{}{}", points, result.kind == "sweep" ? "point" : "configuration",
                       points == 1 ? "" : "s",
                       sides.empty() ? "" : fmt::format(" from {}", fmt::join(sides, " × ")),
                       left == points ? "" : fmt::format(", {} of them left", left)));
}

/// Says on standard error why the job did not pass, and returns the exit code.
int verdict(const workflow::JobResult& job) {
  const measure::Result& result = job.result;
  const bool users_kernel = result.kind == "kernel";
  const auto first = [&](Status status) {
    return std::ranges::find(result.rows, status, &Row::status);
  };
  const auto count = [&](Status status) {
    return std::ranges::count(result.rows, status, &Row::status);
  };
  if (!result.failure.empty()) complain(result.failure);
  if (const auto row = first(Status::wrong); row != result.rows.end()) {
    complain(users_kernel
                 ? fmt::format("a wrong answer in {} of the configurations, first in {}: {}",
                               count(Status::wrong), label(*row), row->reason)
                 : fmt::format("the device computed a wrong answer in {} of the benchmarks",
                               count(Status::wrong)));
    return exit_wrong_answer;
  }
  if (job.failure) return exit_code(job.failure->code());
  if (const auto row = first(Status::error); row != result.rows.end()) {
    complain(users_kernel ? row->reason
                          : fmt::format("{} of the benchmarks could not run on this device",
                                        count(Status::error)));
    const bool mistake = row->error == ErrorCode::shader_compile ||
                         row->error == ErrorCode::invalid_argument || row->error == ErrorCode::io;
    return users_kernel && !row->auxiliary && mistake ? exit_bad_input : exit_device_failed;
  }
  if (std::ranges::all_of(result.rows, [](const Row& row) {
        return row.auxiliary || row.status == Status::skipped;
      })) {
    if (result.rows.empty() || result.rows.front().auxiliary) return exit_device_failed;
    const Row& row = result.rows.front();
    complain("nothing was measured: " + row.reason);
    const bool users_size = result.kind != "run" || row.id == "spmv-file";
    return users_size && row.error == ErrorCode::too_large ? exit_bad_input : exit_device_failed;
  }
  return exit_done;
}

/// Reads the --resume file, which also becomes the --json file if none was given. Returns nothing
/// if the file does not exist yet, so that one command line can both start and continue a sweep.
std::optional<measure::ResultFile> file_to_resume(const SweepArguments& arguments,
                                                  MeasureArguments& card) {
  if (!arguments.resume) return std::nullopt;
  FileTarget& json = card.files["--json"];
  const std::string path =
      arguments.resume->empty()
          ? json.value_or("-")
          : native::expand_path(*arguments.resume, card.options.adapter.index_or_name);
  if (path == "-")
    throw Error(ErrorCode::invalid_argument, "--resume: name the result file, here or with --json");
  std::error_code unknown;
  if (path == json && !arguments.id.empty() && !std::filesystem::exists(path, unknown))
    return std::nullopt;
  if (!json) json = path;
  const native::NothingToSave interruptible;
  return measure::ResultFile{path, measure::read_result({}, path)};
}

}  // namespace

workflow::Front measuring_front(const Hooks& hooks, workflow::Events events) {
  events.on_start = announce;
  return terminal_front(hooks, std::move(events));
}

int report_measurement(const workflow::JobResult& done, const Output& output, const Forms& more) {
  if (output.replaces_text() && done.result.adapter && done.result.adapter->is_software())
    complain("measured on a software adapter, not a GPU");
  const int saved = output.deliver_result(done.result, more);
  const int measured = verdict(done);
  return measured != exit_done ? measured : saved;
}

int run_command(const RunArguments& arguments, const Hooks& hooks) {
  const auto cards = for_each_card(arguments.measure, arguments.all_adapters);
  const OutputRules rules{{arguments.matrix.value_or("")}};
  std::vector<Output> outputs;
  outputs.reserve(cards.size());
  for (const MeasureArguments& card : cards) outputs.emplace_back(card.files, rules);
  const auto matrix = [&] {
    const native::NothingToSave interruptible;
    return arguments.matrix ? workflow::read_matrix({}, *arguments.matrix) : nullptr;
  }();
  std::set<int> codes;
  for (std::size_t i = 0; i < cards.size(); ++i) {
    if (i > 0 && native::caught_signal() != 0) break;
    if (i > 0) print("\n");
    codes.insert(report_measurement(
        workflow::run({arguments.globs, matrix, cards[i].options}, measuring_front(hooks)),
        outputs[i]));
  }
  return codes.contains(exit_wrong_answer) ? exit_wrong_answer : *codes.rbegin();
}

int sweep_command(const SweepArguments& arguments, const Hooks& hooks) {
  MeasureArguments card = for_each_card(arguments.measure).front();
  const auto resume = file_to_resume(arguments, card);
  const Output output(card.files);
  const auto checkpoint = [&](const measure::Result& so_far) { output.checkpoint(so_far); };
  return report_measurement(workflow::sweep({arguments.id, arguments.axes, resume, card.options},
                                            measuring_front(hooks, {.on_checkpoint = checkpoint})),
                            output);
}

int program_command(const ProgramArguments& arguments, const std::vector<Benchmark>& benchmarks) {
  const MeasureArguments card = for_each_card(arguments.measure).front();
  const workflow::ProgramKernelsRequest request{benchmarks, arguments.globs, arguments.axes,
                                                card.options};
  const Output output(card.files);
  return report_measurement(workflow::kernel(request, measuring_front({})), output);
}

}  // namespace gpuassay::cli
