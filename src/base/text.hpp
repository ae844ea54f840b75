// Small operations on text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpuassay::base {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Only ASCII letters change.
std::string lower_case(std::string_view text);

/// `text` with every `from` replaced by `to`.
std::string replaced(std::string_view text, std::string_view from, std::string_view to);

/// The lines without their endings. Text that ends with a newline has an empty last line.
std::vector<std::string_view> lines_of(std::string_view text);

/// The first few names as a list: "a, b, c, d and 4 more".
std::string some_of(const std::vector<std::string>& names);

}  // namespace gpuassay::base
