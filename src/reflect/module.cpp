#include "reflect/module.hpp"

#include <algorithm>
#include <utility>

#include "gpuassay/error.hpp"

namespace gpuassay::reflect {
namespace {

class DeclarationReader {
 public:
  using Kind = Declaration::Kind;

  DeclarationReader(const Module& module, Tokens tokens) : module_(module), tokens_(tokens) {}

  void read_module(std::vector<Declaration>& all, std::set<std::string_view>& enabled) {
    while (at_ < tokens_.size()) {
      if (take("enable")) {
        for (const std::string_view name : up_to_semicolon()) enabled.insert(name);
      } else if (take("requires") || take("diagnostic") || take("const_assert")) {
        up_to_semicolon();
      } else if (!take(";")) {
        all.push_back(declaration());
      }
    }
    enabled.erase(",");
  }

 private:
  std::string_view peek(std::size_t ahead = 0) const {
    return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead] : std::string_view();
  }

  bool take(std::string_view token) {
    const bool there = peek() == token;
    if (there) ++at_;
    return there;
  }

  [[noreturn]] void expected(const std::string& what) const {
    const bool ended = at_ >= tokens_.size();
    module_.refuse(
        ended ? tokens_.back() : peek(),
        "expected " + what + (ended ? " after this" : ", found `" + std::string(peek()) + "`"));
  }

  void require(std::string_view token) {
    if (!take(token)) expected("`" + std::string(token) + "`");
  }

  std::string_view name() {
    if (!is_name(peek())) expected("a name");
    return tokens_[at_++];
  }

  /// Takes a bracket and all up to its partner, and returns what stands between the two.
  Tokens bracketed(std::string_view bracket) {
    require(bracket);
    const std::size_t close = closing(tokens_, at_ - 1);
    if (close == tokens_.size())
      module_.refuse(tokens_[at_ - 1], "this `" + std::string(bracket) + "` is never closed");
    const std::size_t first = std::exchange(at_, close + 1);
    return tokens_.subspan(first, close - first);
  }

  /// A token that no type or expression can hold, so that a missing semicolon shows at once.
  bool at_boundary() const {
    for (const std::string_view token : {"", ";", "@", "{", "}", ":", "alias", "const", "override",
                                         "var", "struct", "fn", "const_assert"}) {
      if (peek() == token) return true;
    }
    return false;
  }

  /// Takes tokens until `ends` holds outside any parentheses.
  template <class Ends>
  Tokens part(const std::string& what, const Ends& ends) {
    const std::size_t first = at_;
    while (!at_boundary() && !ends()) {
      if (peek() == "(") {
        bracketed("(");
      } else {
        ++at_;
      }
    }
    if (at_ == first) expected(what);
    return tokens_.subspan(first, at_ - first);
  }

  Tokens up_to_semicolon() {
    const Tokens tokens = part("a value", [] { return false; });
    if (peek() != ";") module_.refuse(tokens.back(), "expected `;` after this");
    ++at_;
    return tokens;
  }

  std::vector<Attribute> attributes() {
    std::vector<Attribute> all;
    while (take("@")) {
      all.push_back({name()});
      if (peek() == "(") all.back().arguments = bracketed("(");
    }
    return all;
  }

  /// Reads `name: type` pairs up to the end of the tokens. A type may hold commas of its own.
  std::vector<Declaration> members() {
    std::vector<Declaration> all;
    while (at_ < tokens_.size()) {
      Declaration& member = all.emplace_back();
      member.attributes = attributes();
      member.name = name();
      require(":");
      member.type = part("a type", [&] {
        return peek(1) == ":" ||
               (peek() == "," && (peek(1).empty() || peek(1) == "@" || peek(2) == ":"));
      });
      if (at_ < tokens_.size()) require(",");
    }
    return all;
  }

  void function(Declaration& made) {
    made.members = DeclarationReader(module_, bracketed("(")).members();
    if (take("-")) {
      require(">");
      attributes();
      made.type = part("a type", [] { return false; });
    }
    attributes();
    const std::size_t open = at_;
    bracketed("{");
    made.value = tokens_.subspan(open, at_ - open);
  }

  Kind kind() {
    if (take("alias")) return Kind::alias;
    if (take("const")) return Kind::constant;
    if (take("override")) return Kind::override_constant;
    if (take("var")) return Kind::variable;
    if (take("struct")) return Kind::structure;
    if (!take("fn")) expected("a declaration (alias, const, fn, override, struct or var)");
    return Kind::function;
  }

  Declaration declaration() {
    Declaration made;
    made.attributes = attributes();
    made.kind = kind();
    if (made.kind == Kind::variable && peek() == "<") made.space = bracketed("<");
    made.name = name();
    if (made.kind == Kind::structure) {
      made.members = DeclarationReader(module_, bracketed("{")).members();
    } else if (made.kind == Kind::function) {
      function(made);
    } else if (made.kind == Kind::alias) {
      require("=");
      made.type = up_to_semicolon();
    } else {
      if (take(":")) made.type = part("a type", [&] { return peek() == "="; });
      if (take("=")) {
        made.value = up_to_semicolon();
      } else if (!take(";")) {
        module_.refuse(tokens_[at_ - 1], "expected `;` after this");
      }
    }
    return made;
  }

  const Module& module_;
  Tokens tokens_;
  std::size_t at_ = 0;
};

}  // namespace

const Attribute* Declaration::attribute(std::string_view wanted) const {
  const auto found = std::ranges::find(attributes, wanted, &Attribute::name);
  return found == attributes.end() ? nullptr : &*found;
}

Module::Module(Source source) : source_(std::move(source)), tokens_(tokens_of(source_.wgsl)) {
  DeclarationReader(*this, tokens_).read_module(declarations_, enabled_);
  for (std::size_t i = 0; i < declarations_.size(); ++i) {
    const std::string_view name = declarations_[i].name;
    if (!indices_.emplace(name, i).second)
      refuse(name, "`" + std::string(name) + "` is declared twice");
  }
}

const Declaration* Module::find(std::string_view name) const {
  const auto found = indices_.find(name);
  return found == indices_.end() ? nullptr : &declarations_[found->second];
}

const Declaration* Module::find(std::string_view name, Declaration::Kind kind) const {
  const Declaration* const found = find(name);
  return found != nullptr && found->kind == kind ? found : nullptr;
}

std::size_t Module::offset_of(std::string_view token) const {
  return static_cast<std::size_t>(token.data() - source_.wgsl.data());
}

void Module::refuse(std::string_view token, std::string_view cause) const {
  const std::string_view before = std::string_view(source_.wgsl).substr(0, offset_of(token));
  const Position position{static_cast<std::size_t>(std::ranges::count(before, '\n')),
                          before.size() - (before.rfind('\n') + 1)};
  throw Error(ErrorCode::shader_compile, source_.locate(position, cause));
}

}  // namespace gpuassay::reflect
