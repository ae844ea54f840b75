// Reads a text file, plain or gzipped, in blocks of whole lines that are parsed in parallel.
#pragma once

#include <deque>
#include <stdexcept>

#include "base/options.hpp"
#include "base/text.hpp"
#include "gpuassay/graph_file.hpp"
#include "graph/files/decompressor.hpp"

namespace gpuassay::graph {

/// A mistake in the line that was taken last. Source adds the file name and the line number.
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

using base::is_blank;
using base::lower_case;
using base::option;
using base::trimmed;

/// Returns `text` in quotes, shortened if it is long, for use in a message.
std::string cited(std::string_view text);

/// `text` without the blanks and line breaks around it.
std::string_view without_space(std::string_view text);

inline bool starts_as_comment(std::string_view text) {
  return text.starts_with('#') || text.starts_with('%');
}

/// Hands out the lines of a block of text, one at a time.
struct Lines {
  std::string_view rest;
  char ending = '\n';
  /// The number of the line that was taken last.
  std::uint64_t number = 0;
  bool has_comments = true;

  std::string_view take() {
    std::string_view line = rest.substr(0, rest.find(ending));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    ++number;
    // Files that were joined into one each keep their byte-order mark.
    if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
    return line;
  }

  /// Takes the next line that is neither blank nor a comment. Comments go to `on_comment`.
  template <class OnComment>
  bool next(std::string_view& line, const OnComment& on_comment) {
    while (!rest.empty()) {
      line = take();
      const std::string_view text = trimmed(line);
      if (text.empty()) continue;
      if (!has_comments || !starts_as_comment(text)) return true;
      on_comment(text);
    }
    return false;
  }

  bool next(std::string_view& line) {
    return next(line, [](std::string_view /*comment*/) {});
  }
};

class Source {
 public:
  explicit Source(base::InputStream input,
                  std::function<void(const ReadProgress&)> on_progress = {});

  /// The file's first bytes, until anything else has been read.
  std::string_view start() const { return carried_; }
  /// For a file that is not read by lines: its next bytes, which are empty at the end.
  std::string_view take_bytes();

  /// The head is the first block. Lines that the caller takes from it are skipped by `parse_all`.
  Lines& head();
  /// Replaces the used-up head with the next block. Returns false at the end of the file.
  bool refill_head();
  /// For reading on one thread: takes the next line of the head, and refills the head as needed.
  bool take_line(std::string_view& line);

  /// The size of the text that has been read so far, after any decompression.
  std::uint64_t text_bytes() const { return text_bytes_; }
  /// Reports progress. Throws too_large for more edges than a graph can have.
  void report(std::uint64_t edges) const;

  const std::string& name() const { return file_.input().name(); }
  /// These two throw invalid_argument, with the file's name in the message.
  [[noreturn]] void refuse(const std::string& cause) const;
  [[noreturn]] void refuse(std::uint64_t line, const std::string& cause) const;
  /// A warning in the same form.
  std::string warning(std::uint64_t line, const std::string& text) const;

  /// Sets how many edges the file declares. Progress reports never give a lower number.
  void expect_edges(std::uint64_t count) { declared_edges_ = count; }

  /// Calls `parse` for each block, on all cores. `parse` gets a Part to fill, the block's lines
  /// (numbered within the block) and the block's index, and returns how many edges it found. If any
  /// call throws a Fault, the earliest Fault in the file is thrown as invalid_argument. Each Part's
  /// `lines_before` is set at the end.
  template <class Part, class Parse>
  std::deque<Part> parse_all(const Parse& parse) {
    std::deque<Part> parts;
    const auto before = parse_blocks([&](std::size_t index) {
      return [&parse, &part = parts.emplace_back(), index](Lines& lines) {
        return parse(part, lines, index);
      };
    });
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i].lines_before = before[i];
    return parts;
  }

 private:
  using Parser = std::function<std::size_t(Lines&)>;

  std::vector<std::uint64_t> parse_blocks(const std::function<Parser(std::size_t)>& parser_for);
  void fill(std::string& block);
  void read(std::string& block);

  Decompressor file_;
  std::function<void(const ReadProgress&)> on_progress_;
  std::uint64_t declared_edges_ = 0;
  std::uint64_t text_bytes_ = 0;
  bool has_head_ = false;
  bool ended_ = false;
  /// The unfinished line after the last block.
  std::string carried_;
  std::string head_text_;
  Lines head_;
};

}  // namespace gpuassay::graph
