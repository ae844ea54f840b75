// What a shader declares. WebGPU has no way to ask, so the declarations are read from the text.
//
// This reader finds only where each part of a declaration is. constants.hpp, types.hpp and uses.hpp
// work out what the parts mean, and checking the shader is left to the runtime's compiler.
#pragma once

#include <map>
#include <set>

#include "reflect/source.hpp"
#include "reflect/tokens.hpp"

namespace gpuassay::reflect {

/// Such as `@binding(2)`.
struct Attribute {
  std::string_view name;
  /// What stands between the parentheses.
  Tokens arguments{};
};

/// A declaration outside any function, or a member of a struct, or a parameter of a function. The
/// parts that it does not have are empty.
struct Declaration {
  enum class Kind { member, alias, constant, override_constant, variable, structure, function };

  Kind kind = Kind::member;
  std::string_view name{};
  std::vector<Attribute> attributes{};
  /// What stands between the brackets of `var<…>`.
  Tokens space{};
  /// For a function, the type that it returns.
  Tokens type{};
  /// What follows `=`, or a function's body with its braces.
  Tokens value{};
  /// The members of a struct, or the parameters of a function.
  std::vector<Declaration> members{};

  /// Null if there is no such attribute.
  const Attribute* attribute(std::string_view wanted) const;
};

class Module {
 public:
  /// Throws shader_compile, with the line and the column, if a declaration is not well formed.
  explicit Module(Source source);
  /// The declarations point into the module's own text.
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  const Source& source() const { return source_; }
  Tokens tokens() const { return tokens_; }
  /// In the order of the text.
  const std::vector<Declaration>& declarations() const { return declarations_; }
  /// Null if nothing has this name.
  const Declaration* find(std::string_view name) const;
  const Declaration* find(std::string_view name, Declaration::Kind kind) const;
  /// The extensions that `enable` directives name.
  const std::set<std::string_view>& enabled() const { return enabled_; }

  /// Where one of the module's tokens starts in its text.
  std::size_t offset_of(std::string_view token) const;
  /// Throws shader_compile, with the place of one of the module's tokens.
  [[noreturn]] void refuse(std::string_view token, std::string_view cause) const;

 private:
  Source source_;
  std::vector<std::string_view> tokens_;
  std::vector<Declaration> declarations_;
  std::map<std::string_view, std::size_t> indices_;
  std::set<std::string_view> enabled_;
};

}  // namespace gpuassay::reflect
