#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/flags.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::cli {
namespace {

using Names = std::vector<std::string>;

/// The flags that follow are for these algorithms alone.
void only_for(CLI::App& command, const Names& algorithms) {
  command.option_defaults()->group(fmt::format("For {}", fmt::join(algorithms, ", ")));
}

template <class Value>
void add_choice(CLI::App& command, const std::string& flag, Value& target,
                const std::map<std::string, Value>& choices, const std::string& help) {
  command
      .add_option_function<std::string>(
          flag, [choices, &target](const std::string& text) { target = choices.at(text); }, help)
      ->check(CLI::IsMember(choices).description(""))
      ->type_name("NAME");
}

void add_dimensions_flag(CLI::App& command, unsigned& dimensions) {
  command.add_option("--dimensions", dimensions, "Lay the graph out in 2 or 3 dimensions [2]")
      ->check(within(2, 3, "2 or 3"))
      ->type_name("N");
}

void add_layout_flags(CLI::App& command, GraphArguments& arguments) {
  workflow::GraphRequest& request = arguments.request;
  only_for(command, {"layout"});
  LayoutOptions& layout = request.layout;
  add_file_flag(command, "--svg", "an SVG picture", arguments.files["--svg"]);
  add_file_flag(command, "--png", "a PNG picture", arguments.files["--png"]);
  add_dimensions_flag(command, layout.dimensions);
  add_choice(command, "--compat", layout.compat,
             {{"paper", LayoutCompat::paper}, {"networkx", LayoutCompat::networkx}},
             "Which version of ForceAtlas2 to follow: paper or networkx [paper]");
  add_choice(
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
  strength("--scaling", layout.scaling, "The strength of repulsion [2]");
  strength("--gravity", layout.gravity, "The pull toward the centre [grows with the graph]");
  strength("--jitter-tolerance", layout.jitter_tolerance,
           "How much nodes may oscillate; higher is faster but less precise [1]");
  command.add_flag("--strong-gravity", layout.strong_gravity,
                   "Make gravity grow with distance from the centre");
  command.add_flag("--linlog", layout.linlog,
                   "Make attraction grow with the logarithm of distance, for tighter clusters");
  command.add_flag("--distributed-attraction", layout.distributed_attraction,
                   "Divide a node's attraction by its mass, which grows with its number of edges");
  command.add_option("--seed", layout.seed, "Random seed for the start positions [1]")
      ->type_name("N");
  command
      .add_option("--start", request.start,
                  "Start from the positions in FILE, a CSV such as this command writes")
      ->type_name("FILE");
  command
      .add_option("--pin", request.pin,
                  "Keep the nodes in FILE fixed; each row is a node and its coordinates")
      ->type_name("FILE");
}

void require_flags_apply(const CLI::App& command, const std::string& algorithm) {
  for (const CLI::Option* option : command.get_options()) {
    const std::string& group = option->get_group();
    if (option->count() == 0 || !group.starts_with("For ") ||
        group.find(algorithm) != std::string::npos)
      continue;
    throw Error(ErrorCode::invalid_argument, fmt::format("{} is for {}, not {}", option->get_name(),
                                                         group.substr(4), algorithm));
  }
}

}  // namespace

void add_graph_flags(CLI::App& command, GraphArguments& arguments) {
  workflow::GraphRequest& request = arguments.request;
  command
      .add_option("ALGORITHM", request.algorithm,
                  fmt::to_string(fmt::join(workflow::graph_algorithms, ", ")))
      ->required()
      ->check(CLI::IsMember(workflow::graph_algorithms).description(""))
      ->type_name("");
  command
      .add_option("FILE", request.file,
                  "An edge list or a Matrix Market file, perhaps gzipped; - is standard input")
      ->required()
      ->type_name("");
  add_file_flag(command, "--out", "the CSV", arguments.files["--out"]);
  add_file_flag(command, "--json", "the summary as JSON", arguments.files["--json"]);
  command.add_option("--top", arguments.top, "Write only the first N rows of the CSV")
      ->check(within(1, 1e18, "1 or more"))
      ->type_name("N");
  add_reading_flags(command, request.reading);

  only_for(command, {"pagerank", "hits", "eigenvector", "katz", "layout"});
  command
      .add_option("--tolerance", request.tolerance,
                  "Stop when an iteration's relative change falls to X [1e-6; 1e-4 for layout]")
      ->check(within(0, 1, "from 0 to 1"))
      ->type_name("X");
  command
      .add_option("--max-iterations,--iterations", request.max_iterations,
                  "Stop after N iterations at most [1000]")
      ->check(within(1, 1e9, "from 1 to 10^9"))
      ->type_name("N");
  only_for(command, {"pagerank"});
  command
      .add_option("--damping", request.damping,
                  "The chance of following an edge rather than jumping to a random node [0.85]")
      ->check(within(0, 1, "from 0 to 1"))
      ->type_name("X");
  command
      .add_option("--personalize", request.personalize,
                  "Bias random jumps toward the nodes in FILE; each row is a node and its weight")
      ->type_name("FILE");
  only_for(command, {"katz"});
  command
      .add_option("--alpha", request.alpha,
                  "The factor by which each further step reduces a path's weight [0.1]")
      ->check(within(0, 1e30, "0 or more"))
      ->type_name("X");

  add_layout_flags(command, arguments);

  add_adapter_flags(command, request.adapter);
  add_timeout_flag(command, request.timeout);
  command.parse_complete_callback([&] { require_flags_apply(command, request.algorithm); });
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
