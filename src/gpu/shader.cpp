#include "gpu/shader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <inja/inja.hpp>

#include <charconv>
#include <numeric>
#include <regex>

#include "gpu/common.wgsl.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::gpu {
namespace {

inja::json to_json(const std::map<std::string, ShaderValue>& values) {
  auto json = inja::json::object();
  for (const auto& entry : values) {
    std::visit([&](const auto& value) { json[entry.first] = value; }, entry.second);
  }
  return json;
}

constexpr char marker = '\x01';

/// Starts each line that begins outside a tag with its index, between markers. Inja's range has no
/// limit and cannot be replaced, so calls of it are renamed.
std::string with_line_markers(std::string_view text) {
  std::string marked;
  std::size_t index = 0;
  bool in_tag = false;
  for (const std::string_view line : lines_of(text)) {
    if (!in_tag) marked += fmt::format("{0}{1}{0}", marker, index);
    for (std::size_t i = 0; i < line.size(); ++i) {
      const std::string_view pair = line.substr(i, 2);
      in_tag = in_tag ? pair != "}}" && pair != "%}" : pair == "{{" || pair == "{%";
      const bool starts_word =
          i == 0 ||
          (std::isalnum(static_cast<unsigned char>(line[i - 1])) == 0 && line[i - 1] != '_');
      if (in_tag && starts_word && line.substr(i).starts_with("range(")) marked += "limited_";
      marked += line[i];
    }
    marked += '\n';
    ++index;
  }
  return marked;
}

Rendered without_line_markers(std::string_view marked) {
  Rendered rendered;
  std::size_t origin = 0;
  for (std::string_view line : lines_of(marked)) {
    for (std::size_t at = line.find(marker); at != std::string_view::npos; at = line.find(marker)) {
      rendered.wgsl += line.substr(0, at);
      const char* const end = std::from_chars(&line[at] + 1, line.data() + line.size(), origin).ptr;
      line.remove_prefix(std::min<std::size_t>(end + 1 - line.data(), line.size()));
    }
    rendered.wgsl += fmt::format("{}\n", line);
    rendered.origins.push_back(origin);
  }
  return rendered;
}

}  // namespace

std::string Shader::key() const {
  const std::string code =
      user ? fmt::format("{}\n{}\n{}", user->entry, user->overrides, user->text) : "";
  return fmt::format("{}\n{}\n{}\n{}\n{}", source.name, label, inputs_writable,
                     to_json(values).dump(-1, ' ', false, inja::json::error_handler_t::replace),
                     code);
}

Rendered Shader::render_user() const {
  const UserCode code = user.value_or(UserCode{});

  if (!code.templated) {
    Rendered plain{code.text, std::vector<std::size_t>(lines_of(code.text).size())};
    std::iota(plain.origins.begin(), plain.origins.end(), 0);
    return plain;
  }
  inja::Environment environment;
  environment.set_search_included_templates_in_files(false);
  std::int64_t turns_left = 1'000'000;
  environment.add_callback("limited_range", 1, [&](const inja::Arguments& arguments) {
    const double count = std::max(0.0, arguments.front()->get<double>());
    if (count > static_cast<double>(turns_left))
      throw Error(ErrorCode::invalid_argument,
                  code.file + ": the template's ranges are over the limit of 1,000,000 turns");
    std::vector<int> range(static_cast<std::size_t>(count));
    std::iota(range.begin(), range.end(), 0);
    turns_left -= std::ssize(range);
    return inja::json(range);
  });
  try {
    return without_line_markers(environment.render(with_line_markers(code.text), to_json(values)));
  } catch (const inja::InjaError& error) {
    throw Error(ErrorCode::invalid_argument, fmt::format("{}:{}: in the template: {}", code.file,
                                                         error.location.line, error.message));
  } catch (const inja::json::exception& error) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{}: in the template: {}", code.file, error.what()));
  }
}

std::string Shader::render() const {
  if (user) return render_user().wgsl;
  inja::Environment environment;
  environment.set_trim_blocks(true);
  environment.set_lstrip_blocks(true);
  environment.set_search_included_templates_in_files(false);
  inja::json data = to_json(values);
  data["builtins"] =
      "@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) id: vec3u,\n"
      "        @builtin(num_workgroups) groups: vec3u";
  try {
    std::string wgsl = environment.render(source.text, data);
    for (const ShaderTemplate& part : parts) wgsl += "\n" + environment.render(part.text, data);
    if (inputs_writable)
      wgsl = std::regex_replace(wgsl, std::regex("<storage, read>"), "<storage, read_write>");
    return fmt::format("{}\n{}", wgsl, wgsl::common.text);
  } catch (const inja::InjaError& error) {
    throw Error(ErrorCode::shader_compile, fmt::format("shader {}: {}", name(), error.what()));
  }
}

}  // namespace gpuassay::gpu
