// Seeded graphs of every kind, and their arcs as plain lists for the host's own answers.
#pragma once

#include <fmt/format.h>

#include <map>
#include <random>

#include "gpuassay/graph.hpp"

namespace gpuassay::test {

/// For each node, the weight of its arc to each other node.
using ArcLists = std::vector<std::map<std::uint32_t, double>>;

inline ArcLists arc_lists(const EdgeList& edges, bool weighted = true) {
  ArcLists arcs(edges.nodes);
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    const double weight = weighted && !edges.weights.empty() ? edges.weights[i] : 1;
    arcs[edges.sources[i]][edges.targets[i]] = weight;
    if (edges.undirected) arcs[edges.targets[i]][edges.sources[i]] = weight;
  }
  return arcs;
}

inline void link(EdgeList& edges, std::size_t source, std::size_t target) {
  edges.sources.push_back(static_cast<std::uint32_t>(source));
  edges.targets.push_back(static_cast<std::uint32_t>(target));
}

/// Gives every edge a whole weight from `least` to `least` + 4, so that sums are exact and tie
/// often.
inline EdgeList with_weights(EdgeList edges, int least = 1) {
  std::mt19937 random(5);
  edges.weights.resize(edges.sources.size());
  for (float& weight : edges.weights)
    weight = static_cast<float>(least + static_cast<int>(random() % 5));
  return edges;
}

/// Has hubs, self-loops, repeats, arcs both ways, a second component and isolated nodes.
inline EdgeList knotted(std::size_t nodes, std::size_t count, bool undirected) {
  std::mt19937 random(static_cast<unsigned>(nodes));
  EdgeList edges{.nodes = nodes + 7, .undirected = undirected};
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t skewed = i % 3 == 0 ? random() % 2 : random() % nodes;
    const std::size_t even = random() % nodes;
    if (i % 2 == 0 || i % 7 == 0) link(edges, skewed, even);
    if (i % 2 == 1) link(edges, even, i % 41 == 1 ? even : skewed);
  }
  for (std::size_t i = 0; i < 4; ++i) link(edges, nodes + i, nodes + (i + 1) % 4);
  link(edges, nodes + 4, nodes + 4);
  return edges;
}

inline EdgeList lattice(std::size_t width, std::size_t height) {
  EdgeList edges{.nodes = width * height, .undirected = true};
  for (std::size_t node = 0; node < edges.nodes; ++node) {
    if (node % width + 1 < width) link(edges, node, node + 1);
    if (node + width < edges.nodes) link(edges, node, node + width);
  }
  return edges;
}

/// Directed and undirected, with and without weights, down to no nodes at all.
inline std::vector<EdgeList> assorted_graphs() {
  return {knotted(300, 1200, false),
          with_weights(knotted(300, 1200, true)),
          with_weights(knotted(200, 900, false)),
          knotted(40, 70, true),
          lattice(9, 14),
          {2, {0}, {1}},
          {1, {0}, {0}},
          {3},
          {}};
}

inline std::string described(const EdgeList& edges) {
  return fmt::format("{} nodes, {} edges, undirected {}, weighted {}", edges.nodes,
                     edges.sources.size(), edges.undirected, !edges.weights.empty());
}

}  // namespace gpuassay::test
