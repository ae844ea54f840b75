#include <fmt/format.h>

#include "cli/exit_code.hpp"
#include "cli/graph_request.hpp"
#include "cli/isolate.hpp"
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"
#include "report/table.hpp"

namespace gpuassay::cli {
namespace {

void calibrate_in_child(const CalibrateRequest& request, const Hooks& hooks, const Send& send) {
  const Context context({request.adapter, hooks.rewrite_shader});
  const LayoutCalibration found = calibrate_layout(
      context,
      {request.sizes, request.dimensions, [&](std::size_t nodes) { send({{"timing", nodes}}); }});
  Json sizes = Json::array();
  for (const auto& size : found.sizes)
    sizes.push_back(
        {{"nodes", size.nodes}, {"exact_ms", size.exact_ms}, {"grid_ms", size.grid_ms}});
  send({{"format", "gpuassay-calibration"},
        {"version", 1},
        {"adapter", context.adapter()},
        {"dimensions", request.dimensions},
        {"sizes", sizes},
        {"exact_pairs_per_s", found.exact_pairs_per_second},
        {"exact_max_nodes", found.exact_max_nodes},
        {"duration_s", found.seconds}});
}

std::string table_of(const Json& found) {
  report::Grid grid{{"nodes", "exact", "grid"}};
  const auto time = [](double milliseconds) { return report::si(milliseconds / 1000, "s"); };
  for (const Json& size : found["sizes"])
    grid.push_back({size["nodes"].dump(), time(size["exact_ms"]), time(size["grid_ms"])});
  return fmt::format(
      "{}\nOne iteration of the layout, verified\n{}\nExact repulsion: {}. Calibrated in {:.1f} "
      "s.\nSuggested: --exact-max-nodes {}\n",
      report::heading({.adapter = found["adapter"].get<AdapterInfo>()}, style_for(stdout)),
      report::aligned(grid), report::si(found["exact_pairs_per_s"], "pair/s"),
      found["duration_s"].get<double>(), found["exact_max_nodes"].dump());
}

}  // namespace

int calibrate(const CalibrateRequest& request, const Hooks& hooks) {
  const Output output(request.json);
  Json found;
  {
    ProgressBar bar;
    const auto receive = [&](const Json& message) {
      if (message.contains("timing"))
        return bar.update("timing " + message["timing"].dump() + " nodes", {});
      found = message;
    };
    const auto failure =
        run_isolated({[&](const Send& send) { calibrate_in_child(request, hooks, send); }, receive,
                      [&] { bar.draw(); }, request.timeout});
    if (failure) throw Error(*failure);
  }
  if (found.is_null()) complain("interrupted");
  return found.is_null() ? exit_done : output.deliver(table_of(found), found);
}

}  // namespace gpuassay::cli
