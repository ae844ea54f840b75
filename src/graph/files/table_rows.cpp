#include "graph/files/table_rows.hpp"

#include <algorithm>

#include "graph/files/fields.hpp"

namespace gpuassay::graph {
namespace {

/// Splits the row that starts with `line`. If the row has further lines, `whole` holds its text.
std::span<const std::string_view> split_whole_row(Source& source, Fields& fields,
                                                  std::string_view line, std::string& whole) {
  constexpr std::uint64_t max_lines = 1000;
  const std::uint64_t last_line = source.head().number + max_lines;
  for (std::string_view text = line;; text = whole) {
    try {
      return fields.split(text);
    } catch (const UnclosedQuote&) {
      if (starts_as_comment(trimmed(text))) throw;
      whole = std::string(text);
      do {
        if (source.head().number == last_line || !source.take_line(line)) throw;
        if (whole.ends_with('\r')) whole.pop_back();
        whole.append("\n").append(line);
      } while (std::ranges::count(line, '"') % 2 == 0);
    }
  }
}

}  // namespace

void for_each_row(Source& source, char delimiter, bool has_trailing_comments,
                  const std::function<void(const TableRow&)>& use) {
  Fields fields(delimiter, has_trailing_comments);
  std::string whole;
  for (std::string_view line; source.take_line(line);) {
    TableRow row{.line = source.head().number,
                 .may_be_comment = starts_as_comment(trimmed(line)) || line.starts_with("\"# ")};
    try {
      row.fields = split_whole_row(source, fields, line, whole);
      if (!row.fields.empty()) use(row);
    } catch (const Fault& fault) {
      if (!row.may_be_comment) source.refuse(row.line, fault.what());
    }
  }
}

}  // namespace gpuassay::graph
