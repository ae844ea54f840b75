#include "tune/plan/values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <ranges>

namespace gpuassay::tune {
namespace {

/// WebGPU's default limit on a uniform. Larger contents belong in a file.
constexpr std::uint64_t max_value_bytes = 65536;

class Packer {
 public:
  Packer(const std::set<std::string_view>& used_members, const Evaluator& at)
      : used_members_(used_members), at_(at) {}

  void pack(const Value& value, const reflect::TypePointer& type, const std::string& name,
            char* to) const {
    if (type->kind == reflect::Type::Kind::structure) return pack_fields(value, *type, name, to);
    const auto is_number = [](const Value& item) { return item.kind == Value::Kind::number; };
    const Layout layout(type);
    // Numbers may stand in one flat list, and a single number fills a whole vector or array.
    if (is_number(value) ||
        (value.kind == Value::Kind::list && value.items.size() == layout.scalars &&
         std::ranges::all_of(value.items, is_number))) {
      for (const Field& field : layout.fields) {
        for (std::uint64_t i = 0; i < field.count; ++i) {
          const auto [offset, ordinal] = field.place(i);
          const Value& item = is_number(value) ? value : value.items[ordinal];
          field.scalar->store(to + offset, scalar_at(at_, *field.scalar, item.number));
        }
      }
      return;
    }
    if (value.kind != Value::Kind::list || value.items.size() != type->count || !type->element) {
      refuse_at(value.number.origin,
                fmt::format("{} is {}, so it takes {}", name, type->name,
                            type->element ? fmt::format("a list of {}", type->count) : "a number"));
    }
    for (std::size_t i = 0; i < value.items.size(); ++i)
      pack(value.items[i], type->element, fmt::format("{}[{}]", name, i), to + i * type->stride());
  }

 private:
  void pack_fields(const Value& value, const reflect::Type& type, const std::string& name,
                   char* to) const {
    const auto refuse_with_names = [&](const Value& where, const std::string& cause) {
      refuse_at(where.number.origin,
                fmt::format(
                    "{}; the fields of {} are: {}", cause, type.name,
                    fmt::join(type.members | std::views::transform(&reflect::Member::name), ", ")));
    };
    if (value.kind != Value::Kind::fields)
      refuse_with_names(value, name + " is a struct, so it takes { field = value, … }");
    for (const Value& item : value.items) {
      if (std::ranges::count(type.members, item.name, &reflect::Member::name) == 0)
        refuse_with_names(item, fmt::format("{} has no field {}", name, item.name));
    }
    for (const reflect::Member& member : type.members) {
      const auto item = std::ranges::find(value.items, member.name, &Value::name);
      if (item != value.items.end()) {
        pack(*item, member.type, name + "." + member.name, to + member.offset);
      } else if (used_members_.contains(member.name)) {
        refuse_at(value.number.origin,
                  fmt::format("no value is given for {}.{} ({}), which the shader reads", name,
                              member.name, member.type->name));
      }
    }
  }

  const std::set<std::string_view>& used_members_;
  const Evaluator& at_;
};

/// Whether the shader may read the scalar at `path`, such as "p.size.z".
bool may_read(const PassShader& shader, const Field& field, std::string_view path) {
  for (const std::string_view member : reflect::tokens_of(field.name)) {
    if (member != "." && !shader.uses.members.contains(member)) return false;
  }
  const std::vector<std::string_view> parts = reflect::tokens_of(path);
  const std::size_t component = std::string_view("xyzw").find(parts.back());
  if (field.dimensions.size() != 1 || component == std::string_view::npos) return true;
  // A vector's component is spared if every use of the vector picks others.
  const std::string letters{"xyzw"[component], "rgba"[component]};
  return std::ranges::any_of(shader.uses.functions, [&](const reflect::Declaration* function) {
    const reflect::Tokens body = function->value;
    for (std::size_t i = 0; i + 2 < body.size(); ++i) {
      if (body[i] == parts[parts.size() - 3] &&
          (body[i + 1] != "." || body[i + 2].find_first_of(letters) != std::string_view::npos))
        return true;
    }
    return false;
  });
}

/// Checks a uniform that is given word by word against the type that the shader declares.
void require_fitting_words(const Resource& uniform, const std::vector<std::uint32_t>& words,
                           const PassShader& shader, const std::string& name,
                           const Layout& layout) {
  const bool casts_bits = reflect::holds(shader.module.tokens(), "bitcast");
  for (const Field& field : layout.fields) {
    for (std::uint64_t i = 0; i < field.count; ++i) {
      const std::size_t word = field.place(i).offset / 4;
      std::string cause;
      if (word >= words.size()) {
        cause = "is given no value";
      } else if (const ScalarType& given = *uniform.words[word].first; words[word] == 0) {
        continue;
      } else if (given.is_integer() && field.scalar->name == "f32" && words[word] < (1U << 23)) {
        cause = fmt::format("is given as {}, which reads as a float near zero", given.name);
      } else if (!given.is_integer() && field.scalar->is_integer() && !casts_bits) {
        cause = fmt::format("is given as f32, which reads as {}", words[word]);
      }
      if (cause.empty()) continue;
      const std::string path = name + layout.label(field.place(i).offset);
      if (!may_read(shader, field, path)) continue;
      refuse_at(
          uniform.origin,
          fmt::format("the shader reads {} ({}, word {} of the uniform), which {}; with values = "
                      "{{ field = value, … }} the types and the padding are worked out",
                      path, field.scalar->name, word + 1, cause));
    }
  }
}

}  // namespace

double scalar_at(const Evaluator& at, const ScalarType& type, const Expression& expression) {
  const double value = at.number(expression);
  if (!type.holds(value))
    at.refuse(expression, fmt::format("is {}, which {} cannot hold", value, type.name));
  return value;
}

std::string packed(const Value& value, const reflect::Type& type, const std::string& name,
                   const std::set<std::string_view>& used_members, const Evaluator& at) {
  if (type.size > max_value_bytes || type.open_array() != nullptr)
    refuse_at(value.number.origin, fmt::format("{} is over the limit of 64 KiB for values", name));
  std::string bytes(static_cast<std::size_t>(type.size), '\0');
  Packer(used_members, at)
      .pack(value, std::make_shared<const reflect::Type>(type), name, bytes.data());
  return bytes;
}

std::vector<std::uint32_t> uniform_words(const Resource& uniform, const PassShader& shader,
                                         const reflect::BoundVariable& variable,
                                         const reflect::TypePointer& type, const Evaluator& at) {
  const std::string name(variable.declared->name);
  std::vector<std::uint32_t> words;
  if (uniform.values) {
    if (!type) throw Error(ErrorCode::shader_compile, shader.cautions.back());
    const std::string bytes = packed(*uniform.values, *type, name, shader.uses.members, at);
    words.resize((bytes.size() + 3) / 4);
    std::memcpy(words.data(), bytes.data(), bytes.size());
    return words;
  }
  for (const auto& [scalar, value] : uniform.words)
    scalar->store(reinterpret_cast<char*>(&words.emplace_back()), scalar_at(at, *scalar, value));
  if (!type || type->size > max_value_bytes || type->open_array() != nullptr) return words;
  require_fitting_words(uniform, words, shader, name, Layout(type));
  words.resize(std::max(words.size(), static_cast<std::size_t>(type->size + 3) / 4));
  return words;
}

}  // namespace gpuassay::tune
