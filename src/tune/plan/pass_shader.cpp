#include "tune/plan/pass_shader.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace gpuassay::tune {
namespace {

using DeclarationKind = reflect::Declaration::Kind;

Macros macros_of(const Spec& spec, const PassSpec& pass, const measure::Fields& point) {
  Macros macros;
  for (const std::string& name : spec.defines) {
    const bool* const flag = std::get_if<bool>(&point.at(name));
    macros[name] = flag == nullptr ? measure::to_string(point.at(name)) : "1";
    if (flag != nullptr && !*flag) macros[name].reset();
  }
  for (const std::string& definition : pass.define) {
    const std::string text = Evaluator(point).filled_in(definition);
    const std::size_t sign = text.find('=');
    const std::string name(base::trimmed(std::string_view(text).substr(0, sign)));
    if (!reflect::is_name(name) || reflect::tokens_of(name).size() != 1)
      refuse_at(pass.origin, fmt::format("define: \"{}\" is not NAME or NAME=TEXT", text));
    macros[name] = sign == std::string::npos ? "1" : text.substr(sign + 1);
  }
  for (const auto& [name, text] : macros) {
    if (text && text->find('\n') != std::string::npos)
      refuse_at(pass.origin, fmt::format("the text of the macro {} must be one line", name));
  }
  return macros;
}

reflect::Overrides overrides_of(const Spec& spec, const PassSpec& pass,
                                const measure::Fields& point, const reflect::Module& module) {
  reflect::Overrides overrides;
  for (const measure::Axis& axis : spec.axes) {
    if (module.find(axis.name, DeclarationKind::override_constant) == nullptr ||
        !(axis.sizes_the_problem || spec.overrides.contains(axis.name)))
      continue;
    const measure::Field& value = point.at(axis.name);
    if (std::holds_alternative<std::string>(value))
      refuse_at(pass.origin, fmt::format("override {} takes numbers and bools, not \"{}\"",
                                         axis.name, measure::to_string(value)));
    overrides[axis.name] = measure::number(value);
  }
  return overrides;
}

const reflect::Declaration& entry_of(const PassSpec& pass, const reflect::Module& module) {
  const reflect::Declaration* const entry = module.find(pass.entry, DeclarationKind::function);
  if (entry == nullptr)
    refuse_at(pass.origin,
              fmt::format("{} has no function `{}` to be the entry", pass.file, pass.entry));
  return *entry;
}

}  // namespace

std::function<reflect::Source()> source_of(const Spec& spec, const PassSpec& pass,
                                           const measure::Fields& point) {
  return [shaders = spec.shaders, file = pass.file, macros = macros_of(spec, pass, point),
          values = spec.templated ? std::optional(point) : std::nullopt] {
    return shaders->source(file, macros, values);
  };
}

PassShader::PassShader(const Spec& spec, const PassSpec& pass_spec, const measure::Fields& point)
    : pass(pass_spec),
      source(source_of(spec, pass, point)),
      module(source()),
      overrides(overrides_of(spec, pass, point, module)),
      constants(module, overrides),
      types(constants),
      entry(entry_of(pass, module)),
      uses(uses_of(module, entry)),
      bound(bound_variables(constants, uses)) {}

template <class Find>
auto PassShader::if_known(std::string_view what, const Find& find) -> decltype(find()) {
  try {
    return find();
  } catch (const Error& error) {
    cautions.push_back(fmt::format("{} could not be read, and is taken from the spec ({})", what,
                                   base::lines_of(error.what()).front()));
    return {};
  }
}

reflect::TypePointer PassShader::type_of(const reflect::Declaration& variable) {
  return if_known(fmt::format("the type of `{}`", variable.name),
                  [&] { return types.of(variable.type); });
}

std::optional<std::array<std::uint64_t, 3>> PassShader::workgroup_size() {
  const reflect::Attribute* const attribute = entry.attribute("workgroup_size");
  if (attribute == nullptr) return std::nullopt;
  return if_known("the workgroup size", [&] {
    std::vector<std::uint32_t> sides = constants.counts(*attribute);
    sides.resize(3, 1);
    return std::optional(std::array<std::uint64_t, 3>{sides[0], sides[1], sides[2]});
  });
}

std::optional<std::uint64_t> PassShader::workgroup_bytes() {
  return if_known("the size of the workgroup memory", [&] {
    std::uint64_t bytes = 0;
    for (const reflect::UsedVariable& used : uses.variables) {
      // WebGPU counts each variable in whole units of 16 bytes.
      if (reflect::holds(used.declared->space, "workgroup") && !used.declared->type.empty())
        bytes += base::round_up(types.of(used.declared->type)->size, 16);
    }
    return std::optional(bytes);
  });
}

std::string PassShader::title_of(const reflect::BoundVariable& variable) const {
  return fmt::format("`{}` (group {}, binding {}) of {}", variable.declared->name, variable.group,
                     variable.binding, pass.file);
}

}  // namespace gpuassay::tune
