#include "graph/files/preamble.hpp"

#include <algorithm>
#include <charconv>

namespace gpuassay::graph {
namespace {

/// The first few words of a comment, in lower case. Those that are missing are empty.
std::vector<std::string> words_of_comment(std::string_view comment) {
  constexpr std::string_view separators = "#% \t\r,;:.()";
  std::vector<std::string> words(3);
  for (std::string& word : words) {
    comment.remove_prefix(std::min(comment.find_first_not_of(separators), comment.size()));
    word = lower_case(comment.substr(0, comment.find_first_of(separators)));
    comment.remove_prefix(word.size());
  }
  return words;
}

bool is_any_word(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

void take_konect_line(const std::string& shape, const std::string& weights, Preamble& preamble) {
  const bool counts_events =
      is_any_word(weights, {"positive", "multisigned", "multiweighted", "multiposweighted"});
  if (!is_any_word(shape, {"sym", "asym", "bip"}) ||
      !(counts_events ||
        is_any_word(weights, {"unweighted", "posweighted", "signed", "weighted", "dynamic"})))
    return;
  preamble = {.undirected = shape != "asym",
              .is_konect = true,
              .bipartite = shape == "bip",
              .unweighted = weights == "unweighted",
              .counts_events = counts_events,
              .dynamic = weights == "dynamic"};
}

}  // namespace

Preamble preamble_of(Lines head) {
  Preamble preamble;
  std::size_t index = 0;
  std::string_view first_row;
  head.next(first_row, [&](std::string_view comment) {
    const std::vector<std::string> words = words_of_comment(comment);
    if (comment.starts_with('%') && !preamble.is_konect) {
      take_konect_line(words[0], words[1], preamble);
    } else if (preamble.is_konect && index == 1 && !words[2].empty()) {
      std::uint64_t edges = 0;
      const char* const end = words[0].data() + words[0].size();
      if (std::from_chars(words[0].data(), end, edges).ptr == end) preamble.edges = edges;
    }
    // SNAP writes "# Undirected graph: NAME".
    if (words[0] == "undirected" && is_any_word(words[1], {"", "graph", "network"}))
      preamble.undirected = true;
    if (index == 1 && comment.starts_with("# GMT ")) preamble.is_adjacency_list = true;
    ++index;
  });
  return preamble;
}

}  // namespace gpuassay::graph
