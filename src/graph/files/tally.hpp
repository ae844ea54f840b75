#pragma once

#include <fmt/format.h>

#include "graph/files/source.hpp"

namespace gpuassay::graph {

/// Counts the places in a file that call for the same warning, and remembers the first.
class Tally {
 public:
  void add(std::uint64_t line, std::string_view text) {
    if (count_++ > 0) return;
    line_ = line;
    cited_ = cited(text);
  }

  /// Adds what `later` counted in the next block of the file.
  void merge(const Tally& later, std::uint64_t lines_before) {
    if (count_ == 0) {
      line_ = lines_before + later.line_;
      cited_ = later.cited_;
    }
    count_ += later.count_;
  }

  /// If anything was counted, adds a warning that quotes the first place and goes on with
  /// `verdict`.
  void warn(const Source& source, const std::string& verdict,
            std::vector<std::string>& warnings) const {
    if (count_ == 0) return;
    const std::string more = count_ > 1 ? fmt::format(" (and {} more)", count_ - 1) : "";
    warnings.push_back(source.warning(line_, fmt::format("{}{} {}", cited_, more, verdict)));
  }

 private:
  std::uint64_t count_ = 0;
  std::uint64_t line_ = 0;
  std::string cited_;
};

}  // namespace gpuassay::graph
