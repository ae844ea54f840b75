#include "reflect/tokens.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace gpuassay::reflect {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// The length of the blank that `text` starts with. WGSL counts five characters past ASCII as
/// blank.
std::size_t blank_length(std::string_view text) {
  if (std::isspace(static_cast<unsigned char>(text[0])) != 0) return 1;
  if (static_cast<unsigned char>(text[0]) < 128) return 0;
  for (const std::string_view blank :
       {"\xc2\x85", "\xe2\x80\x8e", "\xe2\x80\x8f", "\xe2\x80\xa8", "\xe2\x80\xa9"}) {
    if (text.starts_with(blank)) return blank.size();
  }
  return 0;
}

bool starts_with_letter_or_digit(std::string_view text) {
  if (text.empty()) return false;
  const auto c = static_cast<unsigned char>(text[0]);
  return std::isalnum(c) != 0 || c == '_' || (c > 127 && blank_length(text) == 0);
}

std::size_t token_length(std::string_view text) {
  const bool number = is_number(text);
  if (!number && !starts_with_letter_or_digit(text)) return 1;
  const std::string_view exponent = text.starts_with("0x") || text.starts_with("0X") ? "pP" : "eE";
  const auto continues_number = [&](std::size_t at) {
    const bool sign = text[at] == '+' || text[at] == '-';
    return text[at] == '.' || (sign && exponent.find(text[at - 1]) != std::string_view::npos);
  };
  std::size_t at = 1;
  while (at < text.size() &&
         (starts_with_letter_or_digit(text.substr(at)) || (number && continues_number(at))))
    ++at;
  return at;
}

}  // namespace

std::size_t comment_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find_first_of("\r\n"), text.size());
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

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    std::size_t length = blank_length(text) + comment_length(text);
    if (length == 0) length = tokens.emplace_back(text.substr(0, token_length(text))).size();
    text.remove_prefix(length);
  }
  return tokens;
}

bool is_name(std::string_view token) {
  return starts_with_letter_or_digit(token) && !is_digit(token[0]);
}

bool is_number(std::string_view token) {
  return !token.empty() &&
         (is_digit(token[0]) || (token[0] == '.' && token.size() > 1 && is_digit(token[1])));
}

bool touches(std::string_view first, std::string_view second) {
  return first.data() + first.size() == second.data();
}

bool holds(Tokens tokens, std::string_view token) {
  return std::ranges::find(tokens, token) != tokens.end();
}

std::size_t closing(Tokens tokens, std::size_t open) {
  constexpr std::string_view pairs = "(){}[]<>";
  const std::string_view close = pairs.substr(pairs.find(tokens[open]) + 1, 1);
  std::size_t depth = 0;
  for (std::size_t at = open; at < tokens.size(); ++at) {
    if (tokens[at] == tokens[open]) ++depth;
    if (tokens[at] == close && --depth == 0) return at;
  }
  return tokens.size();
}

}  // namespace gpuassay::reflect
