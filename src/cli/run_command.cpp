#include <set>

#include "cli/exit_code.hpp"
#include "cli/launch.hpp"
#include "cli/measurement.hpp"
#include "cli/output.hpp"
#include "cli/selection.hpp"

namespace gpuassay::cli {

int run(const RunRequest& request, const Hooks& hooks) {
  const Measurement measurement{"run",
                                {.points = select_benchmarks(request.globs, request.matrix)}};
  const std::vector<RunRequest> cards = for_each_card(request);
  for (const RunRequest& card : cards) [[maybe_unused]]
    const Output refused_now_if_unwritable(card.files);
  std::set<int> codes;
  for (const RunRequest& card : cards) {
    if (!codes.empty() && os::caught_signal() != 0) break;
    if (!codes.empty()) print("\n");
    codes.insert(measure_and_report(measurement, card, hooks));
  }
  return codes.contains(exit_wrong_answer) ? exit_wrong_answer : *codes.rbegin();
}

}  // namespace gpuassay::cli
