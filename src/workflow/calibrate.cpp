#include "workflow/graph.hpp"

namespace gpuassay::workflow {
namespace {

void time_layouts(const CalibrateRequest& request, const Host& host, const Channel& channel) {
  const Context context = host.open(request.adapter);
  const LayoutCalibration found =
      calibrate_layout(context, {request.sizes, request.dimensions,
                                 [&](std::size_t nodes) { channel.send({{"timing", nodes}}); }});
  Json sizes = Json::array();
  for (const auto& size : found.sizes)
    sizes.push_back(
        {{"nodes", size.nodes}, {"exact_ms", size.exact_ms}, {"grid_ms", size.grid_ms}});
  channel.send({{"format", "gpuassay-calibration"},
                {"version", 1},
                {"adapter", context.adapter()},
                {"dimensions", request.dimensions},
                {"sizes", sizes},
                {"exact_pairs_per_s", found.exact_pairs_per_second},
                {"exact_max_nodes", found.exact_max_nodes},
                {"duration_s", found.seconds}});
}

}  // namespace

std::optional<Json> calibrate(const CalibrateRequest& request, const Front& front) {
  std::optional<Json> found;
  const auto receive = [&](const Json& message) {
    if (message.contains("timing"))
      return front.events.on_progress({"timing " + message["timing"].dump() + " nodes"});
    found.emplace(message);
  };
  const std::optional<Error> failure = front.run(
      {.work = [&](const Channel& channel) { time_layouts(request, front.host, channel); },
       .receive = receive,
       .timeout = [&] { return request.timeout; }});
  if (failure) throw Error(*failure);
  return found;
}

}  // namespace gpuassay::workflow
