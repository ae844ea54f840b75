// Standard output holds the answer; progress and messages go to standard error.
#pragma once

#include <string_view>

#include "cli/commands.hpp"
#include "measure/result_json.hpp"
#include "report/exports.hpp"
#include "report/text.hpp"

namespace gpuassay::cli {

/// The style for `stream`: colour only on a terminal, and never if NO_COLOR is set.
report::Style style_for(std::FILE* stream);

/// Writes "gpuassay: `message`" to standard error, with any options in it named as flags.
void complain(std::string_view message);
/// Like `complain`, but marks the message as a warning and keeps it to one line.
void warn(std::string_view warning);

/// Throws Error (io) if the text cannot be written, unless the reader has closed the pipe.
void print(std::string_view text);

/// The result as text, in the table that suits the command that made it.
std::string terminal_report(const measure::Result& result);

/// The forms in which an answer can be saved. Maps each output flag, such as --csv, to the function
/// that makes the contents of its file.
using Forms = std::map<std::string, std::function<std::string()>>;

/// The HTML, CSV, Markdown and Google Benchmark forms of `files`, which must outlive the forms.
Forms forms_of(std::span<const measure::ResultFile> files);

/// A command's answer, as text and in the forms that its flags ask for.
class Output {
 public:
  /// Refuses an unwritable path at once.
  explicit Output(const FileTargets& flags);
  explicit Output(const FileTarget& json) : Output(FileTargets{{"--json", json}}) {}

  /// Saves each form that was asked for, and prints `text` unless a form goes to standard output
  /// instead. A failed write is reported and does not stop the others. Returns the exit code.
  int try_deliver(std::string_view text, const Forms& forms) const;

  int deliver(std::string_view text, const Json& json) const {
    return try_deliver(text, {{"--json", [&] { return to_text(json); }}});
  }

  /// Delivers `result` in every form that was asked for. `more` adds forms that only one command
  /// has.
  int deliver_result(const measure::Result& result, Forms more = {}) const;

  /// Saves the result so far to the --json file, in case this process is killed.
  void checkpoint(const Json& json) const;

  /// Whether a form goes to standard output.
  bool replaces_text() const {
    return std::ranges::any_of(paths_, [](const auto& target) { return target.second == "-"; });
  }

 private:
  std::map<std::string, std::string> paths_;
};

/// The Output for `files`. Throws invalid_argument if any of `files` would overwrite an input.
Output output_protecting_inputs(const std::vector<std::string>& inputs, const FileTargets& files);

}  // namespace gpuassay::cli
