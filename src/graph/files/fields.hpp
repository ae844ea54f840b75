#pragma once

#include "graph/files/source.hpp"

namespace gpuassay::graph {

/// A line cut at a delimiter, for which a space stands for any run of blanks.
class Fields {
 public:
  explicit Fields(char delimiter) : delimiter_(delimiter) {}

  /// Takes off quotes, and leaves out empty fields at the end and a comment. Throws a Fault for a
  /// quote that is not closed. The fields last until the next call.
  const std::vector<std::string_view>& split(std::string_view line);

 private:
  std::string_view unquote(std::string_view& rest);

  char delimiter_;
  std::vector<std::string_view> fields_;
  std::string unquoted_;
};

}  // namespace gpuassay::graph
