#include "report/graph_summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/table.hpp"

namespace gpuassay::report {

std::string graph_summary(const Json& summary, const std::string& outcome) {
  const AdapterInfo adapter = summary["adapter"];
  std::vector<std::string> stages;
  for (const auto& [stage, seconds] : summary["seconds"].items())
    stages.push_back(fmt::format("{} {:.2f} s", stage, seconds.get<double>()));
  const std::string nodes =
      summary["nodes"].dump() +
      (summary.contains("nodes_in_file") ? " of " + summary["nodes_in_file"].dump() : "");
  const bool has_lines = outcome.starts_with('\n');
  return fmt::format("{} nodes, {} edges{}, on {}{}{}\n{}", nodes, summary["edges"].dump(),
                     outcome.empty() || has_lines ? "" : ", " + outcome, printable(adapter.name),
                     adapter.is_software() ? " (software, not a GPU)" : "",
                     has_lines ? outcome : "", fmt::join(stages, ", "));
}

std::string calibration_table(const Json& calibration, const Style& style) {
  Grid grid{{"nodes", "exact", "grid"}};
  const auto time = [](double milliseconds) { return si(milliseconds / 1000, "s"); };
  for (const Json& size : calibration["sizes"])
    grid.push_back({size["nodes"].dump(), time(size["exact_ms"]), time(size["grid_ms"])});
  return fmt::format(
      "{}\nOne iteration of the layout, verified\n{}\nExact repulsion: {}. Calibrated in {:.1f} "
      "s.\nSuggested: --exact-max-nodes {}\n",
      heading({.adapter = calibration["adapter"].get<AdapterInfo>()}, style), aligned(grid),
      si(calibration["exact_pairs_per_s"], "pair/s"), calibration["duration_s"].get<double>(),
      calibration["exact_max_nodes"].dump());
}

}  // namespace gpuassay::report
