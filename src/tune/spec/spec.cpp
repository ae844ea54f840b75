#include "tune/spec/spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "bench/axes.hpp"
#include "gpuassay/error.hpp"
#include "tune/spec/resources.hpp"

namespace gpuassay::tune {
namespace {

constexpr std::int64_t spec_version = 1;

const Table::Keys pass_keys{"shader",     "entry",           "define",   "workgroup_size",
                            "workgroups", "workgroup_bytes", "indirect", "indirect_offset",
                            "bind",       "repeat",          "swap"};
const Table::Keys arithmetic_names{
    "f32", "f16", "f64", "u32", "i32", "matrix-f16", "matrix-f16-f32", "matrix-f32", "matrix-i8"};

measure::Field value_of(const toml::node& node) {
  if (node.is_boolean()) return node.value_or(false);
  if (node.is_number()) return measure::to_field(node.value_or(0.0));
  if (!node.is_string()) refuse(node, "an axis takes numbers, bools or text");
  return node.value_or(std::string());
}

std::vector<measure::Field> values_of(const toml::node& node) {
  if (node.is_string()) {
    try {
      return bench::parse_values(node.value_or(std::string()));
    } catch (const Error& error) {
      refuse(node, error.what());
    }
  }
  if (!node.is_array()) return {value_of(node)};
  std::vector<measure::Field> values;
  for (const toml::node& element : *node.as_array()) {
    const measure::Field value = value_of(element);
    if (std::ranges::count(values, value) == 0) values.push_back(value);
    if (values.size() > bench::max_points) break;
  }
  if (values.empty()) refuse(node, "an axis needs a value");
  return values;
}

void read_axes(const Table& top, Spec& spec) {
  for (const std::string_view kind : {"sizes", "templates", "defines", "overrides"}) {
    for (const auto& [name, node] : top.entries(kind)) {
      const bool is_name =
          !name.empty() && name.size() < 64 &&
          std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
          std::ranges::all_of(
              name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
      if (!is_name)
        refuse(*node, fmt::format("\"{}\" cannot name an axis; use letters, digits and _", name));
      if (std::ranges::count(spec.axes, name, &measure::Axis::name) > 0)
        refuse(*node, fmt::format("there are two axes named {}", name));
      spec.axes.push_back({name, values_of(*node), kind == "sizes"});
      if (kind == "overrides") spec.overrides.insert(name);
      if (kind == "defines") spec.defines.insert(name);
    }
  }
  spec.templated = top.find("templates") != nullptr;
}

std::size_t resource_named(const std::string& name, const toml::node& where, const Spec& spec) {
  const auto found = std::ranges::find(spec.resources, name, &Resource::name);
  if (found == spec.resources.end()) refuse(where, "the spec has nothing named " + name);
  return static_cast<std::size_t>(found - spec.resources.begin());
}

Repetition read_repetition(const Table& table, const Spec& spec) {
  Repetition repetition{table.expression("repeat")};
  if (table.find("swap") == nullptr) return repetition;
  const std::vector<std::string> names = table.texts("swap");
  if (names.size() != 2 || !repetition.count)
    refuse(table.at("swap"), "swap takes two names, and needs a repeat beside it");
  repetition.swap = {resource_named(names[0], table.at("swap"), spec),
                     resource_named(names[1], table.at("swap"), spec)};
  return repetition;
}

void read_grid(const Table& table, Spec& spec, PassSpec& pass) {
  if (table.find("indirect") == nullptr) {
    pass.workgroups = table.expressions("workgroups", 3);
    if (pass.workgroups.empty())
      refuse(table.at("workgroups"), "workgroups needs one to three values");
    return;
  }
  const toml::node& key = table.at("indirect");
  Resource& grid =
      spec.resources[pass.indirect.emplace(resource_named(table.text("indirect"), key, spec))];
  grid.indirect = true;
  pass.indirect_offset =
      static_cast<std::uint64_t>(table.number("indirect_offset", 0x1p32, true).value_or(0));
  if (grid.kind != Resource::Kind::buffer || table.find("workgroups") != nullptr)
    refuse(key, "indirect names a [[buffer]], and takes the place of workgroups");
  if (pass.indirect_offset % 4 != 0)
    refuse(table.at("indirect_offset"), "indirect_offset must be a multiple of 4");
}

/// A key that is missing from `table` is taken from `top`, the top level of the spec.
PassSpec read_pass(const Table& table, const Table& top, Spec& spec) {
  const auto with = [&](std::string_view key) -> const Table& {
    return table.find(key) == nullptr && top.find(key) != nullptr ? top : table;
  };
  PassSpec pass{.origin = origin_of(table.node()),
                .file = (spec.path.parent_path() / with("shader").text("shader")).string(),
                .entry = table.text(
                    "entry", table.find("shader") != nullptr ? "main" : top.text("entry", "main")),
                .define = top.texts("define"),
                .workgroup_size = with("workgroup_size").expressions("workgroup_size", 3),
                .workgroup_bytes = table.expression("workgroup_bytes")};
  const bool has_grid = table.find("workgroups") != nullptr || table.find("indirect") != nullptr;
  read_grid(has_grid ? table : with(top.find("indirect") != nullptr ? "indirect" : "workgroups"),
            spec, pass);
  spec.shaders->file(pass.file);
  for (const auto& [variable, node] : table.entries("bind"))
    pass.bind[variable] = node->value_or(std::string());
  if (&table == &top) return pass;
  std::ranges::move(table.texts("define"), std::back_inserter(pass.define));
  pass.repeat = read_repetition(table, spec);
  return pass;
}

void require_one_answer(const Table& top, const Spec& spec) {
  const auto any = [&](const auto& test) { return std::ranges::any_of(spec.resources, test); };
  if (!any(&Resource::is_result))
    refuse(top.node(), R"(no [[buffer]] or [[texture]] has role = "output" or "inout")");
  if (!any([](const Resource& data) { return !data.expected.empty(); })) return;
  for (const Resource& data : spec.resources) {
    if (data.is_result() && data.expected.empty() && spec.reference.empty())
      refuse_at(data.origin, data.title() + " has no expected file, though another output has");
    const bool is_fixed = data.whole.fill || !data.file.empty() || data.values;
    const bool has_range = std::ranges::any_of(
        data.fields, [](const auto& field) { return !field.second.range.empty(); });
    if (data.holds_data() && data.has_contents() && (!is_fixed || has_range))
      refuse_at(
          data.origin,
          data.title() +
              " is random, so no expected file can hold the answer; give it a file or a fill");
  }
}

toml::table parse(const base::Files& files, const std::filesystem::path& path) {
  try {
    const std::string text = files.read_text(path, max_text_bytes);
    // toml++ recurses once for each part of a dotted key, without a limit.
    if (std::ranges::count(text, '.') > 10'000)
      throw Error(ErrorCode::invalid_argument,
                  path.string() +
                      ": over the limit of 10,000 dots (\".\" characters), which bounds how deeply "
                      "keys can nest");
    return toml::parse(text, path.string());
  } catch (const toml::parse_error& error) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{}:{}:{}: not TOML: {}", path.string(), error.source().begin.line,
                            error.source().begin.column, error.description()));
  }
}

}  // namespace

