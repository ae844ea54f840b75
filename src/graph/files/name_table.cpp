#include "graph/files/name_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <numeric>
#include <utility>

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

/// A key below this value is a numeric name itself. A key from this value up is the hash of a name.
constexpr std::uint64_t first_hashed = std::uint64_t{15} << 60;
constexpr std::uint32_t no_entry = ~std::uint32_t{0};

std::uint64_t name_key(std::string_view name) {
  std::uint64_t number = 0;
  bool is_number = name.size() <= 19 && (name.size() == 1 || !name.starts_with('0'));
  for (std::size_t i = 0; is_number && i < name.size(); ++i) {
    is_number = name[i] >= '0' && name[i] <= '9';
    number = number * 10 + static_cast<unsigned char>(name[i] - '0');
  }
  return is_number ? number : first_hashed | std::hash<std::string_view>()(name);
}

/// Spreads keys evenly, also if they are multiples of some power of two.
std::uint64_t scattered_key(std::uint64_t key) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  for (int round = 0; round < 2; ++round) key = (key ^ (key >> 32)) * golden_ratio;
  return key;
}

std::size_t shard_of_key(std::uint64_t key) { return scattered_key(key) >> 56; }

}  // namespace

std::uint32_t NameTable::Batch::token(std::string_view name) {
  const std::uint64_t key = name_key(name);
  if (key < first_looked_up) return static_cast<std::uint32_t>(key);
  const auto order = static_cast<std::uint32_t>(mentions_.size());
  mentions_.push_back({key, order, static_cast<std::uint32_t>(text_.size())});
  if (key >= first_hashed) text_.append(name).push_back('\n');
  return first_looked_up + order;
}

std::size_t NameTable::Shard::home(std::uint64_t key) const {
  return (scattered_key(key) >> 24) & (slots.size() - 1);
}

std::string_view NameTable::Shard::name_at(std::uint32_t entry) const {
  const std::string_view rest =
      std::string_view(text).substr(static_cast<std::size_t>(entries[entry].name));
  return rest.substr(0, rest.find('\n'));
}

std::size_t NameTable::Shard::find(std::uint64_t key, std::string_view name) const {
  std::size_t at = home(key);
  while (slots[at].key != 0 &&
         (slots[at].key != key || (key >= first_hashed && name_at(slots[at].entry) != name)))
    at = (at + 1) & (slots.size() - 1);
  return at;
}

void NameTable::Shard::grow() {
  for (const Slot& slot : std::exchange(slots, std::vector<Slot>(2 * slots.size()))) {
    if (slot.key == 0) continue;
    std::size_t at = home(slot.key);
    while (slots[at].key != 0) at = (at + 1) & (slots.size() - 1);
    slots[at] = slot;
  }
}

void NameTable::Shard::look_up(std::span<const Mention> mentions, std::string_view names,
                               std::uint32_t block, std::vector<std::uint32_t>& found) {
  const std::scoped_lock lock(mutex);
  // A large table is not in the cache. This loop has no branch that depends on what it
  // loads, so many of its loads wait for memory at the same time. It finds most numbers, and warms
  // the cache for the loop after it.
  for (const Mention& mention : mentions) {
    const Slot& slot = slots[home(mention.key)];
    const unsigned is_known =
        unsigned{slot.key == mention.key} & unsigned{slot.first_block <= block};
    found[mention.order] = slot.entry | (is_known - 1);
  }
  for (const Mention& mention : mentions) {
    std::uint32_t& entry = found[mention.order];
    if (mention.key < first_hashed && entry != no_entry) continue;
    std::string_view name;
    if (mention.key >= first_hashed)
      name = names.substr(mention.text, names.find('\n', mention.text) - mention.text);
    if (2 * entries.size() >= slots.size()) grow();
    Slot& slot = slots[find(mention.key, name)];
    if (slot.key == 0) {
      slot = {mention.key, static_cast<std::uint32_t>(entries.size()), no_entry};
      entries.push_back(
          {.name = name.empty() ? mention.key : text.size(), .is_text = !name.empty()});
      if (!name.empty()) text.append(name).push_back('\n');
    }
    if (block < slot.first_block) {
      slot.first_block = block;
      entries[slot.entry].first_position = std::uint64_t{block} << 32 | mention.order;
    }
    entry = slot.entry;
  }
}

void NameTable::add(const Batch& batch, std::size_t block,
                    std::span<std::vector<std::uint32_t>* const> lists) {
  if (batch.mentions_.empty()) return;
  std::array<std::size_t, shard_count + 1> starts{};
  for (const Mention& mention : batch.mentions_) ++starts[shard_of_key(mention.key) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Mention> sorted(batch.mentions_.size());
  auto next = starts;
  for (const Mention& mention : batch.mentions_)
    sorted[next[shard_of_key(mention.key)]++] = mention;

  std::vector<std::uint32_t> tokens(sorted.size());
  for (std::size_t step = 0; step < shard_count; ++step) {
    // Each block starts at another shard, so that the threads do not queue up behind each other.
    const std::size_t shard = (step + 37 * block) % shard_count;
    const auto mentions =
        std::span(sorted).subspan(starts[shard], starts[shard + 1] - starts[shard]);
    shards_[shard].look_up(mentions, batch.text_, static_cast<std::uint32_t>(block), tokens);
    for (const Mention& mention : mentions) {
      std::uint32_t& token = tokens[mention.order];
      token = static_cast<std::uint32_t>(first_looked_up + token * shard_count + shard);
    }
  }
  for (std::vector<std::uint32_t>* list : lists) {
    for (std::uint32_t& token : *list) {
      if (token >= first_looked_up) token = tokens[token - first_looked_up];
    }
  }
}

bool NameTable::has_word(std::string_view word) const {
  const std::uint64_t key = name_key(word);
  const Shard& shard = shards_[shard_of_key(key)];
  return shard.slots[shard.find(key, word)].key != 0;
}

std::vector<std::uint32_t> NameTable::number_looked_up(NodeNames& names) {
  std::vector<std::pair<std::uint64_t, std::uint32_t>> order;
  std::size_t places = 0;
  for (std::size_t shard = 0; shard < shard_count; ++shard) {
    shards_[shard].slots = {};
    const std::vector<Entry>& entries = shards_[shard].entries;
    for (std::size_t i = 0; i < entries.size(); ++i)
      order.emplace_back(entries[i].first_position,
                         static_cast<std::uint32_t>(i * shard_count + shard));
    places = std::max(places, entries.size() * shard_count);
  }
  std::ranges::sort(order);
  std::vector<std::uint32_t> nodes(places);
  for (const auto& [position, place] : order) {
    nodes[place] = static_cast<std::uint32_t>(names.size());
    const Shard& shard = shards_[place % shard_count];
    if (const Entry& entry = shard.entries[place / shard_count]; entry.is_text) {
      names.push_back(shard.name_at(place / shard_count));
    } else {
      const fmt::format_int text(entry.name);
      names.push_back({text.data(), text.size()});
    }
  }
  return nodes;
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
  const std::vector<std::uint32_t> nodes = number_looked_up(names);
  base::parallel_for(lists.size(), [&](std::size_t list) {
    for (std::uint32_t& token : *lists[list]) {
      if (token >= first_looked_up) {
        token = nodes[token - first_looked_up];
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
