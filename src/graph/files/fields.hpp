#pragma once

#include "graph/files/source.hpp"

namespace gpuassay::graph {

class UnclosedQuote : public Fault {
 public:
  UnclosedQuote() : Fault("a quote is not closed on its line") {}
};

/// Splits lines into fields at a delimiter. A space as the delimiter stands for any run of blanks.
class Fields {
 public:
  explicit Fields(char delimiter, bool has_comments = true)
      : delimiter_(delimiter), has_comments_(has_comments) {}

  /// Removes quotes, and drops a trailing comment and trailing empty fields. Throws a Fault for a
  /// quote that is not closed. The fields stay valid until the next call.
  const std::vector<std::string_view>& split(std::string_view line);

  /// The comment that the last call dropped, from its # on, or nothing.
  std::string_view comment() const { return comment_; }

 private:
  std::string_view unquote(std::string_view& rest);

  char delimiter_;
  bool has_comments_;
  std::string_view comment_;
  std::vector<std::string_view> fields_;
  std::string unquoted_;
};

}  // namespace gpuassay::graph
