#include "bindings/assay/explorer/scores.hpp"

#include <fmt/format.h>

#include "workflow/graph_measures.hpp"

namespace gpuassay::bindings {
namespace {

struct Score {
  /// The name of a column of the measure.
  const char* id;
  const char* title;
  const char* measure;
  enum Use { anywhere, colour_only, if_directed, if_undirected } use = anywhere;
};

const std::vector scores{
    Score{"community", "Community", "communities", Score::colour_only},
    Score{"component", "Component", "components", Score::colour_only},
    Score{"pagerank", "PageRank", "pagerank"},
    Score{"degree", "Degree", "degree", Score::if_undirected},
    Score{"in_degree", "In-degree", "degree", Score::if_directed},
    Score{"out_degree", "Out-degree", "degree", Score::if_directed},
    Score{"weighted_degree", "Weighted degree", "weighted-degree", Score::if_undirected},
    Score{"weighted_in_degree", "Weighted in-degree", "weighted-degree", Score::if_directed},
    Score{"weighted_out_degree", "Weighted out-degree", "weighted-degree", Score::if_directed},
    Score{"betweenness", "Betweenness by hops", "betweenness"},
    Score{"closeness", "Closeness by hops", "closeness"},
    Score{"harmonic", "Harmonic by hops", "harmonic"},
    Score{"eigenvector", "Eigenvector", "eigenvector"},
    Score{"hub", "Hub", "hits", Score::if_directed},
    Score{"authority", "Authority", "hits", Score::if_directed},
    Score{"triangles", "Triangles", "triangles"},
    Score{"clustering", "Clustering", "triangles"},
    Score{"core", "Core number", "core"}};

/// The id of one of the file's attributes starts with this.
constexpr std::string_view attribute_prefix = "file:";

/// Betweenness is estimated from a sample of the sources in a larger graph.
constexpr std::size_t max_nodes_for_all_sources = 10'000;
constexpr std::size_t sampled_sources = 256;

/// A measure's messages end in advice on the command's options, which the view does not have.
std::string without_advice(const std::string& message) {
  return message.substr(0, message.find(';'));
}

void work_out(Explored& open, const std::string& name) {
  const workflow::GraphMeasure& measure = workflow::graph_measure(name);
  workflow::GraphSettings settings;
  if (open.graph.nodes() > max_nodes_for_all_sources) settings.samples = sampled_sources;
  const std::string activity = "working out " + name;
  report_work(activity);
  workflow::GraphAnswer answer = measure.run(
      open.graph, settings,
      [&](std::optional<double> share, const std::string&) { report_work(activity, share); });
  if (!answer.failure.empty())
    throw Error(ErrorCode::invalid_argument, name + ": " + without_advice(answer.failure));

  std::vector<measure::NodeColumn>& found = answer.table.columns;
  if (open.file.edges.undirected && name.ends_with("degree")) {
    found.pop_back();
    found.front().name = name == "degree" ? "degree" : "weighted_degree";
  }
  std::ranges::move(found, std::back_inserter(open.columns));
  std::vector<std::string>& notes = open.notes[name];
  if (!answer.outcome.empty() && !answer.facts.contains("iterations"))
    notes.push_back(answer.outcome);
  if (measure.weight != workflow::GraphMeasure::Weight::optional_length)
    std::ranges::transform(answer.warnings, std::back_inserter(notes), without_advice);
}

}  // namespace

Value choices_for(const GraphFile& file) {
  Value lists{{"colours", Value::array()}, {"sizes", Value::array()}};
  const auto offer = [&](const std::string& id, const std::string& title, bool as_size) {
    lists["colours"].push_back({{"id", id}, {"title", title}});
    if (as_size) lists["sizes"].push_back(lists["colours"].back());
  };
  for (const Score& score : scores) {
    if (score.use != (file.edges.undirected ? Score::if_directed : Score::if_undirected))
      offer(score.id, score.title, score.use != Score::colour_only);
  }
  for (const NodeAttribute& attribute : file.attributes) {
    if (attribute.name == "label") continue;
    offer(fmt::format("{}{}", attribute_prefix, attribute.name), attribute.name + ", from the file",
          workflow::holds_numbers(attribute));
  }
  offer("none", "All alike", true);
  return lists;
}

std::optional<measure::NodeColumn> values_of(Explored& open, const std::string& id,
                                             std::vector<std::string>& notes) {
  if (id == "none") return {};
  if (id.starts_with(attribute_prefix)) {
    if (const NodeAttribute* const attribute =
            workflow::attribute_named(open.file, id.substr(attribute_prefix.size())))
      return workflow::as_column(*attribute);
  }
  if (const auto score = std::ranges::find(scores, id, &Score::id); score != scores.end()) {
    if (!open.notes.contains(score->measure)) work_out(open, score->measure);
    for (const std::string& note : open.notes[score->measure]) {
      if (std::ranges::count(notes, note) == 0) notes.push_back(note);
    }
  }
  const auto column = std::ranges::find(open.columns, id, &measure::NodeColumn::name);
  if (column == open.columns.end()) Options::refuse("a look", "one of the choices");
  return *column;
}

}  // namespace gpuassay::bindings
