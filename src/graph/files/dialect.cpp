#include "graph/files/dialect.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <numeric>
#include <ranges>
#include <span>

#include "graph/files/numbers.hpp"

namespace gpuassay::graph {
namespace {

using Row = std::vector<std::string>;

struct Sample {
  std::string_view text;
  /// The state of the reader just after this line.
  Lines after;
};

/// Splits the line at `delimiter`. Returns an empty row if the line cannot be split that way.
Row row_of(const Sample& line, char delimiter) {
  try {
    Fields fields(delimiter, line.after.has_comments);
    const auto& split = fields.split(line.text);
    return {split.begin(), split.end()};
  } catch (const Fault&) {
    return {};
  }
}

bool is_number(const std::string& text) { return Decimals().parse(text, 1).has_value(); }

std::vector<Sample> first_lines(Source& source, std::size_t skip, const Schema& schema) {
  Lines& head = source.head();
  std::vector<Sample> sample;
  do {
    while (head.number < skip && !head.rest.empty()) head.take();
    Lines ahead = head;
    for (std::string_view line; sample.size() < 200 && ahead.next(line);) {
      if (line.find_first_not_of(",;\t\r \"") != std::string_view::npos &&
          !(head.has_comments && line.starts_with("\"# ")))
        sample.push_back({line, ahead});
    }
    if (!sample.empty()) return sample;
    head = ahead;
  } while (source.refill_head());
  const std::string hint = "; " + option("no_comments") + " reads comments as rows";
  source.refuse(head.number, "the file is empty except for comments and blank lines" +
                                 (schema.takes_options && head.has_comments ? hint : ""));
}

/// Whether a row that was split at blanks looks right: it has two or three fields, and no comma or
/// semicolon except the decimal comma of a weight.
bool reads_by_blanks(const Row& row) {
  const auto plain = [](const std::string& field) {
    return field.find_first_of(",;") == std::string::npos;
  };
  return row.size() >= 2 && row.size() <= 3 && plain(row[0]) && plain(row[1]) &&
         (row.size() == 2 || is_number(row[2]));
}

char find_delimiter(const Source& source, std::span<const Sample> sample, const Schema& schema) {
  // Titles come first in a file, so the last lines of the sample are the ones to trust.
  const std::size_t width = row_of(sample.back(), ' ').size();
  auto blanks_from = sample.end();
  for (; blanks_from != sample.begin(); --blanks_from) {
    const Row row = row_of(blanks_from[-1], ' ');
    if (row.size() != width || !reads_by_blanks(row)) break;
  }
  for (const char delimiter : {'\t', ';', ','}) {
    const auto fits = [&](const Sample& line) { return row_of(line, delimiter).size() >= 2; };
    const auto first = std::ranges::find_if(sample, fits);
    if (2 * std::count_if(first, sample.end(), fits) <= sample.end() - first) continue;
    if (blanks_from > first) return delimiter;
    const bool differs = row_of(*first, delimiter).size() != width;
    if (!std::all_of(differs ? blanks_from : first, sample.end(), fits)) return ' ';
    if (!differs || !schema.takes_options) return delimiter;
    source.refuse(first->after.number,
                  fmt::format("{} may be split at blanks or at the {}; say which with {}",
                              cited(trimmed(first->text)), delimiter == '\t' ? "tab" : "comma",
                              option("delimiter")));
  }
  // In a file that lists only nodes, a blank may be part of a name.
  const Row last = row_of(sample.back(), ' ');
  return schema.required == 1 && (last.size() != 2 || !is_number(last[1])) ? '\t' : ' ';
}

/// Finds the field of `row` that names each column of the schema. Stops at the first missing
/// column.
std::vector<std::size_t> named_columns(const Row& row, const Schema& schema) {
  std::vector<std::size_t> columns;
  for (const auto& names : schema.names) {
    auto field = row.end();
    for (const std::string& name : names) {
      if (field == row.end()) field = std::ranges::find(row, name, lower_case);
    }
    if (field == row.end()) break;
    columns.push_back(field - row.begin());
  }
  return columns;
}

class Finder {
 public:
  Finder(Source& source, Schema schema, const ReadOptions& options,
         std::vector<std::string>& warnings)
      : source_(source),
        schema_(std::move(schema)),
        options_(options),
        warnings_(warnings),
        sample_(first_lines(source, options.skip, schema_)) {
    dialect_.delimiter =
        options.delimiter ? *options.delimiter : find_delimiter(source, sample_, schema_);
    for (const Sample& line : sample_) rows_.push_back(row_of(line, dialect_.delimiter));
  }

