// Every file that a command writes goes through Output, which holds the rules on what may be
// replaced. docs/commands.md states them for users.
#pragma once

#include <string_view>

#include "cli/commands.hpp"
#include "cli/print.hpp"
#include "measure/result_json.hpp"
#include "native/save.hpp"
#include "report/exports.hpp"

namespace gpuassay::cli {

/// The result as text, in the table that suits the command that made it.
std::string terminal_report(const measure::Result& result);

/// The forms in which an answer can be saved. Maps each output flag, such as --csv, to the function
/// that makes the contents of its file.
using Forms = std::map<std::string, std::function<std::string()>>;

/// The HTML, CSV, Markdown and Google Benchmark forms of `files`, which must outlive the forms.
Forms forms_of(std::span<const measure::ResultFile> files);

struct OutputRules {
  /// The files that the command reads. "-" is standard input.
  std::vector<std::string> inputs{};
  /// Set by `compare` and `fleet`, whose JSON may no more replace a result file than HTML may.
  bool json_is_a_report = false;
};

/// A command's answer, as text and in the forms that its flags ask for.
class Output {
 public:
  /// Refuses at once a file that cannot be written, that is an input, that two flags lead to, or
  /// that holds a result and would get a report.
  explicit Output(const FileTargets& flags, const OutputRules& rules = {});
  explicit Output(const FileTarget& json) : Output(FileTargets{{"--json", json}}) {}

  /// Throws what the constructor would.
  static void refuse_bad_files(const FileTargets& flags, const OutputRules& rules) {
    [[maybe_unused]] const Output trial(flags, rules);
  }

  /// Saves together the forms that were asked for. Then prints `text`, unless a form went to
  /// standard output instead. Reports any failure, and returns the exit code.
  int try_deliver(std::string_view text, const Forms& forms) const;

  int deliver(std::string_view text, const Json& json) const {
    return try_deliver(text, {{"--json", [&] { return to_text(json); }}});
  }

  /// Delivers `result` in every form that was asked for. `more` adds forms that only one command
  /// has. A result in which nothing was measured replaces no earlier file. If the files cannot be
  /// saved, the result is kept in the temporary folder.
  int deliver_result(const measure::Result& result, Forms more = {}) const;

  /// Saves the result so far to the --json file, in case this process is killed.
  void checkpoint(const measure::Result& so_far) const;

  /// Whether a form goes to standard output.
  bool replaces_text() const { return replaces_text_; }

 private:
  /// Reports any failure, and returns the exit code, or nothing if all is saved.
  std::optional<int> failure_to_save(const Forms& forms) const;
  int then_print(std::optional<int> failure, std::string_view text) const;

  /// Each flag's file, as the user named it.
  std::map<std::string, std::string> names_;
  bool replaces_text_ = false;
};

}  // namespace gpuassay::cli