void refuse_at(const std::string& origin, const std::string& cause) {
  throw Error(ErrorCode::invalid_argument, fmt::format("{}: {}", origin, cause));
}

Spec read_spec(const base::Files& files, const std::filesystem::path& path) {
  const toml::table file = parse(files, path);
  // The version is checked before the keys, since a newer version may have other keys.
  if (const auto version = file["version"].value_exact<std::int64_t>(); version != spec_version) {
    throw Error(
        ErrorCode::invalid_argument,
        version ? fmt::format("{}: it has version {}, and this gpuassay reads version {}",
                              path.string(), *version, spec_version)
                : fmt::format("{}: a spec starts with version = {}", path.string(), spec_version));
  }
  Table::Keys keys{"version", "name",      "operations", "bytes",     "arithmetic", "constraints",
                   "sizes",   "templates", "defines",    "overrides", "buffer",     "texture",
                   "uniform", "sampler",   "pass",       "reference", "tolerance"};
  keys.insert(keys.begin() + 2, pass_keys.begin(), pass_keys.end());
  const Table top(file, "the spec", keys);

  Spec spec{
      .files = files,
      .shaders = std::make_shared<const ShaderFiles>(files),
      .path = path,
      .name = top.text("name", path.stem().string()),
      .constraints = top.expressions("constraints", 256),
      .operations = top.expression("operations"),
      .bytes = top.expression("bytes"),
      .arithmetic = std::string(arithmetic_names[top.choice("arithmetic", arithmetic_names)])};
  read_axes(top, spec);
  spec.resources = read_resources(top);
  spec.repeat = read_repetition(top, spec);
  for (const Table& table : top.tables("pass", pass_keys))
    spec.passes.push_back(read_pass(table, top, spec));
  if (spec.passes.empty()) spec.passes.push_back(read_pass(top, top, spec));
  for (const Table& table : top.tables("reference", pass_keys))
    spec.reference.push_back(read_pass(table, top, spec));
  spec.tolerance = read_tolerance(top).value_or(Tolerance());
  require_one_answer(top, spec);
  return spec;
}

}  // namespace gpuassay::tune