  Dialect find() {
    const std::vector<std::size_t> numbered = chosen_columns();
    const bool by_name = !options_.columns.empty() && numbered.empty();
    if (options_.unweighted && schema_.names.size() > schema_.nodes)
      schema_.names.resize(schema_.required = schema_.nodes);
    if (options_.no_header || !take_header()) {
      if (by_name)
        source_.refuse(line(0), fmt::format("{}: no header row has the columns {}",
                                            option("columns"), fmt::join(options_.columns, ", ")));
      lay_out_by_place(!numbered.empty());
    }
    if (!numbered.empty()) dialect_.columns = numbered;
    dialect_.columns.resize(std::min(dialect_.columns.size(), schema_.names.size()));
    dialect_.min_fields = std::ranges::max(dialect_.columns) + 1;
    return dialect_;
  }

 private:
  std::uint64_t line(std::size_t row) const { return sample_[row].after.number; }

  /// Returns the columns of ReadOptions::columns if they are all numbers. Otherwise they are names,
  /// which replace the schema's names, and the result is empty.
  std::vector<std::size_t> chosen_columns() {
    std::vector<std::size_t> numbered;
    for (const std::string& column : options_.columns) {
      std::size_t number = 0;
      if (std::from_chars(column.data(), column.data() + column.size(), number).ptr ==
              column.data() + column.size() &&
          number > 0)
        numbered.push_back(number - 1);
    }
    if (numbered.size() == options_.columns.size()) return numbered;
    schema_.names.clear();
    for (const std::string& column : options_.columns)
      schema_.names.push_back({lower_case(trimmed(column))});
    schema_.required = schema_.names.size();
    return {};
  }

  bool take_header() {
    for (std::size_t i = 0; i < std::min<std::size_t>(rows_.size(), 20); ++i) {
      const Row& row = rows_[i];
      const std::vector<std::size_t> columns = named_columns(row, schema_);
      if (columns.size() < schema_.required) continue;
      const bool usual =
          lower_case(row[columns.front()]) == schema_.names.front().front() && schema_.nodes > 1;
      // Words such as "from" and "to" may also stand in a title, or name nodes.
      const bool under_data =
          std::ranges::count(rows_ | std::views::take(i), row.size(), &Row::size) > 0;
      const bool too_wide = i + 1 < rows_.size() && !rows_[i + 1].empty() &&
                            rows_[i + 1].size() <= columns[schema_.required - 1];
      if (!usual && (under_data || too_wide)) continue;
      if (i > 0) {
        warnings_.push_back(source_.warning(
            line(0),
            fmt::format("{}{} read as a title, since a header follows",
                        cited(trimmed(sample_[0].text)),
                        i == 1 ? " is" : fmt::format(" and all up to line {} are", line(i - 1)))));
      }
      dialect_.header = row;
      dialect_.columns = columns;
      dialect_.max_fields = row.size();
      dialect_.model_line = line(i);
      source_.head() = sample_[i].after;
      if (columns.size() < schema_.names.size() && options_.columns.empty())
        account_for_other_columns(i);
      return true;
    }
    return false;
  }

