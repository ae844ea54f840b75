#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/exit_code.hpp"
#include "cli/file_names.hpp"
#include "cli/output.hpp"
#include "cli/terminal_front.hpp"
#include "report/junit.hpp"

namespace gpuassay::cli {

int check_command(const CheckArguments& arguments, const Hooks& hooks) {
  if (arguments.list) {
    report::Grid grid;
    for (const auto& [id, group] : workflow::list_checks(arguments.request))
      grid.push_back({id, group});
    print(report::aligned(grid));
    return exit_done;
  }
  const measure::Strictness strictness{arguments.strict,
                                       workflow::checks_matching(arguments.allowed)};
  // The names of the files may hold the adapter, which is known once the job starts.
  Output output(FileTargets{});
  const auto name_files = [&](const measure::Result& result) {
    const std::string one =
        result.checked.empty() ? "none" : std::to_string(result.checked.front().info.index);
    output = Output(expanded(arguments.files, arguments.request.all_adapters ? "all" : one));
  };
  const workflow::JobResult job =
      workflow::check(arguments.request, terminal_front(hooks, {.on_start = name_files}));

  const int saved = output.deliver_result(
      job.result, {{"--junit", [&] { return report::check_junit(job.result, strictness); }}});
  if (!job.result.complete) complain(job.result.failure);
  std::size_t failed = 0;
  std::set<std::string> deviating;
  for (const measure::Check& check : job.result.checks) {
    if (!strictness.fails(check)) continue;
    ++failed;
    if (check.status == measure::Verdict::deviation) deviating.insert(check.id);
  }
  if (failed > 0) complain(fmt::format("{} of the checks did not pass", failed));
  if (!deviating.empty())
    complain(fmt::format("to accept the deviations, add --allow {}", fmt::join(deviating, ",")));
  if (failed > 0) return exit_wrong_answer;
  return job.failure ? exit_code(job.failure->code()) : saved;
}

}  // namespace gpuassay::cli
