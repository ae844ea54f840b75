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
  const Output output({{"--init", spec}}, {{shader}});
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

/// Replaces the file of --wgsl with one for each winning shader, and adds the shaders to `forms`.
/// Where there are several, each has its label before the file's extension. Standard output gets
/// them all.
void name_winners(const workflow::KernelResult& done, FileTargets& files, Forms& forms) {
  const FileTarget path = std::exchange(files["--wgsl"], std::nullopt);
  if (!path) return;
  if (done.winning_shaders.empty()) complain("--wgsl: there is no winner to write");
  const bool is_one_stream = !native::destination_of(*path).is_whole_file();
  std::map<std::string, std::string> texts;
  if (is_one_stream) files["--wgsl"] = path;
  if (is_one_stream) texts["--wgsl"] = "";
  for (const auto& [label, wgsl] : done.winning_shaders) {
    const bool has_own_file = !label.empty() && !is_one_stream;
    const std::string flag = has_own_file ? "--wgsl, for " + label : "--wgsl";
    fs::path file = *path;
    if (has_own_file) file.replace_extension("." + label + file.extension().string());
    if (has_own_file) complain("writing " + file.string());
    files[flag] = file.string();
    texts[flag] += wgsl;
  }
  for (const auto& text : texts) forms[text.first] = [wgsl = text.second] { return wgsl; };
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
  OutputRules rules;
  const auto protect = [&](const std::vector<std::string>& inputs) {
    rules.inputs = inputs;
    Output::refuse_bad_files(card.files, rules);
  };
  const workflow::KernelResult done = workflow::kernel({.spec = arguments.spec,
                                                        .axes = arguments.axes,
                                                        .options = card.options,
                                                        .search_time = arguments.search_time,
                                                        .search_count = arguments.search_count,
                                                        .on_inputs = protect},
                                                       measuring_front(hooks));
  FileTargets files = card.files;
  Forms forms{{"--junit", [&] { return report::kernel_junit(done.result); }}};
  name_winners(done, files, forms);
  // A winner's file may turn out to be an input. The measurements are saved all the same.
  const auto refusal = workflow::error_from([&] { Output::refuse_bad_files(files, rules); });
  if (refusal) {
    complain(refusal->what());
    std::erase_if(files, [](const auto& file) { return file.first.starts_with("--wgsl"); });
  }
  const int code = report_measurement(done, Output(files, rules), forms);
  return code == exit_done && refusal ? exit_bad_input : code;
}

}  // namespace gpuassay::cli
