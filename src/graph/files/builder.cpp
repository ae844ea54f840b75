#include "graph/files/builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "graph/files/read.hpp"

namespace gpuassay::graph {
namespace {

void name_nodes_by_labels(GraphFile& file) {
  const auto labels = std::ranges::find(file.attributes, "label", &NodeAttribute::name);
  if (labels == file.attributes.end()) return;
  NodeNames names;
  std::unordered_set<std::string_view> seen{""};
  for (const std::string& label : labels->values) {
    if (!seen.insert(label).second) return;
    names.push_back(label);
  }
  file.names = std::move(names);
  file.attributes.erase(labels);
}

}  // namespace

GraphBuilder::GraphBuilder(const Source& source, const ReadOptions& options)
    : source_(source),
      options_(options),
      wanted_weight_(options.columns.size() == 3 ? options.columns[2] : "weight") {}

std::uint32_t GraphBuilder::mention(std::string_view id, std::uint64_t line) {
  if (id.empty()) throw Fault("a node's id is empty");
  const auto [place, is_new] =
      nodes_.try_emplace(std::string(id), static_cast<std::uint32_t>(nodes_.size()));
  if (is_new) {
    file_.names.push_back(id);
    undeclared_.push_back(line);
  }
  return place->second;
}

std::uint32_t GraphBuilder::declare(std::string_view id, std::uint64_t line) {
  const std::uint32_t node = mention(id, line);
  if (undeclared_[node] == 0) declared_twice_.add(line, id);
  undeclared_[node] = 0;
  return node;
}

std::size_t GraphBuilder::attribute(const std::string& name, AttributeType type) {
  if (name.empty()) throw Fault("an attribute's name is empty");
  const auto [place, is_new] = column_numbers_.try_emplace(name, columns_.size());
  if (is_new) columns_.push_back({{name, type}});
  AttributeType& known = columns_[place->second].attribute.type;
  known = common_type(known, type);
  return place->second;
}

void GraphBuilder::set(std::size_t attribute, std::uint32_t node, std::string_view value) {
  columns_[attribute].given.emplace_back(node, value);
}

void GraphBuilder::set_named(const std::string& name, std::uint32_t node, std::string_view value) {
  set(attribute(name, name == "label" ? AttributeType::text : AttributeType::real), node, value);
}

void GraphBuilder::set_default(std::size_t attribute, std::string_view value) {
  columns_[attribute].otherwise = value;
}

std::size_t GraphBuilder::add_edge(std::uint32_t source, std::uint32_t target,
                                   std::optional<bool> undirected) {
  const std::size_t edge = undirected_.size();
  if (edge % (1 << 16) == 0) source_.report(edge);
  file_.edges.sources.push_back(source);
  file_.edges.targets.push_back(target);
  file_.edges.weights.push_back(default_weight_);
  undirected_.push_back(undirected);
  return edge;
}

bool GraphBuilder::edge_attribute(const std::string& name, AttributeType type) {
  if (name == wanted_weight_ ||
      (found_weight_.empty() && lower_case(name) == lower_case(wanted_weight_)))
    found_weight_ = name;
  const bool is_weight = !name.empty() && name == found_weight_;
  if (!is_weight && other_numbers_.empty() &&
      common_type(type, AttributeType::real) == AttributeType::real)
    other_numbers_ = name;
  return is_weight;
}

std::optional<float> GraphBuilder::weight_of(std::string_view text) const {
  text = without_space(text);
  if (text.empty() || options_.unweighted) return std::nullopt;
  const std::optional<double> value = parse_number(text);
  if (!value) {
    throw Fault(fmt::format("the weight {} is not a number; {} ignores weights", cited(text),
                            option("unweighted")));
  }
  return to_weight(*value, text, options_.allow_negative_weights);
}

void GraphBuilder::set_weight(std::size_t edge, std::string_view text) {
  if (const std::optional<float> weight = weight_of(text)) file_.edges.weights[edge] = *weight;
}

void GraphBuilder::set_default_weight(std::string_view text) {
  default_weight_ = weight_of(text).value_or(1);
}

void GraphBuilder::warn(std::uint64_t line, const std::string& text) {
  file_.warnings.push_back(source_.warning(line, text));
}

void GraphBuilder::fill_attributes() {
  std::erase_if(columns_, [](const Column& column) {
    return column.given.empty() && column.otherwise.empty();
  });
  // Every node has room for every attribute, so a small file could ask for any amount of memory.
  std::uint64_t node_bytes = 0;
  for (const Column& column : columns_) node_bytes += sizeof(std::string) + column.otherwise.size();
  const std::uint64_t max_bytes = (256 << 20) + 64 * source_.text_bytes();
  if (node_bytes > max_bytes / file_.names.size()) {
    throw Error(
        ErrorCode::too_large,
        fmt::format("{}: {} attributes for each of {} nodes would take more memory than the "
                    "limit of 256 MiB plus 64 times the file's size",
                    source_.name(), columns_.size(), file_.names.size()));
  }
  for (Column& column : columns_) {
    NodeAttribute& attribute = file_.attributes.emplace_back(std::move(column.attribute));
    attribute.values.assign(file_.names.size(), column.otherwise);
    for (auto& [node, value] : std::exchange(column.given, {}))
      attribute.values[node] = std::move(value);
    settle_values(attribute);
  }
}

void GraphBuilder::warn_of_nodes_and_weights() {
  declared_twice_.warn(source_, "is declared again, and counts as one node", file_.warnings);
  Tally undeclared;
  for (std::size_t node = 0; node < undeclared_.size(); ++node) {
    if (undeclared_[node] > 0) undeclared.add(undeclared_[node], file_.names[node]);
  }
  undeclared.warn(source_, "is in an edge without being declared, and is added as a node",
                  file_.warnings);
  if (!found_weight_.empty() || options_.unweighted) return;
  if (options_.columns.size() == 3)
    source_.refuse(
        fmt::format("{}: edges have no attribute {}", option("columns"), cited(wanted_weight_)));
  if (!other_numbers_.empty()) {
    file_.warnings.push_back(fmt::format(
        "{}: the edge attribute {} is ignored; {} can make it the weight", source_.name(),
        cited(other_numbers_), option("columns", "source,target,NAME")));
  }
}

GraphFile GraphBuilder::finish(bool undirected, bool named_by_labels) {
  if (file_.names.size() == 0) source_.refuse("the file has no nodes");
  warn_of_nodes_and_weights();
  fill_attributes();
  if (named_by_labels) name_nodes_by_labels(file_);
  EdgeList& edges = file_.edges;
  edges.nodes = file_.names.size();
  if (std::ranges::all_of(edges.weights, [](float weight) { return weight == 1; }))
    edges.weights = {};
  std::vector<bool> both_ways;
  for (const std::optional<bool> own : undirected_) both_ways.push_back(own.value_or(undirected));
  edges.undirected = undirected;
  settle_direction(edges, both_ways, options_);
  return std::move(file_);
}

}  // namespace gpuassay::graph
