// A text file, plain or gzipped, in blocks of whole lines that are parsed side by side.
#pragma once

#include <deque>
#include <stdexcept>

#include "gpuassay/graph_file.hpp"
#include "base/options.hpp"
#include "base/text.hpp"
#include "graph/files/decompressor.hpp"

namespace gpuassay::graph {

/// What is wrong with the line that was taken last. Source adds the file and the line's number.
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

using base::is_blank;
using base::lower_case;
using base::option;
using base::trimmed;

/// In quotes and cut short, for a message.
std::string cited(std::string_view text);

struct Lines {
  std::string_view rest;
  char ending = '\n';
  /// Of the line that was taken last.
  std::uint64_t number = 0;

  std::string_view take() {
    const std::string_view line = rest.substr(0, rest.find(ending));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    ++number;
    return line;
  }

  /// Takes the next line that is neither blank nor a comment.
  bool next(std::string_view& line) {
    while (!rest.empty()) {
      line = take();
      const std::string_view text = trimmed(line);
      if (!text.empty() && text.front() != '#' && text.front() != '%') return true;
    }
    return false;
  }
};

class Source {
 public:
  explicit Source(base::InputStream input, std::function<void(const ReadProgress&)> on_progress = {});

  /// The first block. Lines that are taken from it here are not parsed later.
  Lines& head() { return head_; }
  /// Replaces the head, once it is used up, with the next block. False at the end of the file.
  bool refill_head();

  const std::string& name() const { return file_.input().name(); }
  [[noreturn]] void refuse(const std::string& cause) const;
  [[noreturn]] void refuse(std::uint64_t line, const std::string& cause) const;

  /// Progress tells of this many edges at least.
  void expect_edges(std::uint64_t count) { declared_edges_ = count; }

  /// Calls `parse` for each block, on all cores. It gets a Part to fill, lines that are numbered
  /// within the block, and the block's index; it returns the edges that it found. The earliest
  /// Fault is refused. Each Part's `lines_before` is set at the end.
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
  void report(std::uint64_t edges) const;

  Decompressor file_;
  std::function<void(const ReadProgress&)> on_progress_;
  std::uint64_t declared_edges_ = 0;
  bool ended_ = false;
  /// The unfinished line after the last block.
  std::string carried_;
  std::string head_text_;
  Lines head_;
};

}  // namespace gpuassay::graph