  /// Called when the header names no weight column. Another column of numbers may still be the
  /// weight.
  void account_for_other_columns(std::size_t header) {
    const Row& names = rows_[header];
    const Row& next = rows_[std::min(header + 1, rows_.size() - 1)];
    for (std::size_t i = 0; i < std::min(names.size(), next.size()); ++i) {
      if (std::ranges::count(dialect_.columns, i) > 0 || !is_number(next[i])) continue;
      if (!schema_.takes_options) return dialect_.columns.push_back(i);
      warnings_.push_back(source_.warning(
          line(header), fmt::format("column {} is ignored; {} can make it the weight",
                                    cited(names[i]), option("columns"))));
    }
  }

  void lay_out_by_place(bool chosen) {
    const Row& first = rows_.front();
    dialect_.model_line = line(0);
    dialect_.columns.resize(std::clamp(first.size(), schema_.required, schema_.names.size()));
    std::iota(dialect_.columns.begin(), dialect_.columns.end(), 0);
    if (!chosen && !options_.unweighted) dialect_.max_fields = dialect_.columns.size();
    if (!schema_.takes_options || options_.no_header || chosen || rows_.size() < 2 || first.empty())
      return;
    const auto numeric = [](const Row& row) {
      return row.size() >= 2 && is_number(row[0]) && is_number(row[1]);
    };
    const bool words_over_numbers = std::ranges::none_of(first, is_number) &&
                                    std::ranges::all_of(rows_ | std::views::drop(1), numeric);
    if (words_over_numbers ||
        (first.size() != rows_[1].size() && rows_[1].size() == rows_.back().size() &&
         std::ranges::none_of(first, is_number) && rows_.size() > 2 && !options_.unweighted)) {
      source_.refuse(
          line(0),
          fmt::format(
              "{} is unlike the rows under it, and names no source and target; if it is a title or "
              "a header, skip it with {}, and if it is an edge, use {}",
              cited(trimmed(sample_[0].text)), option("skip", std::to_string(line(0))),
              option("no_header")));
    }
  }

  Source& source_;
  Schema schema_;
  const ReadOptions& options_;
  std::vector<std::string>& warnings_;
  std::vector<Sample> sample_;
  std::vector<Row> rows_;
  Dialect dialect_;
};

}  // namespace

void Dialect::require_width(std::size_t fields, const Schema& schema) const {
  if (fields >= min_fields && fields <= max_fields) return;
  std::vector<std::string> column_names(columns.size());
  for (std::size_t i = 0; i < column_names.size(); ++i) column_names[i] = schema.names[i].front();
  const std::map<char, std::string> names{
      {' ', "blanks"}, {'\t', "tabs"}, {',', "commas"}, {';', "semicolons"}, {'|', "bars"}};
  std::string hint = fmt::format("; {} ignores weights", option("unweighted"));
  if (fields < schema.required)
    hint = fmt::format("; see {}, and {} for a title", option("delimiter"), option("skip"));
  if (fields > max_fields) {
    hint = fmt::format("; quote a name or a number that holds the delimiter, or see {} and {}",
                       option("columns"), option("unweighted"));
  }
  if (header.empty() && fields > 0)
    hint +=
        fmt::format("; for rows of a node and its neighbours, use {}", option("adjacency_list"));
  throw Fault(fmt::format("{} field{} when split at {}, but line {} shows that a row {} {} ({}){}",
                          fields, fields == 1 ? "" : "s",
                          names.contains(delimiter) ? names.at(delimiter) : cited({&delimiter, 1}),
                          model_line, fields < min_fields ? "needs" : "has at most",
                          fields < min_fields ? min_fields : max_fields,
                          fmt::join(column_names, ", "), schema.takes_options ? hint : ""));
}

Dialect find_dialect(Source& source, const Schema& schema, const ReadOptions& options,
                     std::vector<std::string>& warnings) {
  return Finder(source, schema, options, warnings).find();
}

}  // namespace gpuassay::graph
