#include "tune/spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "bench/axes.hpp"
#include "gpuassay/error.hpp"
#include "tune/table.hpp"

namespace gpuassay::tune {
namespace {

constexpr std::int64_t spec_version = 1;
constexpr std::uint64_t max_text_bytes = 1 << 20;

const Table::Keys pass_keys{"shader",     "entry",           "workgroup_size",
                            "workgroups", "workgroup_bytes", "bind"};
const Table::Keys type_names{"f32", "f16", "f64", "u32", "i32"};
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
  for (const std::string_view kind : {"sizes", "templates", "overrides"}) {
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
    }
  }
  spec.templated = top.find("templates") != nullptr;
}

Resource read_resource(const Table& table, std::string name) {
  Resource resource{std::move(name), origin_of(table.node()),
                    static_cast<std::uint32_t>(table.number("group", 7, true).value_or(0))};
  if (const auto binding = table.number("binding", 999, true))
    resource.binding = static_cast<std::uint32_t>(*binding);
  return resource;
}

BufferSpec read_buffer(const Table& table) {
  BufferSpec buffer{read_resource(table, table.text("name"))};
  buffer.type = scalar_type(type_names[table.choice("type", type_names)]);
  buffer.role = static_cast<Role>(table.choice("role", {"input", "output", "inout", "scratch"}));
  buffer.shape = table.find("length") != nullptr ? table.expressions("length", 1)
                                                 : table.expressions("shape", 8);
  buffer.range = table.expressions("range", 2);
  buffer.fill = table.expression("fill");
  buffer.file = table.text("file", "");
  buffer.expected = table.text("expected", "");
  buffer.reinterpret = table.flag("reinterpret");

  const auto has = [&](std::string_view key) { return table.find(key) != nullptr; };
  const auto require = [&](bool holds, std::string_view cause) {
    if (!holds) refuse(table.node(), fmt::format("buffer {} {}", buffer.name, cause));
  };
  const auto sources = std::ranges::count_if(Table::Keys{"range", "fill", "file"}, has);
  require(has("length") != has("shape") && !buffer.shape.empty(),
          "needs either a length or a shape");
  require(!has("range") || buffer.range.size() == 2, "needs its range as [low, high]");
  require(sources <= 1, "may have only one of range, fill and file");
  require(buffer.role != Role::output || sources == 0,
          "is poisoned (filled with a marker) before each run, as every output is; "
          R"(to give it contents, use role = "inout")");
  require(buffer.role != Role::scratch || sources == 0 || has("fill"),
          "is scratch, which takes a fill but no range or file");
  require(buffer.expected.empty() || buffer.is_result(),
          R"(has an expected file, so its role must be "output" or "inout")");
  return buffer;
}

UniformSpec read_uniform(const Table& table) {
  UniformSpec uniform{read_resource(table, table.text("name", "uniform"))};
  for (const Table& value : table.tables("values", {"u32", "i32", "f32"})) {
    if (value.node().size() != 1)
      refuse(value.node(), R"(each value is one pair, such as { u32 = "n" })");
    const std::string_view type = value.node().cbegin()->first.str();
    uniform.values.emplace_back(scalar_type(type), value.expressions(type, 1).at(0));
  }
  if (uniform.values.empty()) refuse(table.node(), "[uniform] lacks its values");
  return uniform;
}

/// A key that is missing from `table` is taken from `top`, the top level of the spec.
PassSpec read_pass(const Table& table, const Table& top, const Spec& spec) {
  const auto with = [&](std::string_view key) -> const Table& {
    return table.find(key) == nullptr && top.find(key) != nullptr ? top : table;
  };
  const auto extent = [&](std::string_view key) {
    std::vector<Expression> sides = with(key).expressions(key, 3);
    if (sides.empty()) refuse(with(key).at(key), fmt::format("{} needs one to three values", key));
    return sides;
  };
  PassSpec pass{.origin = origin_of(table.node()),
                .file = (spec.path.parent_path() / with("shader").text("shader")).string(),
                .entry = table.text(
                    "entry", table.find("shader") != nullptr ? "main" : top.text("entry", "main")),
                .workgroup_size = extent("workgroup_size"),
                .workgroups = extent("workgroups"),
                .workgroup_bytes = table.expression("workgroup_bytes")};
  pass.text = spec.files.read_text(pass.file, max_text_bytes);
  for (const auto& [variable, node] : table.entries("bind"))
    pass.bind[variable] = node->value_or(std::string());
  return pass;
}

void require_one_answer(const Table& top, const Spec& spec) {
  const auto any = [&](const auto& test) { return std::ranges::any_of(spec.buffers, test); };
  if (!any(&BufferSpec::is_result))
    refuse(top.node(), R"(no [[buffer]] has role = "output" or "inout")");
  if (!any([](const BufferSpec& buffer) { return !buffer.expected.empty(); })) return;
  for (const BufferSpec& buffer : spec.buffers) {
    std::string_view cause;
    if (buffer.is_result() && buffer.expected.empty() && spec.reference.empty())
      cause = "has no expected file, though another output has";
    if (buffer.has_contents() && !buffer.fill && buffer.file.empty())
      cause = "is random, so no expected file can hold the answer; give it a file or a fill";
    if (!cause.empty())
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("{}: buffer {} {}", buffer.origin, buffer.name, cause));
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
  Table::Keys keys{"version",     "name",  "operations", "bytes",     "arithmetic",
                   "constraints", "sizes", "templates",  "overrides", "buffer",
                   "uniform",     "pass",  "reference",  "tolerance"};
  keys.insert(keys.begin() + 2, pass_keys.begin(), pass_keys.end());
  const Table top(file, "the spec", keys);

  Spec spec{
      .files = files,
      .path = path,
      .name = top.text("name", path.stem().string()),
      .constraints = top.expressions("constraints", 256),
      .operations = top.expression("operations"),
      .bytes = top.expression("bytes"),
      .arithmetic = std::string(arithmetic_names[top.choice("arithmetic", arithmetic_names)])};
  read_axes(top, spec);
  for (const Table& table :
       top.tables("buffer", {"name", "group", "binding", "type", "role", "length", "shape", "range",
                             "fill", "file", "expected", "reinterpret"})) {
    BufferSpec buffer = read_buffer(table);
    if (std::ranges::count(spec.buffers, buffer.name, &Resource::name) > 0)
      refuse(table.node(), "there are two buffers named " + buffer.name);
    spec.buffers.push_back(std::move(buffer));
  }
  for (const Table& table : top.tables("uniform", {"name", "group", "binding", "values"}))
    spec.uniforms.push_back(read_uniform(table));
  for (const Table& table : top.tables("pass", pass_keys))
    spec.passes.push_back(read_pass(table, top, spec));
  if (spec.passes.empty()) spec.passes.push_back(read_pass(top, top, spec));
  for (const Table& table : top.tables("reference", pass_keys))
    spec.reference.push_back(read_pass(table, top, spec));
  for (const Table& table : top.tables("tolerance", {"absolute", "relative"})) {
    spec.tolerance = {table.number("absolute", 1e30, false).value_or(0),
                      table.number("relative", 0.5, false).value_or(0)};
  }
  require_one_answer(top, spec);
  return spec;
}

}  // namespace gpuassay::tune
