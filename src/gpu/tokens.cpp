#include "gpu/tokens.hpp"

#include <algorithm>
#include <cctype>

namespace gpuassay::gpu {
namespace {

/// The length of the comment that `text` starts with. Block comments nest.
std::size_t comment_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (!text.starts_with("/*")) return 0;
  std::size_t at = 2;
  for (int depth = 1; depth > 0 && at < text.size();) {
    const std::string_view pair = text.substr(at, 2);
    const int change = pair == "/*" ? 1 : (pair == "*/" ? -1 : 0);
    depth += change;
    at += change == 0 ? 1 : 2;
  }
  return at;
}

}  // namespace

std::vector<std::string_view> tokens_of(std::string_view text) {
  const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c > 127; };
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    std::size_t length = comment_length(text);
    if (length == 0) {
      length = std::max<std::size_t>(1, std::ranges::find_if_not(text, in_word) - text.begin());
      if (std::isspace(static_cast<unsigned char>(text[0])) == 0)
        tokens.push_back(text.substr(0, length));
    }
    text.remove_prefix(length);
  }
  return tokens;
}

bool holds(Tokens tokens, std::string_view token) {
  return std::ranges::find(tokens, token) != tokens.end();
}

std::vector<Tokens> statements_of(Tokens tokens) {
  std::vector<Tokens> statements;
  auto first = tokens.begin();
  for (auto token = first; token != tokens.end(); ++token) {
    if (*token != ";" && *token != "{" && *token != "}") continue;
    statements.emplace_back(first, token + 1);
    first = token + 1;
  }
  return statements;
}

}  // namespace gpuassay::gpu
