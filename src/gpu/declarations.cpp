#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <regex>
#include <span>

#include "gpu/user_code.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::gpu {
namespace {

using Tokens = std::span<const std::string_view>;

/// The length of the comment that `text` starts with. Block comments nest.
std::size_t comment_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (!text.starts_with("/*")) return 0;
  std::size_t at = 2;
  for (int depth = 1; depth > 0 && at < text.size();) {
    const std::string_view pair = text.substr(at, 2);
    const int change = pair == "/*" ? 1 : (pair == "*/" ? -1 : 0);
    depth += change;
    at += change == 0 ? 1 : 2;
  }
  return at;
}

/// Words and single marks.
std::vector<std::string_view> tokens_of(std::string_view text) {
  const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c > 127; };
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    std::size_t length = comment_length(text);
    if (length == 0) {
      length = std::max<std::size_t>(1, std::ranges::find_if_not(text, in_word) - text.begin());
      if (std::isspace(static_cast<unsigned char>(text[0])) == 0)
        tokens.push_back(text.substr(0, length));
    }
    text.remove_prefix(length);
  }
  return tokens;
}

bool holds(Tokens tokens, std::string_view token) {
  return std::ranges::find(tokens, token) != tokens.end();
}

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
  static const std::regex shorthand("(?:vec[234]|mat[234]x[234])([fhiu])");
  for (const std::string_view token : type) {
    for (const char* scalar : {"f16", "f32", "f64", "i32", "u32"}) {
      if (token == scalar) return scalar;
    }
    if (std::regex_match(token.begin(), token.end(), shorthand))
      return token.back() == 'h' ? "f16" : token.back() + std::string("32");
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

/// The pieces between semicolons and braces, each with the mark that ends it.
std::vector<Tokens> statements_of(Tokens tokens) {
  std::vector<Tokens> statements;
  auto first = tokens.begin();
  for (auto token = first; token != tokens.end(); ++token) {
    if (*token != ";" && *token != "{" && *token != "}") continue;
    statements.emplace_back(first, token + 1);
    first = token + 1;
  }
  return statements;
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

std::string for_wgpu_native(std::string wgsl) {
  if (wgsl.find("subgroups") == std::string::npos) return wgsl;
  const std::vector<std::string_view> tokens = tokens_of(wgsl);
  const bool elects = holds(tokens, "subgroupElect");
  const auto blank = [&](std::string_view token) {
    std::fill_n(wgsl.begin() + (token.data() - wgsl.data()), token.size(), ' ');
  };
  // WGSL requires subgroups to be enabled, and wgpu-native rejects that.
  for (const Tokens statement : statements_of(tokens)) {
    const auto word = std::ranges::find(statement, "subgroups");
    if (statement[0] != "enable" || word == statement.end()) continue;
    const bool alone = statement.size() <= 4;
    std::ranges::for_each(alone ? statement : Tokens(word, word[1] == "," ? 2 : 1), blank);
  }
  if (elects) wgsl += "\nfn subgroupElect() -> bool { return subgroupExclusiveAdd(1u) == 0u; }\n";
  return wgsl;
}

}  // namespace gpuassay::gpu
