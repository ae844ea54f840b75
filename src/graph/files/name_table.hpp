// Turns the names in an edge list into node numbers, from several threads at once.
#pragma once

#include <array>
#include <memory_resource>
#include <span>
#include <unordered_map>

#include "graph/files/source.hpp"

namespace gpuassay::graph {

/// Nodes that are named by small whole numbers come first, in rising order. They need no lookup.
/// The rest follow in the order of their first mention, so the numbering never depends on the
/// threads.
class NameTable {
 public:
  /// A stand-in for the node, until `finish`. `position` rises through the file.
  std::uint32_t token(std::string_view name, std::uint64_t position);

  /// Numbers the nodes, and puts their numbers in place of the tokens in `lists`.
  NodeNames finish(std::span<std::vector<std::uint32_t>* const> lists);

 private:
  struct Entry {
    std::string_view name;
    std::uint64_t first_position;
    std::uint32_t node = 0;
  };

  struct Shard {
    std::mutex mutex;
    std::pmr::monotonic_buffer_resource arena;
    std::pmr::unordered_map<std::string_view, std::uint32_t> places{&arena};
    std::vector<Entry> entries;
  };

  std::vector<Shard> shards_ = std::vector<Shard>(256);
};

}  // namespace gpuassay::graph
