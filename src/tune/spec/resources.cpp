#include "tune/spec/resources.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace gpuassay::tune {
namespace {

Value read_value(const toml::node& node, std::string_view key) {
  Value value{.number = {"", fmt::format("{}: {}", origin_of(node), key)}};
  if (const toml::array* const list = node.as_array()) {
    value.kind = Value::Kind::list;
    for (const toml::node& item : *list) value.items.push_back(read_value(item, key));
  } else if (const toml::table* const fields = node.as_table()) {
    value.kind = Value::Kind::fields;
    for (const auto& [name, item] : *fields)
      value.items.emplace_back(read_value(item, name.str())).name = name.str();
  } else if (node.is_boolean()) {
    value.number.text = node.value_or(false) ? "1" : "0";
  } else {
    value.number = expression_of(node, key);
  }
  return value;
}

FieldSpec read_field(const Table& table, const std::string& title) {
  FieldSpec field{table.expressions("range", 2), table.expression("fill"), read_tolerance(table)};
  const auto has = [&](std::string_view key) { return table.find(key) != nullptr; };
  if (has("range") && field.range.size() != 2)
    refuse(table.node(), title + " needs its range as [low, high]");
  if (std::ranges::count_if(Table::Keys{"range", "fill", "file", "values"}, has) > 1)
    refuse(table.node(), title + " may have only one of range, fill, file and values");
  return field;
}

bool gives_contents(const Resource& resource) {
  const auto gives = [](const FieldSpec& field) { return field.fill || !field.range.empty(); };
  return gives(resource.whole) || !resource.file.empty() || resource.values ||
         std::ranges::any_of(resource.fields,
                             [&](const auto& field) { return gives(field.second); });
}

/// What buffers and textures share.
void read_data(const Table& table, Resource& data) {
  const auto require = [&](bool holds, std::string_view cause) {
    if (!holds) refuse(table.node(), fmt::format("{} {}", data.title(), cause));
  };
  data.role = static_cast<Role>(table.choice("role", {"input", "output", "inout", "scratch"}));
  data.whole = read_field(table, data.title());
  data.file = table.text("file", "");
  data.expected = table.text("expected", "");
  for (const auto& [name, node] : table.entries("fields")) {
    const std::string title = "field " + name;
    const FieldSpec& field = data.fields[name] =
        read_field(Table(*node, title, {"range", "fill", "tolerance"}), title);
    require(!(field.fill || !field.range.empty()) || (data.file.empty() && !data.values),
            "has all its contents given, so its fields take no range or fill");
  }
  require(data.role != Role::output || !gives_contents(data),
          "is poisoned (filled with a marker) before each run, as every output is; "
          R"(to give it contents, use role = "inout")");
  require(data.expected.empty() || data.is_result(),
          R"(has an expected file, so its role must be "output" or "inout")");
}

void read_buffer(const Table& table, Resource& buffer) {
  buffer.type = table.text("type", "f32");
  const bool has_length = table.find("length") != nullptr;
  buffer.shape = has_length ? table.expressions("length", 1) : table.expressions("shape", 8);
  if ((has_length && table.find("shape") != nullptr) ||
      (buffer.shape.empty() && scalar_type(buffer.type) != nullptr))
    refuse(table.node(), buffer.title() + " needs either a length or a shape");
  buffer.reinterpret = table.flag("reinterpret");
  buffer.any_order = table.choice("order", {"fixed", "any"}) == 1;
  if (const toml::node* const values = table.find("values"))
    buffer.values = read_value(*values, "values");
  read_data(table, buffer);
}

void read_texture(const Table& table, Resource& texture) {
  Table::Keys formats;
  for (const gpu::TexelFormat& format : gpu::texel_formats) formats.push_back(format.name);
  table.at("format");
  texture.format = &gpu::texel_formats.at(table.choice("format", formats));
  texture.shape = table.expressions("size", 3);
  if (texture.shape.empty())
    refuse(table.node(), texture.title() + " needs a size, such as [width, height]");
  read_data(table, texture);
}

void read_uniform(const Table& table, Resource& uniform) {
  const Table::Keys word_types{"u32", "i32", "f32"};
  const toml::node* const values = table.find("values");
  if (values == nullptr || (values->is_array() && values->as_array()->empty()))
    refuse(table.node(), "[uniform] lacks its values");
  const toml::table* const first =
      (values->is_array() ? values->as_array()->front() : *values).as_table();
  if (first == nullptr || std::ranges::none_of(word_types, [&](std::string_view type) {
        return first->contains(type);
      })) {
    uniform.values = read_value(*values, "values");
    return;
  }
  for (const Table& value : table.tables("values", word_types)) {
    if (value.node().size() != 1)
      refuse(value.node(), R"(each value is one pair, such as { u32 = "n" })");
    const std::string_view type = value.node().cbegin()->first.str();
    const std::vector<Expression> one = value.expressions(type, 1);
    if (one.empty()) refuse(value.node(), "a value needs a number");
    uniform.words.emplace_back(scalar_type(type), one.front());
  }
}

void read_sampler(const Table& table, Resource& sampler) {
  sampler.sampler = {table.choice("filter", {"nearest", "linear"}) == 1,
                     static_cast<gpu::SamplerOptions::Address>(table.choice(
                         "address", {gpu::address_names.begin(), gpu::address_names.end()}))};
}

}  // namespace

