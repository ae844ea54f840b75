// Turns the names in an edge list into node numbers, from several threads at once.
#pragma once

#include <mutex>
#include <span>

#include "graph/files/source.hpp"

namespace gpuassay::graph {

/// Nodes whose names are small whole numbers come first, in increasing order, and need no lookup.
/// The other nodes follow in the order of their first mention, so the numbering never depends on
/// how the threads were scheduled. Until `finish`, a node is known by a token.
class NameTable {
  struct Mention {
    /// The name if it is a number, and otherwise its hash.
    std::uint64_t key;
    /// The place among the batch's mentions, and where the name starts in the batch's text.
    std::uint32_t order;
    std::uint32_t text;
  };

 public:
  /// The names in one block of the file. They are looked up together, because a lookup on its own
  /// waits for memory once the table has outgrown the cache.
  class Batch {
   public:
    /// Returns a token that is valid within this batch. A name is not empty, and has no newline.
    std::uint32_t token(std::string_view name);

   private:
    friend class NameTable;
    std::vector<Mention> mentions_;
    std::string text_;
  };

  /// Adds the names of the file's block number `block`, and puts the table's tokens in place of the
  /// batch's in `lists`.
  void add(const Batch& batch, std::size_t block,
           std::span<std::vector<std::uint32_t>* const> lists);

  /// Whether a name that is not a number has been added. Not for use after `finish`.
  bool has_word(std::string_view word) const;

  /// Numbers the nodes, and puts their numbers in place of the tokens in `lists`.
  NodeNames finish(std::span<std::vector<std::uint32_t>* const> lists);

 private:
  static constexpr std::size_t shard_count = 256;

  /// A slot with the key 0 is free.
  struct Slot {
    std::uint64_t key = 0;
    std::uint32_t entry = 0;
    std::uint32_t first_block = 0;
  };

  struct Entry {
    std::uint64_t first_position = 0;
    /// The name if it is a number, and otherwise where it starts in the shard's text.
    std::uint64_t name = 0;
    bool is_text = false;
  };

  /// A hash table with linear probing, which is at most half full.
  struct Shard {
    /// Sets `found[mention.order]` to the entry of each mention, which is added if it is new.
    void look_up(std::span<const Mention> mentions, std::string_view names, std::uint32_t block,
                 std::vector<std::uint32_t>& found);
    std::size_t home(std::uint64_t key) const;
    /// The slot that has the name, or else the free slot for it.
    std::size_t find(std::uint64_t key, std::string_view name) const;
    std::string_view name_at(std::uint32_t entry) const;
    void grow();

    std::mutex mutex;
    std::vector<Slot> slots = std::vector<Slot>(4);
    std::vector<Entry> entries;
    /// The names that are not numbers, each followed by a newline.
    std::string text;
  };

  /// Appends the names that were looked up, and returns the node of each place in the shards.
  std::vector<std::uint32_t> number_looked_up(NodeNames& names);

  std::vector<Shard> shards_ = std::vector<Shard>(shard_count);
};

}  // namespace gpuassay::graph
