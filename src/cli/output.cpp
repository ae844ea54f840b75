#include "cli/output.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/options.hpp"
#include "cli/exit_code.hpp"
#include "native/machine.hpp"
#include "native/write_file.hpp"
#include "report/check_table.hpp"
#include "report/ranking_table.hpp"
#include "report/table.hpp"

namespace gpuassay::cli {

report::Style style_for(std::FILE* stream) {
  const char* const no_colour = std::getenv("NO_COLOR");
  return {.colour = native::terminal_width(stream) && (no_colour == nullptr || *no_colour == '\0')};
}

void complain(std::string_view message) {
  const std::string named = base::with_options_named(message, base::as_flag);
  std::fputs(fmt::format("gpuassay: {}\n", base::printable_lines(named)).c_str(), stderr);
}

void warn(std::string_view warning) {
  complain("warning: " + base::printable(base::with_options_named(warning, base::as_flag)));
}

void print(std::string_view text) {
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (!written && errno != EPIPE) {
    throw Error(ErrorCode::io,
                fmt::format("cannot write standard output: {}", std::strerror(errno)));
  }
}

std::string terminal_report(const measure::Result& result) {
  if (!result.adapter) return {};
  const report::Style style = style_for(stdout);
  if (result.kind == "check") return report::check_table(result, style);
  return result.kind == "kernel" ? report::ranking_table(result, style)
                                 : report::result_table(result, style);
}

Forms forms_of(std::span<const measure::ResultFile> files) {
  return {{"--html", [=] { return report::html(files); }},
          {"--csv", [=] { return report::csv(files); }},
          {"--markdown", [=] { return report::markdown(files); }},
          {"--gbench", [=] { return report::gbench(files); }}};
}

Output::Output(const FileTargets& flags) {
  for (const auto& [flag, path] : flags) {
    if (!path) continue;
    if (path->empty()) throw Error(ErrorCode::invalid_argument, flag + " needs a file name, or -");
    for (const auto& [other, taken] : paths_) {
      if (taken == *path)
        throw Error(ErrorCode::invalid_argument,
                    fmt::format("{} and {} cannot both write to {}", other, flag, taken));
    }
    try {
      if (*path != "-") native::require_writable(*path);
    } catch (const Error& error) {
      throw Error(error.code(), fmt::format("{}: {}", flag, error.what()));
    }
    paths_[flag] = *path;
  }
}

int Output::deliver_result(const measure::Result& result, Forms more) const {
  const measure::ResultFile file{"", result};
  more.merge(forms_of({&file, 1}));
  more["--json"] = [&] { return to_text(result); };
  return try_deliver(terminal_report(result), more);
}

void Output::checkpoint(const Json& json) const {
  const auto path = paths_.find("--json");
  std::error_code unknown;
  // Checkpoints go only to regular files, since a pipe or a device would receive several results.
  if (path == paths_.end() || path->second == "-" ||
      std::filesystem::is_other(path->second, unknown))
    return;
  try {
    native::replace_file(path->second, to_text(json));
  } catch (const Error& error) {
    complain(error.what());
  }
}

int Output::try_deliver(std::string_view text, const Forms& forms) const {
  int code = exit_done;
  const auto attempt = [&](const std::function<void()>& write) {
    try {
      write();
    } catch (const Error& error) {
      complain(error.what());
      code = exit_code(error.code());
    }
  };
  std::string shown(text);
  for (const auto& target : paths_) {
    if (target.second == "-") {
      shown = forms.at(target.first)();
    } else {
      attempt([&] { native::replace_file(target.second, forms.at(target.first)()); });
    }
  }
  attempt([&] { print(shown); });
  return code;
}

Output output_protecting_inputs(const std::vector<std::string>& inputs, const FileTargets& files) {
  for (const auto& [flag, path] : files) {
    for (const std::string& input : inputs) {
      std::error_code missing;
      if (!path || !std::filesystem::equivalent(*path, input, missing)) continue;
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("{}: {} is an input, and would be lost", flag, *path));
    }
  }
  return Output(files);
}

}  // namespace gpuassay::cli
