// Standard output holds the answer; progress and messages go to standard error.
#pragma once

#include <string_view>

#include "cli/commands.hpp"
#include "measure/result_json.hpp"
#include "report/text.hpp"

namespace gpuassay::cli {

/// With colour only on a terminal, and never under NO_COLOR.
report::Style style_for(std::FILE* stream);

/// Writes "gpuassay: `message`" to standard error.
void complain(std::string_view message);

/// Throws Error (io) if the text cannot be written, unless the reader has closed the pipe.
void print(std::string_view text);

/// A command's answer, as text and as JSON.
class Output {
 public:
  /// Refuses an unwritable path at once.
  explicit Output(JsonTarget json);

  /// Saves the JSON if it was asked for, and prints the text unless the JSON takes its place. If
  /// the file cannot be written, the text is printed all the same before the error is thrown.
  void deliver(std::string_view text, const Json& json) const;

 private:
  JsonTarget json_;
};

}  // namespace gpuassay::cli
