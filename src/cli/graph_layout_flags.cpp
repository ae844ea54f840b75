// The flags of layouts and their pictures, and those of `calibrate`.
#include <fmt/format.h>

#include <charconv>

#include "base/text.hpp"
#include "cli/graph_flags.hpp"

namespace gpuassay::cli {
namespace {

void add_dimensions_flag(CLI::App& command, unsigned& dimensions) {
  command.add_option("--dimensions", dimensions, "Lay the graph out in 2 or 3 dimensions [2]")
      ->check(within(2, 3, "2 or 3"))
      ->type_name("N");
}

/// Reads "1600x900", or "1600" for a square.
void set_pixels(report::PictureOptions& options, const std::string& typed) {
  const std::string text = base::replaced(base::lower_case(typed), "×", "x");
  const auto side = [](std::string_view part) {
    part = base::trimmed(part);
    unsigned pixels = 0;
    const char* const end = std::to_address(part.end());
    if (std::from_chars(std::to_address(part.begin()), end, pixels).ptr == end &&
        pixels >= report::min_picture_side && pixels <= report::max_picture_side)
      return pixels;
    throw CLI::ValidationError(
        "--pixels", fmt::format("expected a size such as 1600x900, with sides from {} to {}",
                                report::min_picture_side, report::max_picture_side));
  };
  const std::size_t cross = text.find('x');
  options.width = side(text.substr(0, cross));
  options.height = cross == std::string::npos ? options.width : side(text.substr(cross + 1));
}

}  // namespace

void add_layout_flags(CLI::App& command, workflow::GraphRequest& request) {
  LayoutOptions& layout = request.settings.layout;
  only_for(command, {"layout"});
  add_choice<LayoutAlgorithm>(command, "--layout", layout.algorithm,
                              {{"forceatlas2", LayoutAlgorithm::forceatlas2},
                               {"fruchterman-reingold", LayoutAlgorithm::fruchterman_reingold}},
                              "forceatlas2 sets clusters apart, and fruchterman-reingold spaces "
                              "nodes more evenly [forceatlas2]");
  add_dimensions_flag(command, layout.dimensions);
  add_choice<Repulsion>(
      command, "--repulsion", layout.repulsion,
      {{"auto", Repulsion::automatic}, {"exact", Repulsion::exact}, {"grid", Repulsion::grid}},
      "How to compute repulsion: exact (all pairs), grid (approximate) or auto (by graph size) "
      "[auto]");
  command
      .add_option("--exact-max-nodes", layout.exact_max_nodes,
                  fmt::format("With --repulsion auto, use the grid above N nodes; `calibrate` "
                              "finds the best N [{}]",
                              layout.exact_max_nodes))
      ->check(within(0, 1e18, "0 or more"))
      ->type_name("N");
  const auto strength = [&](const std::string& flag, auto& value, const std::string& help) {
    command.add_option(flag, value, help)->check(within(0, 1e9, "from 0 to 1e9"))->type_name("X");
  };
  strength("--gravity", layout.gravity, "The pull toward the centre [depends on the graph]");
  command
      .add_option("--start", request.start,
                  "Start from the positions in FILE, a CSV such as this command writes")
      ->type_name("FILE");
  command
      .add_option("--pin", request.pin,
                  "Keep the nodes in FILE fixed; each row is a node and its coordinates")
      ->type_name("FILE");

  only_for(command, {"forceatlas2"});
  add_choice<LayoutCompat>(command, "--compat", layout.compat,
                           {{"paper", LayoutCompat::paper}, {"networkx", LayoutCompat::networkx}},
                           "Which version of ForceAtlas2 to follow: paper or networkx [paper]");
  strength("--scaling", layout.scaling, "The strength of repulsion [2]");
  strength("--jitter-tolerance", layout.jitter_tolerance,
           "How much nodes may oscillate; higher is faster but less precise [1]");
  command.add_flag("--strong-gravity", layout.strong_gravity,
                   "Make gravity grow with distance from the centre");
  command.add_flag("--linlog", layout.linlog,
                   "Make attraction grow with the logarithm of distance, for tighter clusters");
  command.add_flag("--distributed-attraction", layout.distributed_attraction,
                   "Divide a node's attraction by its mass, which grows with its number of edges");
}

void add_picture_flags(CLI::App& command, GraphArguments& arguments) {
  using Kind = measure::NodeColumn::Kind;
  command.option_defaults()->group("Pictures, with any algorithm");
  add_file_flag(command, "--svg", "an SVG picture", arguments.files["--svg"]);
  add_file_flag(command, "--png", "a PNG picture", arguments.files["--png"]);
  command
      .add_option("--positions", arguments.request.positions,
                  "Take the positions in FILE, a CSV such as `layout` writes, and run no layout")
      ->type_name("FILE");

  only_for(command, {"pictures"});
  command
      .add_option("--colour-by,--color-by", arguments.shown.colour_by,
                  "Colour the nodes by an algorithm, one of its columns, a node attribute, or none "
                  "[community]")
      ->type_name("NAME");
  add_choice<Kind>(command, "--colour-as,--color-as", arguments.shown.colour_as,
                   {{"categories", Kind::category}, {"ramp", Kind::quantity}},
                   "Show the values as categories or on a ramp [whichever suits them]");
  command
      .add_option("--size-by", arguments.shown.size_by,
                  "Size the nodes by an algorithm, one of its columns, a node attribute, or none "
                  "[pagerank]")
      ->type_name("NAME");
  report::PictureOptions& options = arguments.picture;
  command
      .add_option("--labels", options.labels,
                  fmt::format("Label the N largest nodes [{}]", options.labels))
      ->check(within(0, report::max_picture_labels,
                     fmt::format("from 0 to {}", report::max_picture_labels)))
      ->type_name("N");
  command
      .add_option_function<std::string>(
          "--pixels", [&options](const std::string& text) { set_pixels(options, text); },
          fmt::format("The picture's size [{}x{}]", options.width, options.height))
      ->type_name("WIDTH[xHEIGHT]");
  command.add_flag_callback(
      "--no-legend", [&options] { options.legend = false; }, "Leave out the legend");
  command.add_flag_callback(
      "--true-positions", [&options] { options.gather_strays = false; },
      "Draw distant components where they are, and not next to the largest");
}

void add_calibrate_flags(CLI::App& command, CalibrateArguments& arguments) {
  workflow::CalibrateRequest& request = arguments.request;
  command
      .add_option("--sizes", request.sizes,
                  "The graph sizes to time, in nodes [8192,16384,32768,65536]")
      ->delimiter(',')
      ->check(within(2, 1 << 20, "from 2 to 1048576"))
      ->type_name("N,…");
  add_dimensions_flag(command, request.dimensions);
  add_json_flag(command, arguments.json);
  add_timeout_flag(command, request.timeout);
  add_adapter_flags(command, request.adapter);
}

}  // namespace gpuassay::cli
