// The measures of how nodes are joined: degrees, groups and the summary.
#include <fmt/format.h>

#include <map>

#include "workflow/answers/answers.hpp"

namespace gpuassay::workflow {
namespace {

template <class Value>
GraphAnswer in_and_out(const Context& context, const Buffer<Value>& entering,
                       const Buffer<Value>& leaving) {
  const std::vector<Value> in = context.download(entering);
  const std::vector<Value> out = context.download(leaving);
  std::vector<Value> both(in.size());
  std::ranges::transform(in, out, both.begin(), std::plus());
  return {{{{"", in}, {"", out}}, rows_by(context, both, First::highest)}};
}

measure::NodeTable group_table(const Graph& graph, const Buffer<std::uint32_t>& labels) {
  return sorted_table(graph.context(), labels, First::lowest, measure::NodeColumn::Kind::category);
}

}  // namespace

GraphAnswer degree_answer(const Graph& graph, const GraphSettings& /*settings*/,
                          const GraphProgress& /*progress*/) {
  const Degrees found = degrees(graph);
  return in_and_out(graph.context(), found.in, found.out);
}

GraphAnswer weighted_degree_answer(const Graph& graph, const GraphSettings& /*settings*/,
                                   const GraphProgress& /*progress*/) {
  const WeightedDegrees found = weighted_degrees(graph);
  return in_and_out(graph.context(), found.in, found.out);
}

GraphAnswer component_answer(const Graph& graph, const GraphSettings& /*settings*/,
                             const GraphProgress& /*progress*/) {
  const Components found = components(graph);
  return {group_table(graph, found.labels),
          {{"components", found.count}},
          counted(found.count, "component", "components")};
}

GraphAnswer community_answer(const Graph& graph, const GraphSettings& settings,
                             const GraphProgress& progress) {
  const Communities found = communities(
      graph, {settings.method, settings.resolution, settings.seed,
              [&](std::size_t rounds) { progress({}, fmt::format("round {}", rounds)); }});
  return {group_table(graph, found.labels),
          {{"communities", found.count}, {"modularity", found.modularity}},
          fmt::format("{} with modularity {:.4f}", counted(found.count, "community", "communities"),
                      found.modularity)};
}

GraphAnswer triangle_answer(const Graph& graph, const GraphSettings& /*settings*/,
                            const GraphProgress& /*progress*/) {
  const Triangles found = triangles(graph);
  const std::vector<float> clustering = graph.context().download(found.clustering);
  const double mean = std::accumulate(clustering.begin(), clustering.end(), 0.0) /
                      static_cast<double>(std::max<std::size_t>(1, graph.nodes()));
  GraphAnswer made{sorted_table(graph.context(), found.counts, First::highest),
                   {{"triangles", found.total}, {"mean_clustering", mean}},
                   fmt::format("{} and a mean clustering of {:.4f}",
                               counted(found.total, "triangle", "triangles"), mean)};
  made.table.columns.push_back({"", clustering});
  return made;
}

GraphAnswer core_answer(const Graph& graph, const GraphSettings& /*settings*/,
                        const GraphProgress& /*progress*/) {
  GraphAnswer made{sorted_table(graph.context(), core_numbers(graph), First::highest)};
  const auto& cores = std::get<std::vector<std::uint32_t>>(made.table.columns.front().values);
  const std::uint32_t deepest = cores.empty() ? 0 : cores[made.table.order.front()];
  made.facts = {{"max_core", deepest}};
  made.outcome = fmt::format("core numbers up to {}", deepest);
  return made;
}

GraphAnswer summary_answer(const Graph& graph, const GraphSettings& /*settings*/,
                           const GraphProgress& /*progress*/) {
  const GraphSummary found = summarize(graph);
  const std::vector<std::uint32_t>& sizes = found.component_sizes;
  GraphAnswer made{.facts = {{"nodes", found.nodes},
                             {"edges", found.edges},
                             {"directed", found.directed},
                             {"self_loops", found.self_loops},
                             {"repeated_edges", found.repeated_edges},
                             {"isolated_nodes", found.isolated_nodes},
                             {"density", found.density},
                             {"min_degree", found.min_degree},
                             {"median_degree", found.median_degree},
                             {"mean_degree", found.mean_degree},
                             {"max_degree", found.max_degree},
                             {"components", sizes.size()},
                             {"largest_component", sizes.empty() ? 0 : sizes.front()}},
                   .outcome = counted(sizes.size(), "component", "components")};
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (const auto& [name, value] : made.facts.items()) {
    names.push_back(name);
    values.push_back(value.is_number_float() ? fmt::format("{:.7g}", value.get<double>())
                                             : value.dump());
  }
  // There may be millions of components, but they have few different sizes.
  std::map<std::uint32_t, std::size_t, std::greater<>> count_by_size;
  for (const std::uint32_t size : sizes) ++count_by_size[size];
  Json& listed = made.facts["component_sizes"] = Json::array();
  for (const auto& [size, count] : count_by_size) {
    listed.push_back({{"nodes", size}, {"count", count}});
    names.push_back(fmt::format("components_of_size_{}", size));
    values.push_back(std::to_string(count));
  }
  made.table = {{{"", names}, {"", values}}, rows_in_order(names.size())};
  return made;
}

}  // namespace gpuassay::workflow
