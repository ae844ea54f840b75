// Turns the names in an edge list into node numbers, from several threads at once.
#pragma once

#include <array>
#include <atomic>
#include <memory_resource>
#include <mutex>
#include <span>
#include <unordered_map>

#include "graph/files/source.hpp"

namespace gpuassay::graph {

/// Nodes whose names are small whole numbers come first, in increasing order, and need no lookup.
/// The other nodes follow in the order of their first mention, so the numbering never depends on
/// how the threads were scheduled.
class NameTable {
 public:
  /// Returns a token that stands for the node until `finish` is called. `position` says where the
  /// name appears, and must increase through the file.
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
