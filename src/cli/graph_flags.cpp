#include "cli/graph_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "base/text.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::cli {
namespace {

/// The table of algorithms that ends the help.
std::string algorithm_help() {
  // In the order of GraphMeasure::Weight.
  constexpr std::array weights{"ignored", "strength", "strength", "length", "length*"};
  std::string text = fmt::format("{:<20}{:<44}{}\n", "ALGORITHMS:", "", "A weight is:");
  for (const workflow::GraphMeasure& measure : workflow::graph_measures()) {
    text += fmt::format("  {:<18}{:<44}{}\n", measure.name, measure.description,
                        weights.at(static_cast<std::size_t>(measure.weight)));
  }
  return text + R"(
A greater strength ties two nodes closer, and a greater length sets them apart.
* Only with --weighted. Otherwise every edge has length 1.

EXAMPLES:
  gpuassay graph summary edges.csv
  gpuassay graph pagerank,communities,betweenness edges.csv --out nodes.csv
  gpuassay graph communities edges.csv --png picture.png --gexf graph.gexf)";
}

void add_iteration_flags(CLI::App& command, workflow::GraphRequest& request) {
  only_for(command, {"pagerank", "hits", "eigenvector", "katz", "layout"});
  command
      .add_option("--tolerance", request.settings.tolerance,
                  "Stop when an iteration's relative change falls to X [1e-6; 1e-4 for layout]")
      ->check(within(0, 1, "from 0 to 1"))
      ->type_name("X");
  command
      .add_option("--max-iterations,--iterations", request.settings.max_iterations,
                  "Stop after N iterations at most [1000; 300 for fruchterman-reingold, which "
                  "cools over all N]")
      ->check(within(1, 1e9, "from 1 to 10^9"))
      ->type_name("N");
  only_for(command, {"pagerank"});
  command
      .add_option("--damping", request.settings.damping,
                  "The chance of following an edge rather than jumping to a random node [0.85]")
      ->check(within(0, 1, "from 0 to 1"))
      ->type_name("X");
  command
      .add_option("--personalize", request.personalize,
                  "Bias random jumps toward the nodes in FILE; each row is a node and its weight")
      ->type_name("FILE");
  only_for(command, {"katz"});
  command
      .add_option("--alpha", request.settings.alpha,
                  "The factor by which each further step reduces a path's weight [0.1]")
      ->check(within(0, 1e30, "0 or more"))
      ->type_name("X");
}

void add_path_flags(CLI::App& command, workflow::GraphRequest& request) {
  only_for(command, {"distances"});
  command
      .add_option("--source", request.source,
                  "The name or label of the node to start from; --unweighted counts edges")
      ->type_name("NODE");
  only_for(command, {"degree", "betweenness", "edge-betweenness", "closeness", "harmonic"});
  command
      .add_flag("--weighted", request.settings.weighted,
                "Take the weights as lengths; for degree, add up the weights")
      ->excludes("--unweighted");
  only_for(command, {"betweenness", "edge-betweenness"});
  command
      .add_option("--samples", request.settings.samples,
                  "Estimate the scores from N random sources, which is faster [all nodes]")
      ->check(within(1, 1e18, "1 or more"))
      ->type_name("N");
  command.add_flag("--edges", "Score the edges and not the nodes, as edge-betweenness does");
}

void add_community_flags(CLI::App& command, workflow::GraphSettings& settings) {
  only_for(command, {"communities"});
  add_choice<CommunityMethod>(
      command, "--method", settings.method,
      {{"louvain", CommunityMethod::louvain},
       {"label-propagation", CommunityMethod::label_propagation}},
      "louvain, or label-propagation, which is faster but rougher [louvain]");
  command
      .add_option("--resolution", settings.resolution,
                  "Above 1 gives smaller communities, and below 1 larger ones [1]")
      ->check(within(0, 1e9, "from 0 to 1e9"))
      ->type_name("X");
  only_for(command, {"betweenness", "edge-betweenness", "communities", "layout"});
  command.add_option("--seed", settings.seed, "The seed of all random choices [1]")->type_name("N");
}

[[noreturn]] void refuse_flags(const std::string& message) {
  throw Error(ErrorCode::invalid_argument, message);
}

