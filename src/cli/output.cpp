#include "cli/output.hpp"

#include <fmt/format.h>

#include <array>

#include "cli/exit_code.hpp"
#include "report/check_table.hpp"
#include "report/html.hpp"
#include "report/ranking_table.hpp"
#include "report/table.hpp"
#include "workflow/catalogue.hpp"

namespace gpuassay::cli {
namespace {

using native::Destination;
using workflow::error_from;

/// Whether the file holds a result, even a damaged one or one of another version.
bool holds_result(const Destination& file) {
  if (!file.is_whole_file() || !file.facts) return false;
  bool found = false;
  error_from([&] {
    // Most files are told by their first character, and need not be read whole.
    std::array<char, 64> block{};
    const std::string_view start(block.data(), base::Files().open(file.path).read(block));
    const std::size_t first = start.find_first_not_of("\xef\xbb\xbf \t\r\n");
    if (first == std::string_view::npos || start[first] != '{') return;
    const std::string text = base::Files().read(file.path, measure::max_result_bytes);
    found = text.find(R"("gpuassay-result")") != std::string::npos;
  });
  return found;
}

/// Whether the result says anything about the device: a figure, a wrong answer or a verdict.
bool has_findings(const measure::Result& result) {
  const auto row_tells = [](const measure::Row& row) {
    return !row.auxiliary && (row.figures() || row.status == measure::Status::wrong);
  };
  const auto check_tells = [](const measure::Check& check) {
    return check.status != measure::Verdict::skipped;
  };
  return std::ranges::any_of(result.rows, row_tells) ||
         std::ranges::any_of(result.checks, check_tells) ||
         (result.self_check && !result.self_check->ok());
}

/// Whether replacing the file would lose anything. The record of another failed run does not count.
bool is_worth_keeping(const std::string& name) {
  bool worth = false;
  error_from([&] {
    const Destination file = native::destination_of(name);
    worth = file.is_whole_file() && file.facts && file.facts->bytes > 0;
    if (holds_result(file)) worth = has_findings(measure::read_result({}, name));
  });
  return worth;
}

void refuse_if_input(const Destination& file, const std::vector<std::string>& inputs) {
  if (!file.facts || file.facts->kind != native::FileFacts::Kind::regular) return;
  for (const std::string& input : inputs) {
    std::optional<native::FileFacts> read;
    // An input that cannot be looked at is reported when it is read.
    error_from([&] {
      read = input == "-" ? native::facts_of_descriptor(native::standard_input)
                          : native::facts_of(input);
    });
    if (!file.facts->is_same_as(read)) continue;
    throw Error(ErrorCode::invalid_argument,
                file.name == "-" ? fmt::format("standard output goes to {}, which is an input",
                                               input == "-" ? "the file on standard input" : input)
                                 : fmt::format("{} is an input, and would be lost", file.name));
  }
}

/// A long measurement should not be lost because one of its files could not be written.
void keep_elsewhere(const measure::Result& result) {
  std::error_code no_folder;
  const std::filesystem::path folder = std::filesystem::temp_directory_path(no_folder);
  if (no_folder) return;
  const std::string name = native::unused_path(folder, "gpuassay-result-", ".json").string();
  error_from([&] {
    native::save_together(std::array{native::Document{{name, name}, to_text(result)}});
    complain("the result is kept in " + name);
  });
}

}  // namespace

std::string terminal_report(const measure::Result& result) {
  if (!result.adapter) return {};
  const report::Style style = style_for(stdout);
  if (result.kind == "check") return report::check_table(result, style);
  return result.kind == "kernel" ? report::ranking_table(result, style)
                                 : report::result_table(result, style);
}

Forms forms_of(std::span<const measure::ResultFile> files) {
  return {{"--html", [=] { return report::html(files, workflow::benchmark_notes()); }},
          {"--csv", [=] { return report::csv(files); }},
          {"--markdown", [=] { return report::markdown(files); }},
          {"--gbench", [=] { return report::gbench(files); }}};
}

Output::Output(const FileTargets& flags, const OutputRules& rules) {
  refuse_if_input(native::destination_of("-"), rules.inputs);
  std::map<std::string, Destination> taken;
  for (const auto& [flag, name] : flags) {
    if (!name) continue;
    if (name->empty()) throw Error(ErrorCode::invalid_argument, flag + " needs a file name, or -");
    Destination file;
    try {
      file = native::destination_of(*name);
      refuse_if_input(file, rules.inputs);
      native::require_writable(file);
    } catch (const Error& error) {
      throw Error(error.code(), fmt::format("{}: {}", flag, error.what()));
    }
    if ((flag != "--json" || rules.json_is_a_report) && holds_result(file)) {
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("{0}: {1} is a result file, and would be lost; put the name of a new "
                              "file straight after {0}",
                              flag, *name));
    }
    for (const auto& [other_flag, other] : taken) {
      if (other.name == *name || (file.is_whole_file() && file.is_same_file(other)))
        throw Error(ErrorCode::invalid_argument,
                    fmt::format("{} and {} cannot both write to {}", other_flag, flag, other.name));
    }
    replaces_text_ |= file.descriptor == native::standard_output;
    names_[flag] = *name;
    taken[flag] = std::move(file);
  }
}

int Output::try_deliver(std::string_view text, const Forms& forms) const {
  return then_print(failure_to_save(forms), text);
}

int Output::deliver_result(const measure::Result& result, Forms more) const {
  const measure::ResultFile file{"", result};
  more.merge(forms_of({&file, 1}));
  more["--json"] = [&] { return to_text(result); };
  const bool measured = has_findings(result);
  Output chosen = *this;
  for (const auto& [flag, name] : names_) {
    if (measured || !is_worth_keeping(name)) continue;
    complain(fmt::format("{} is left as it was, because nothing was measured", name));
    chosen.names_.erase(flag);
  }
  const std::optional<int> failure = chosen.failure_to_save(more);
  const auto json = names_.find("--json");
  if (failure && measured && json != names_.end() && json->second != "-") keep_elsewhere(result);
  return then_print(failure, terminal_report(result));
}

void Output::checkpoint(const measure::Result& so_far) const {
  const auto json = names_.find("--json");
  if (json == names_.end() || !has_findings(so_far)) return;
  const std::optional<Error> failure = error_from([&] {
    // A pipe, a device or a log would receive several results.
    if (const Destination file = native::destination_of(json->second); file.is_whole_file())
      native::save_together(std::array{native::Document{file, to_text(so_far)}});
  });
  if (failure) complain(failure->what());
}

std::optional<int> Output::failure_to_save(const Forms& forms) const {
  std::vector<native::Document> documents;
  const auto report_failure = [&](const std::string& cause) {
    const bool spared = documents.size() > 1 && std::ranges::any_of(documents, [](const auto& one) {
                          return one.destination.is_whole_file();
                        });
    complain(cause + (spared ? "; so no file was changed" : ""));
  };
  try {
    for (const auto& [flag, name] : names_) {
      std::string content = forms.at(flag)();
      documents.push_back({native::destination_of(name), std::move(content)});
    }
    native::save_together(documents);
    return std::nullopt;
  } catch (const Error& error) {
    report_failure(error.what());
    return exit_code(error.code());
  } catch (const base::Stopped&) {
    // The signal decides the exit code.
    report_failure("interrupted while a write was blocked");
    return exit_done;
  }
}

int Output::then_print(std::optional<int> failure, std::string_view text) const {
  if (const auto error = error_from([&] { print(replaces_text_ ? "" : text); })) {
    complain(error->what());
    return exit_code(error->code());
  }
  return failure.value_or(exit_done);
}

}  // namespace gpuassay::cli
