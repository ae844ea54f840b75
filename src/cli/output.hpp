// Standard output holds the answer; progress and messages go to standard error.
#pragma once

#include <string_view>

#include "cli/commands.hpp"
#include "measure/result_json.hpp"
#include "report/exports.hpp"
#include "report/text.hpp"

namespace gpuassay::cli {

/// With colour only on a terminal, and never under NO_COLOR.
report::Style style_for(std::FILE* stream);

/// Writes "gpuassay: `message`" to standard error, with any options in it named as flags.
void complain(std::string_view message);
/// The same for a warning, on one line.
void warn(std::string_view warning);

/// Throws Error (io) if the text cannot be written, unless the reader has closed the pipe.
void print(std::string_view text);

/// The table that suits its kind.
std::string terminal_report(const measure::Result& result);

/// From a flag to what makes its file.
using Forms = std::map<std::string, std::function<std::string()>>;

/// The exports of `files`, which must outlive them.
Forms forms_of(std::span<const measure::ResultFile> files);

/// A command's answer, as text and in the forms that its flags ask for.
class Output {
 public:
  /// Refuses an unwritable path at once.
  explicit Output(const FileTargets& flags);
  explicit Output(const FileTarget& json) : Output(FileTargets{{"--json", json}}) {}

  /// Saves each form that was asked for, and prints the text unless a form takes its place. A write
  /// that fails is complained of and spares the others. Returns the exit code.
  int try_deliver(std::string_view text, const Forms& forms) const;

  int deliver(std::string_view text, const Json& json) const {
    return try_deliver(text, {{"--json", [&] { return to_text(json); }}});
  }

  /// In all its forms, and in `more`.
  int deliver_result(const measure::Result& result, Forms more = {}) const;

  /// Saves what there is so far to the file of --json, in case this process is killed.
  void checkpoint(const Json& json) const;

  /// Whether a form goes to standard output.
  bool replaces_text() const {
    return std::ranges::any_of(paths_, [](const auto& target) { return target.second == "-"; });
  }

 private:
  std::map<std::string, std::string> paths_;
};

/// The Output for `files`. Throws invalid_argument if one of them would replace one of `inputs`.
Output output_sparing(const std::vector<std::string>& inputs, const FileTargets& files);

}  // namespace gpuassay::cli
