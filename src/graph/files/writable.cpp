#include "graph/files/writable.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_set>

#include "base/escape.hpp"
#include "graph/files/source.hpp"

namespace gpuassay::graph {
namespace {

[[noreturn]] void refuse_to_write(const std::string& cause) {
  throw Error(ErrorCode::invalid_argument, "cannot write the graph: " + cause);
}

void require_consistent(const GraphFile& file) {
  const EdgeList& edges = file.edges;
  const std::size_t count = edges.sources.size();
  if (file.names.size() != edges.nodes)
    refuse_to_write(fmt::format("it has {} nodes, but {} names", edges.nodes, file.names.size()));
  if (edges.targets.size() != count || (!edges.weights.empty() && edges.weights.size() != count)) {
    refuse_to_write(fmt::format("it has {} sources, but {} targets and {} weights", count,
                                edges.targets.size(), edges.weights.size()));
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (const std::size_t node = std::max(edges.sources[i], edges.targets[i]); node >= edges.nodes)
      refuse_to_write(fmt::format("edge {} has node {}, of {} nodes", i, node, edges.nodes));
  }
}

std::vector<std::string> ids_in_xml(const NodeNames& names) {
  std::vector<std::string> ids(names.size());
  std::unordered_set<std::string_view> seen(names.size());
  for (std::size_t node = 0; node < ids.size(); ++node) {
    ids[node] = xml_value(names[node]);
    if (ids[node].empty()) refuse_to_write(fmt::format("the name of node {} is empty", node));
    if (!seen.insert(ids[node]).second) {
      refuse_to_write(fmt::format(
          "two nodes are named {}, or differ only in control characters or bytes that are not "
          "UTF-8",
          cited(names[node])));
    }
  }
  return ids;
}

EdgeList without_repeats(const EdgeList& edges) {
  const std::size_t count = edges.sources.size();
  std::vector<std::pair<std::uint64_t, std::size_t>> sorted(count);
  for (std::size_t i = 0; i < count; ++i) {
    std::uint64_t from = edges.sources[i];
    std::uint64_t to = edges.targets[i];
    if (edges.undirected && from > to) std::swap(from, to);
    sorted[i] = {from << 32 | to, i};
  }
  std::ranges::sort(sorted);
  // Only the first mention of each edge gets a weight.
  std::vector<std::optional<double>> weights(count);
  for (std::size_t i = 0, first = 0; i < count; ++i) {
    if (sorted[i].first != sorted[first].first) first = i;
    std::optional<double>& weight = weights[sorted[first].second];
    weight = (edges.repeats == Repeats::add ? weight.value_or(0) : 0) +
             (edges.weights.empty() ? 1 : edges.weights[sorted[i].second]);
  }
  EdgeList distinct{.nodes = edges.nodes, .undirected = edges.undirected};
  for (std::size_t i = 0; i < count; ++i) {
    const std::optional<double> weight = weights[i];
    if (!weight) continue;
    if (!(std::abs(*weight) <= std::numeric_limits<float>::max()))
      refuse_to_write(fmt::format("the weight of edge {} is not finite", i));
    distinct.sources.push_back(edges.sources[i]);
    distinct.targets.push_back(edges.targets[i]);
    distinct.weights.push_back(static_cast<float>(*weight));
  }
  if (std::ranges::all_of(distinct.weights, [](float weight) { return weight == 1; }))
    distinct.weights = {};
  return distinct;
}

NodeAttribute attribute_in_xml(const NodeAttribute& attribute, std::size_t nodes) {
  if (attribute.name.empty()) refuse_to_write("an attribute has no name");
  if (attribute.values.size() != nodes) {
    refuse_to_write(fmt::format("it has {} nodes, but the attribute {} has {} values", nodes,
                                cited(attribute.name), attribute.values.size()));
  }
  NodeAttribute written{attribute.name, attribute.type};
  for (const std::string& text : attribute.values) {
    const std::optional<std::string> value = as_value(text, attribute.type);
    if (!value) {
      refuse_to_write(fmt::format("the value {} is not of the type of the attribute {}",
                                  cited(text), cited(attribute.name)));
    }
    written.values.push_back(xml_value(*value));
  }
  return written;
}

}  // namespace

std::string xml_value(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return c >= ' ' && c <= '~' && c != '&' && c != '<' && c != '>' && c != '"';
  };
  if (std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string xml;
  while (true) {
    const std::size_t end = text.find_first_of("\t\n\r");
    xml += base::xml_text(text.substr(0, end));
    if (end == std::string_view::npos) break;
    xml += fmt::format("&#{};", static_cast<int>(text[end]));
    text.remove_prefix(end + 1);
  }
  // XML cannot hold U+FFFE or U+FFFF.
  return base::replaced(base::replaced(xml, "\xef\xbf\xbe", " "), "\xef\xbf\xbf", " ");
}

WritableGraph::WritableGraph(const GraphFile& file) {
  require_consistent(file);
  ids = ids_in_xml(file.names);
  edges = without_repeats(file.edges);
  for (const NodeAttribute& attribute : file.attributes) {
    const auto earlier = std::ranges::find(attributes, attribute.name, &NodeAttribute::name);
    (earlier == attributes.end() ? attributes.emplace_back() : *earlier) =
        attribute_in_xml(attribute, edges.nodes);
  }
}

const NodeAttribute* WritableGraph::find(std::string_view name) const {
  const auto found = std::ranges::find(attributes, name, &NodeAttribute::name);
  return found == attributes.end() ? nullptr : &*found;
}

}  // namespace gpuassay::graph
