#include "gpu/shader.hpp"

#include <fmt/format.h>
#include <inja/inja.hpp>

#include "base/text.hpp"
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

std::string key_of(const UserCode& code) {
  std::string key = code.entry;
  for (const auto& [name, value] : code.constants) key += fmt::format(" {}={}", name, value);
  // The same WGSL needs another pipeline for another kind of texture or sampler.
  for (const Slot& slot : code.slots) {
    key.append(slot.linear ? " linear" : " ");
    if (slot.format != nullptr) key += slot.format->name;
  }
  return key + "\n" + code.identity;
}

}  // namespace

std::uint64_t hash_text(std::string_view text) {
  std::uint64_t value = 0xcbf29ce484222325;
  for (const unsigned char byte : text) value = (value ^ byte) * 0x100000001b3;
  return value;
}

std::string Shader::key() const {
  const std::string code = user ? key_of(*user) : "";
  std::string templates(source.name);
  for (const ShaderTemplate& part : parts) templates.append(" ").append(part.name);
  return fmt::format("{}\n{}\n{} {}\n{}\n{}", templates, label, inputs_writable, subgroups,
                     to_json(values).dump(-1, ' ', false, inja::json::error_handler_t::replace),
                     code);
}

std::string Shader::render() const {
  if (user) return user->source().wgsl;
  inja::Environment environment;
  environment.set_trim_blocks(true);
  environment.set_lstrip_blocks(true);
  environment.set_search_included_templates_in_files(false);
  inja::json data = to_json(values);
  data["builtins"] =
      "@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) id: vec3u,\n"
      "        @builtin(num_workgroups) groups: vec3u";
  data["has_subgroups"] = subgroups;
  std::string whole(subgroups ? "enable subgroups;\n" : "");
  whole.append(source.text);
  for (const ShaderTemplate& part : parts) whole.append("\n").append(part.text);
  try {
    std::string wgsl = environment.render(whole, data);
    if (inputs_writable) wgsl = base::replaced(wgsl, "<storage, read>", "<storage, read_write>");
    return fmt::format("{}\n{}", wgsl, wgsl::common.text);
  } catch (const inja::InjaError& error) {
    throw Error(ErrorCode::shader_compile, fmt::format("shader {}: {}", name(), error.what()));
  }
}

}  // namespace gpuassay::gpu
