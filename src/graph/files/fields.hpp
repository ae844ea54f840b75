#pragma once

#include "graph/files/source.hpp"

namespace gpuassay::graph {

/// Splits lines into fields at a delimiter. A space as the delimiter stands for any run of blanks.
class Fields {
 public:
  explicit Fields(char delimiter) : delimiter_(delimiter) {}

  /// Removes quotes, and drops a trailing comment and trailing empty fields. Throws a Fault for a
  /// quote that is not closed. The fields stay valid until the next call.
  const std::vector<std::string_view>& split(std::string_view line);

 private:
  std::string_view unquote(std::string_view& rest);

  char delimiter_;
  std::vector<std::string_view> fields_;
  std::string unquoted_;
};

}  // namespace gpuassay::graph
