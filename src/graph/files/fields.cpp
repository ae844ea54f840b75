#include "graph/files/fields.hpp"

#include <algorithm>

namespace gpuassay::graph {

std::string_view Fields::unquote(std::string_view& rest) {
  // The first quoted field reserves room for the whole line, so that the views of earlier fields
  // stay valid.
  if (unquoted_.empty()) unquoted_.reserve(rest.size());
  const std::size_t start = unquoted_.size();
  for (std::size_t i = 1; i < rest.size(); ++i) {
    if (rest.substr(i).starts_with("\"\"")) {
      ++i;
    } else if (rest[i] == '"') {
      rest.remove_prefix(i + 1);
      return std::string_view(unquoted_).substr(start);
    }
    unquoted_ += rest[i];
  }
  throw UnclosedQuote();
}

const std::vector<std::string_view>& Fields::split(std::string_view line) {
  fields_.clear();
  unquoted_.clear();
  comment_ = {};
  const bool by_blanks = delimiter_ == ' ';
  const auto ends_a_field = [&](char c) { return by_blanks ? is_blank(c) : c == delimiter_; };
  while (true) {
    while (!line.empty() && is_blank(line.front()) && (by_blanks || line.front() != delimiter_))
      line.remove_prefix(1);
    if (line.empty()) break;
    if (has_comments_ && by_blanks && line.front() == '#' && fields_.size() >= 2) {
      comment_ = line;
      break;
    }
    const bool quoted = line.front() == '"';
    if (quoted) fields_.push_back(unquote(line));
    std::size_t end = 0;
    while (end < line.size() && !ends_a_field(line[end])) ++end;
    std::string_view text = line.substr(0, end);
    if (!by_blanks) {
      // Only the last field can end in a comment. Elsewhere, " # " is part of a name.
      const std::size_t mark = has_comments_ && !fields_.empty() ? text.find(" # ") : text.npos;
      const auto is_padding = [&](char c) { return c == delimiter_ || is_blank(c); };
      if (mark != text.npos && std::ranges::all_of(line.substr(end), is_padding)) {
        comment_ = text.substr(mark + 1);
        text = text.substr(0, mark);
      }
      text = trimmed(text);
    }
    if (!quoted) fields_.push_back(text);
    if (quoted && !text.empty()) throw Fault("there is text after a closing quote");
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
  // A spreadsheet puts quotes around a comment that holds its delimiter.
  if (has_comments_ && fields_.size() == 1 && fields_.front().starts_with("# ")) fields_.clear();
  return fields_;
}

}  // namespace gpuassay::graph