/// Refuses a flag that nothing in the request would use.
void require_flags_apply(const CLI::App& command, const workflow::GraphRequest& request) {
  std::set<std::string> users;
  for (const workflow::GraphMeasure* measure : workflow::measures_to_run(request))
    users.insert(measure->name);
  const bool lays_out = users.contains("layout");
  if (lays_out && request.settings.layout.algorithm == LayoutAlgorithm::forceatlas2)
    users.insert("forceatlas2");
  if (users.contains("weighted-degree")) users.insert("degree");
  if (request.picture) users.insert("pictures");

  for (const CLI::Option* option : command.get_options()) {
    const std::string& group = option->get_group();
    if (option->count() == 0 || !group.starts_with("For ")) continue;
    const std::string flag = option->get_name();
    const std::string meant = group.substr(4);
    const auto is_meant = [&](const std::string& user) {
      return (", " + meant + ",").find(", " + user + ",") != std::string::npos;
    };
    if (std::ranges::any_of(users, is_meant) || (flag == "--dimensions" && request.positions))
      continue;
    if (is_meant("pictures"))
      refuse_flags(flag + " is for pictures: give --png FILE or --svg FILE");
    if (request.positions && (is_meant("layout") || is_meant("forceatlas2")))
      refuse_flags(flag + " would have no effect, since --positions takes the place of the layout");
    refuse_flags(fmt::format("{} is for {}, not {}", flag, meant,
                             lays_out && is_meant("forceatlas2")
                                 ? "fruchterman-reingold"
                                 : fmt::to_string(fmt::join(request.measures, ", "))));
  }
}

/// Settles what depends on several flags.
void complete_request(const CLI::App& command, GraphArguments& arguments) {
  workflow::GraphRequest& request = arguments.request;
  if (request.settings.weighted) {
    std::ranges::replace(request.measures, "degree", "weighted-degree");
    for (std::string* name : {&arguments.shown.colour_by, &arguments.shown.size_by}) {
      if (*name == "degree") *name = "weighted-degree";
    }
  }
  if (command.count("--edges") > 0)
    std::ranges::replace(request.measures, "betweenness", "edge-betweenness");
  if (arguments.files["--svg"] || arguments.files["--png"]) request.picture = arguments.shown;
  request.graphml = arguments.files["--graphml"].has_value();
  request.gexf = arguments.files["--gexf"].has_value();
  require_flags_apply(command, request);
  if (!request.source && std::ranges::count(request.measures, "distances") > 0)
    refuse_flags("distances needs a node to start from: give --source NODE");
  if ((request.graphml || request.gexf) && request.measures.front() == "edge-betweenness")
    refuse_flags("--graphml and --gexf hold the scores of nodes, not of edges; use --out");
}

}  // namespace

void only_for(CLI::App& command, const std::vector<std::string>& users) {
  command.option_defaults()->group(fmt::format("For {}", fmt::join(users, ", ")));
}

void add_graph_flags(CLI::App& command, GraphArguments& arguments) {
  workflow::GraphRequest& request = arguments.request;
  const auto split = [&request](const std::string& list) {
    for (const std::string& name : CLI::detail::split(list, ','))
      request.measures.emplace_back(base::trimmed(name));
  };
  command
      .add_option_function<std::string>(
          "ALGORITHM", split,
          "One of the algorithms below, or several with commas between them for one table")
      ->required()
      ->type_name("");
  command
      .add_option("FILE", request.file,
                  "An edge list, or a Matrix Market, GraphML or GEXF file, perhaps gzipped; - is "
                  "standard input")
      ->required()
      ->type_name("");
  add_file_flag(command, "--out", "the CSV", arguments.files["--out"]);
  add_file_flag(command, "--json", "the summary as JSON", arguments.files["--json"]);
  add_file_flag(command, "--graphml", "the graph with its results as GraphML",
                arguments.files["--graphml"]);
  add_file_flag(command, "--gexf", "the graph with its results as GEXF, for Gephi,",
                arguments.files["--gexf"]);
  command.add_option("--top", arguments.top, "Write only the first N rows of the CSV")
      ->check(within(1, 1e18, "1 or more"))
      ->type_name("N");
  command.add_flag("--largest-component", request.largest_component,
                   "Leave out all but the largest connected component");
  add_reading_flags(command, request.reading);
  add_iteration_flags(command, request);
  add_path_flags(command, request);
  add_community_flags(command, request.settings);
  add_layout_flags(command, request);
  add_picture_flags(command, arguments);
  add_adapter_flags(command, request.adapter);
  add_timeout_flag(command, request.timeout);

  command.formatter(std::make_shared<CLI::Formatter>());
  command.get_formatter()->enable_footer_formatting(false);
  command.footer(algorithm_help);
  command.parse_complete_callback([&] { complete_request(command, arguments); });
}

}  // namespace gpuassay::cli
