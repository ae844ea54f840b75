// The command `kernel`, which tunes a spec's kernel or writes a spec to start from.
#include <fmt/format.h>

#include "cli/exit_code.hpp"
#include "cli/file_names.hpp"
#include "cli/measure_commands.hpp"
#include "report/junit.hpp"

namespace gpuassay::cli {
namespace {

namespace fs = std::filesystem;

int write_starter_spec(const std::string& shader, std::string spec) {
  if (spec.empty()) spec = fs::path(shader).replace_extension(".toml").string();
  const Output output = output_protecting_inputs({shader}, {{"--init", spec}});
  std::error_code missing;
  if (spec != "-" && fs::is_regular_file(spec, missing) && fs::file_size(spec, missing) > 0) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("--init: {} exists already; name another file after the shader, or - "
                            "for standard output",
                            spec));
  }
  const fs::path name = fs::proximate(shader, fs::absolute(spec).parent_path(), missing);
  const std::string text = workflow::starter_spec({}, shader, name.generic_string());
  const int code = output.try_deliver("", {{"--init", [&] { return std::string(text); }}});
  if (code == exit_done && spec != "-")
    complain(fmt::format("wrote {0}; check its guesses, and then run `gpuassay kernel {0}`", spec));
  return code;
}

/// Where there are several shaders, each gets its label before the file's extension.
int save_winners(const std::string& path, const workflow::KernelResult& done,
                 const std::vector<std::string>& inputs) {
  if (done.winning_shaders.empty()) complain("--wgsl: there is no winner to write");
  int code = exit_done;
  for (const auto& [label, wgsl] : done.winning_shaders) {
    fs::path file = path;
    if (!label.empty()) file.replace_extension("." + label + file.extension().string());
    try {
      const Output output = output_protecting_inputs(inputs, {{"--wgsl", file.string()}});
      code = std::max(code, output.try_deliver("", {{"--wgsl", [&text = wgsl] { return text; }}}));
      if (!label.empty()) complain("wrote " + file.string());
    } catch (const Error& error) {
      complain(error.what());
      code = exit_bad_input;
    }
  }
  return code;
}

}  // namespace

int kernel_command(const KernelArguments& arguments, const Hooks& hooks) {
  if (arguments.init) return write_starter_spec(*arguments.init, arguments.spec);
  if (arguments.spec.empty())
    throw Error(ErrorCode::invalid_argument,
                "SPEC is required; --init SHADER writes one (see --help)");
  if (arguments.spec.ends_with(".wgsl")) {
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format(
            "{0} is a shader, and not a spec; `gpuassay kernel --init {0}` writes a spec for it",
            arguments.spec));
  }
  const MeasureArguments card = for_each_card(arguments.measure).front();
  std::vector<std::string> inputs;
  const auto protect = [&](const std::vector<std::string>& paths) {
    output_protecting_inputs(inputs = paths, card.files);
  };
  // Winners go to files of their own, and no file is touched if there is no winner.
  FileTargets files = card.files;
  const FileTarget wgsl =
      files["--wgsl"] == "-" ? std::nullopt : std::exchange(files["--wgsl"], {});
  workflow::KernelResult done;
  const auto tune = [&](const workflow::Front& front) -> workflow::JobResult {
    return done = workflow::kernel({.spec = arguments.spec,
                                    .axes = arguments.axes,
                                    .options = card.options,
                                    .search_time = arguments.search_time,
                                    .search_count = arguments.search_count,
                                    .on_inputs = protect},
                                   front);
  };
  const auto all_winners = [&] {
    std::string text;
    for (const auto& shader : done.winning_shaders) text += shader.second;
    return text;
  };
  const int measured = measure_and_report(
      files, hooks, tune,
      {{"--junit", [&] { return report::kernel_junit(done.result); }}, {"--wgsl", all_winners}});
  const int saved = wgsl ? save_winners(*wgsl, done, inputs) : exit_done;
  return measured != exit_done ? measured : saved;
}

}  // namespace gpuassay::cli
