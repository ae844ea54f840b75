#include "reflect/uses.hpp"

#include <algorithm>
#include <utility>

namespace gpuassay::reflect {
namespace {

/// The names that a function declares, which hide the module's own while they are in scope.
class LocalNames {
 public:
  explicit LocalNames(const Declaration& function) {
    for (const Declaration& parameter : function.members) declare(parameter.name);
  }

  bool hides(std::string_view name) const { return visible_.contains(name); }

  /// Follows one token of the body.
  void pass(std::string_view token) {
    if (token == "{" || token == "for") scopes_.push_back({names_.size(), token == "for"});
    // A name comes into scope only after its own initializer.
    if (token == ";" && !pending_.empty()) declare(std::exchange(pending_, {}));
    if (token != "}") return;
    close_scope();
    if (!scopes_.empty() && scopes_.back().is_for) close_scope();
  }

  void declare_at_semicolon(std::string_view name) { pending_ = name; }

 private:
  struct Scope {
    std::size_t names_before;
    /// The header of a `for` loop, whose scope ends with the loop's body.
    bool is_for;
  };

  void declare(std::string_view name) { names_.push_back(visible_.insert(name)); }

  void close_scope() {
    if (scopes_.empty()) return;
    for (; names_.size() > scopes_.back().names_before; names_.pop_back())
      visible_.erase(names_.back());
    scopes_.pop_back();
  }

  std::multiset<std::string_view> visible_;
  std::vector<std::multiset<std::string_view>::iterator> names_;
  std::vector<Scope> scopes_;
  std::string_view pending_;
};

/// Notes what the use of a variable at `body[at]` may do to it.
void note_access(Tokens body, std::size_t at, UsedVariable& variable) {
  std::size_t before = at - 1;
  while (body[before] == "(") --before;
  if (body[before] == "&") {
    const std::string_view left = body[before - 1];
    const std::string_view callee = before >= 2 && left == "(" ? body[before - 2] : "";
    const bool is_operator = is_name(left) || is_number(left) || left == ")" || left == "]" ||
                             (left == "&" && touches(left, body[before]));
    variable.may_read |= callee != "arrayLength" && callee != "atomicStore";
    variable.may_write |= !is_operator && callee != "arrayLength" && callee != "atomicLoad";
    return;
  }
  // Only the start of a statement can be assigned to.
  const bool starts_statement =
      body[before] == ";" || body[before] == "{" || body[before] == "}" || body[before] == "for";
  std::size_t after = at + 1;
  while (starts_statement && !variable.may_read && after + 2 < body.size() &&
         (body[after] == "[" || body[after] == "."))
    after = body[after] == "[" ? closing(body, after) + 1 : after + 2;
  const bool only_stored = after + 1 < body.size() && body[after] == "=" && body[after + 1] != "=";
  variable.may_read |= !starts_statement || !only_stored;
  variable.may_write |= starts_statement;
}

}  // namespace

Uses uses_of(const Module& module, const Declaration& entry) {
  Uses uses{.functions = {&entry}};
  std::map<const Declaration*, UsedVariable> reached{{&entry, {}}};
  for (std::size_t next = 0; next < uses.functions.size(); ++next) {
    const Tokens body = uses.functions[next]->value;
    LocalNames locals(*uses.functions[next]);
    // A body starts and ends with a brace, so every other token has a neighbour on each side.
    for (std::size_t at = 1; at + 1 < body.size(); ++at) {
      const std::string_view token = body[at];
      locals.pass(token);
      if (token == "let" || token == "const" || token == "var") {
        at += body[at + 1] == "<" ? 4 : 1;
        if (at < body.size()) locals.declare_at_semicolon(body[at]);
        continue;
      }
      if (body[at - 1] == ".") uses.members.insert(token);
      if (!is_name(token) || body[at - 1] == "." || body[at - 1] == "@" || locals.hides(token))
        continue;
      const Declaration* const declared = module.find(token);
      if (declared == nullptr) continue;
      const auto [use, is_new] = reached.try_emplace(declared, UsedVariable{declared});
      if (declared->kind == Declaration::Kind::variable) note_access(body, at, use->second);
      if (declared->kind == Declaration::Kind::function && is_new)
        uses.functions.push_back(declared);
    }
  }
  for (const auto& [declared, use] : reached) {
    if (declared->kind == Declaration::Kind::variable) uses.variables.push_back(use);
  }
  return uses;
}

std::vector<BoundVariable> bound_variables(Constants& constants, const Uses& uses) {
  const Module& module = constants.module();
  std::vector<BoundVariable> all;
  std::set<std::uint64_t> taken;
  for (const UsedVariable& used : uses.variables) {
    const Declaration& declared = *used.declared;
    if (holds(declared.space, "private") || holds(declared.space, "workgroup")) continue;
    const Attribute* const group = declared.attribute("group");
    const Attribute* const binding = declared.attribute("binding");
    if (group == nullptr || binding == nullptr || declared.type.empty())
      module.refuse(declared.name, "this variable needs a @group, a @binding and a type");
    const BoundVariable& bound = all.emplace_back(
        BoundVariable{used, constants.counts(*group).front(), constants.counts(*binding).front()});
    if (bound.group >= 8) module.refuse(group->name, "a group must be from 0 to 7");
    if (!taken.insert(std::uint64_t{bound.binding} * 8 + bound.group).second)
      module.refuse(declared.name, "the entry point uses another variable at the same binding");
  }
  return all;
}

std::string key_of_override(Constants& constants, const Declaration& declared) {
  const Attribute* const id = declared.attribute("id");
  return id != nullptr ? std::to_string(constants.counts(*id).front()) : std::string(declared.name);
}

}  // namespace gpuassay::reflect
