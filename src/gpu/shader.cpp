#include "gpu/shader.hpp"

#include <fmt/format.h>
#include <inja/inja.hpp>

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

}  // namespace

std::string Shader::key() const {
  return fmt::format("{}\n{}\n{}\n{}", source.name, label, inputs_writable,
                     to_json(values).dump(-1, ' ', false, inja::json::error_handler_t::replace));
}

std::string Shader::render() const {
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
