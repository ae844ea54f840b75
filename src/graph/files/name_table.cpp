#include "graph/files/name_table.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "base/parallel.hpp"

namespace gpuassay {

void NodeNames::push_back(std::string_view name) { ends_.push_back(text_.append(name).size()); }

std::string NodeNames::operator[](std::size_t node) const {
  if (node < numbered_) return fmt::to_string(node + 1);
  const std::size_t begin = node == numbered_ ? 0 : ends_.at(node - numbered_ - 1);
  return text_.substr(begin, ends_.at(node - numbered_) - begin);
}

namespace graph {
namespace {

/// A token below this value is a numeric name itself. A token from this value up encodes the place
/// of a name in the shards.
constexpr std::uint32_t first_looked_up = 100'000'000;

std::optional<std::uint32_t> small_number(std::string_view name) {
  if (name.size() > 8 || (name.size() > 1 && name.front() == '0')) return std::nullopt;
  std::uint32_t number = 0;
  for (const char digit : name) {
    if (digit < '0' || digit > '9') return std::nullopt;
    number = number * 10 + (digit - '0');
  }
  return number;
}

}  // namespace

std::uint32_t NameTable::token(std::string_view name, std::uint64_t position) {
  if (const auto number = small_number(name)) return *number;
  const std::size_t index = (std::hash<std::string_view>()(name) >> 24) % shards_.size();
  Shard& shard = shards_[index];
  const std::scoped_lock lock(shard.mutex);
  auto place = shard.places.find(name);
  if (place == shard.places.end()) {
    const std::string_view kept(static_cast<char*>(std::memcpy(shard.arena.allocate(name.size(), 1),
                                                               name.data(), name.size())),
                                name.size());
    place = shard.places.emplace(kept, static_cast<std::uint32_t>(shard.entries.size())).first;
    shard.entries.push_back({kept, position});
  }
  std::uint64_t& first = shard.entries[place->second].first_position;
  first = std::min(first, position);
  return static_cast<std::uint32_t>(first_looked_up + place->second * shards_.size() + index);
}

NodeNames NameTable::finish(std::span<std::vector<std::uint32_t>* const> lists) {
  std::vector<std::uint32_t> highest(lists.size() + 1);
  base::parallel_for(lists.size(), [&](std::size_t list) {
    std::uint32_t max_token = 0;
    for (const std::uint32_t token : *lists[list])
      max_token = std::max(max_token, token < first_looked_up ? token : 0);
    highest[list] = max_token;
  });
  std::vector<std::atomic<std::uint64_t>> used(std::ranges::max(highest) / 64 + 1);
  base::parallel_for(lists.size(), [&](std::size_t list) {
    for (const std::uint32_t token : *lists[list]) {
      const std::uint64_t bit = std::uint64_t{1} << (token % 64);
      if (token < first_looked_up && (used[token / 64].load(std::memory_order_relaxed) & bit) == 0)
        used[token / 64] |= bit;
    }
  });
  NodeNames names;
  std::vector<std::uint32_t> used_before(used.size());
  for (std::size_t word = 0; word < used.size(); ++word) {
    used_before[word] = static_cast<std::uint32_t>(names.size());
    for (std::uint64_t bits = used[word]; bits != 0; bits &= bits - 1) {
      const fmt::format_int text(word * 64 + std::countr_zero(bits));
      names.push_back({text.data(), text.size()});
    }
  }
  std::vector<std::pair<std::uint64_t, Entry*>> order;
  for (Shard& shard : shards_) {
    for (Entry& entry : shard.entries) order.emplace_back(entry.first_position, &entry);
  }
  std::ranges::sort(order);
  for (const auto& [position, entry] : order) {
    entry->node = static_cast<std::uint32_t>(names.size());
    names.push_back(entry->name);
  }
  base::parallel_for(lists.size(), [&](std::size_t list) {
    for (std::uint32_t& token : *lists[list]) {
      if (const std::uint32_t place = token - first_looked_up; token >= first_looked_up) {
        token = shards_[place % shards_.size()].entries[place / shards_.size()].node;
      } else {
        token = used_before[token / 64] +
                std::popcount(used[token / 64].load(std::memory_order_relaxed) &
                              ((std::uint64_t{1} << (token % 64)) - 1));
      }
    }
  });
  return names;
}

}  // namespace graph
}  // namespace gpuassay
