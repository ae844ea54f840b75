// What the Graph view asks about single nodes.
#include <fmt/format.h>

#include <cwctype>

#include "bindings/assay/explorer/explored.hpp"

namespace gpuassay::bindings {
namespace {

constexpr std::size_t max_listed_neighbours = 60;
constexpr std::size_t max_listed_matches = 8;

std::string short_text(const measure::NodeColumn& column, std::size_t node) {
  const auto* const reals = std::get_if<std::vector<float>>(&column.values);
  return reals == nullptr ? measure::cell_text(column, node)
                          : fmt::format("{:.4g}", (*reals)[node]);
}

Value describe_node(const Value& arguments) {
  const Explored& open = explored();
  const auto node = Options(arguments).get<std::uint32_t>("node");
  if (node >= open.graph.nodes()) Options::refuse("node", "a node of the graph");
  Value values = Value::array();
  const auto add = [&](const std::string& name, const std::string& text) {
    if (!text.empty()) values.push_back(Value::array({name, text}));
  };
  const std::string label = workflow::label_of(open.file, node);
  if (label != open.file.names[node]) add("node", open.file.names[node]);
  for (const measure::NodeColumn& column : open.columns) add(column.name, short_text(column, node));
  for (const NodeAttribute& attribute : open.file.attributes)
    if (attribute.name != "label") add(attribute.name, attribute.values[node]);
  return {{"node", node}, {"label", label}, {"values", values}};
}

Value neighbours_of(const Value& arguments) {
  const Explored& open = explored();
  const auto node = Options(arguments).get<std::uint32_t>("node");
  const Context& context = open.graph.context();
  const Csr& arcs = open.arcs().csr;
  const std::vector<std::uint32_t> ends = context.download(arcs.row_offsets.slice(node, 2));
  std::vector<std::uint32_t> others =
      context.download(arcs.column_indices.slice(ends[0], ends[1] - ends[0]));
  std::erase(others, node);
  std::ranges::sort(others, {}, [&](std::uint32_t other) { return open.places[other]; });
  const std::size_t listed = std::min(others.size(), max_listed_neighbours);
  return {{"first", ends[0]},
          {"arcs", ends[1] - ends[0]},
          {"neighbours", others.size()},
          {"listed", open.named(std::span(others).first(listed))}};
}

/// Lowers the letters that take one or two bytes in UTF-8, such as Latin, Greek and Cyrillic ones.
std::string folded(std::string text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto lead = static_cast<unsigned char>(text[at]);
    if (lead < 0x80) text[at] = static_cast<char>(std::tolower(lead));
    if (lead >> 5 != 6 || at + 1 == text.size()) continue;
    const std::wint_t lower = std::towlower((lead & 0x1F) << 6 | (text[at + 1] & 0x3F));
    if (lower < 0x80 || lower >= 0x800) continue;
    text[at] = static_cast<char>(0xC0 | lower >> 6);
    text[++at] = static_cast<char>(0x80 | (lower & 0x3F));
  }
  return text;
}

/// Looks in labels and names. Whole matches come first, then those at the start, and within each
/// kind the larger nodes.
Value find_nodes(const Value& arguments) {
  const Explored& open = explored();
  const std::string wanted = folded(Options(arguments).get<std::string>("text"));
  constexpr int no_match = 3;
  const auto kind_of = [&](const std::string& text) {
    const std::size_t at = folded(text).find(wanted);
    if (at == std::string::npos) return no_match;
    return at > 0 ? 2 : static_cast<int>(text.size() > wanted.size());
  };
  std::vector<std::pair<int, std::uint32_t>> matches;
  for (std::uint32_t node = 0; !wanted.empty() && node < open.graph.nodes(); ++node) {
    const std::string name = open.file.names[node];
    const std::string label = workflow::label_of(open.file, node);
    const int kind = std::min(kind_of(name), label == name ? no_match : kind_of(label));
    if (kind != no_match) matches.emplace_back(kind, open.places[node]);
  }
  std::vector<std::pair<int, std::uint32_t>> best(std::min(matches.size(), max_listed_matches));
  std::ranges::partial_sort_copy(matches, best);
  std::vector<std::uint32_t> nodes(best.size());
  std::ranges::transform(best, nodes.begin(), [&](auto match) { return open.order[match.second]; });
  return {{"count", matches.size()}, {"listed", open.named(nodes)}};
}

/// The smallest node has height 1.
Value nodes_at_heights(const Value& arguments) {
  const Explored& open = explored();
  auto nodes = Options(arguments).get<std::vector<std::uint32_t>>("heights");
  for (std::uint32_t& node : nodes) node = open.order.at(open.order.size() - node);
  return open.named(nodes);
}

}  // namespace

Methods node_methods() {
  return {{"describeNode", describe_node},
          {"neighboursOf", neighbours_of},
          {"findNodes", find_nodes},
          {"nodesAtHeights", nodes_at_heights}};
}

}  // namespace gpuassay::bindings