bool Resource::has_contents() const {
  return role == Role::input || role == Role::inout || gives_contents(*this);
}

std::string name_of(Resource::Kind kind) {
  return std::array{"buffer", "texture", "uniform", "sampler"}.at(static_cast<std::size_t>(kind));
}

std::string Resource::title() const { return name_of(kind) + " " + name; }

std::optional<Tolerance> read_tolerance(const Table& table) {
  std::optional<Tolerance> tolerance;
  for (const Table& keys : table.tables("tolerance", {"absolute", "relative", "ulps", "nmse"})) {
    tolerance = {keys.number("absolute", 1e30, false).value_or(0),
                 keys.number("relative", 0.5, false).value_or(0),
                 keys.number("ulps", 1e9, false).value_or(0), keys.number("nmse", 0.25, false)};
  }
  return tolerance;
}

std::vector<Resource> read_resources(const Table& top) {
  std::vector<Resource> all;
  const auto read = [&](Resource::Kind kind, Table::Keys keys,
                        void (*read_own_keys)(const Table&, Resource&)) {
    const std::string kind_name = name_of(kind);
    keys.insert(keys.begin(), {"name", "group", "binding"});
    for (const Table& table : top.tables(kind_name, keys)) {
      Resource resource{.kind = kind, .origin = origin_of(table.node())};
      resource.name = resource.holds_data() ? table.text("name") : table.text("name", kind_name);
      if (resource.holds_data() && std::ranges::count(all, resource.name, &Resource::name) > 0)
        refuse(table.node(), "there are two buffers or textures named " + resource.name);
      resource.group = static_cast<std::uint32_t>(table.number("group", 7, true).value_or(0));
      if (const auto binding = table.number("binding", 999, true))
        resource.binding = static_cast<std::uint32_t>(*binding);
      read_own_keys(table, resource);
      all.push_back(std::move(resource));
    }
  };
  read(Resource::Kind::buffer,
       {"type", "role", "length", "shape", "range", "fill", "file", "values", "expected",
        "tolerance", "order", "fields", "reinterpret"},
       read_buffer);
  read(Resource::Kind::texture,
       {"format", "size", "role", "range", "fill", "file", "expected", "tolerance"}, read_texture);
  read(Resource::Kind::uniform, {"values"}, read_uniform);
  read(Resource::Kind::sampler, {"filter", "address"}, read_sampler);
  return all;
}

}  // namespace gpuassay::tune
