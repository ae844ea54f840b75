// Finds the buffers, overrides and functions that a user's WGSL declares, by scanning its tokens.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "gpu/tokens.hpp"
#include "gpu/user_code.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::gpu {
namespace {

std::optional<std::uint32_t> attribute(Tokens statement, std::string_view name) {
  for (std::size_t i = 0; i + 4 < statement.size(); ++i) {
    if (statement[i] != "@" || statement[i + 1] != name) continue;
    const std::string_view text = statement[i + 3];
    std::uint32_t value = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc{} ||
        (statement[i + 4] != ")" && statement[i + 4] != ",")) {
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("@{}({}…) must hold a plain number", name, text));
    }
    return value;
  }
  return std::nullopt;
}

std::string scalar_of(Tokens type) {
  // Such as vec4f and mat2x2h.
  const auto is_shorthand = [](std::string_view token) {
    const auto is_side = [&](std::size_t i) { return token[i] >= '2' && token[i] <= '4'; };
    const bool vector = token.size() == 5 && token.starts_with("vec");
    const bool matrix =
        token.size() == 7 && token.starts_with("mat") && token[4] == 'x' && is_side(5);
    return (vector || matrix) && is_side(3) && token.find_last_of("fhiu") == token.size() - 1;
  };
  for (const std::string_view token : type) {
    for (const char* scalar : {"f16", "f32", "f64", "i32", "u32"}) {
      if (token == scalar) return scalar;
    }
    if (is_shorthand(token)) return token.back() == 'h' ? "f16" : token.back() + std::string("32");
  }
  return {};
}

void add_slot(Tokens statement, std::vector<Slot>& slots) {
  const auto group = attribute(statement, "group");
  const auto binding = attribute(statement, "binding");
  const auto colon = std::ranges::find(statement, ":");
  if (!group || !binding || colon == statement.end() || colon == statement.begin()) return;
  const Tokens space(std::ranges::find(statement.begin(), colon - 1, "var"), colon - 1);
  Slot slot{std::string(colon[-1]), *group, *binding};
  if (holds(space, "uniform")) slot.kind = Slot::Kind::uniform;
  if (holds(space, "storage"))
    slot.kind = holds(space, "read_write") ? Slot::Kind::read_write : Slot::Kind::read;
  slot.scalar = scalar_of({colon, statement.end()});
  if (std::ranges::none_of(slots, [&](const Slot& other) {
        return other.group == slot.group && other.binding == slot.binding;
      })) {
    slots.push_back(std::move(slot));
  }
}

}  // namespace

Declarations declarations_of(std::string_view wgsl) {
  const std::vector<std::string_view> tokens = tokens_of(wgsl);
  Declarations found;
  for (const Tokens statement : statements_of(tokens)) {
    if (holds(statement, "var")) add_slot(statement, found.slots);
    for (std::size_t i = 0; i + 1 < statement.size(); ++i) {
      const std::string next(statement[i + 1]);
      if (statement[0] == "enable") found.enabled.insert(next);
      if (statement[i] == "fn") found.functions.insert(next);
      if (statement[i] == "<" && next == "workgroup") found.uses_workgroup_memory = true;
      if (statement[i] != "override") continue;
      const auto id = attribute(statement, "id");
      found.overrides[next] = id ? std::to_string(*id) : next;
    }
  }
  return found;
}

}  // namespace gpuassay::gpu
