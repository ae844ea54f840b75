#include "reflect/constants.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace gpuassay::reflect {
namespace {

/// Reading recurses, so deeper nesting could overflow the stack. This also ends a cycle of names.
constexpr int max_expression_depth = 200;

// An operator comes before any that it starts with.
constexpr auto precedences = std::to_array<std::pair<std::string_view, int>>({{"||", 1},
                                                                              {"&&", 2},
                                                                              {"|", 3},
                                                                              {"^", 4},
                                                                              {"&", 5},
                                                                              {"==", 6},
                                                                              {"!=", 6},
                                                                              {"<<", 8},
                                                                              {">>", 8},
                                                                              {"<=", 7},
                                                                              {">=", 7},
                                                                              {"<", 7},
                                                                              {">", 7},
                                                                              {"+", 9},
                                                                              {"-", 9},
                                                                              {"*", 10},
                                                                              {"/", 10},
                                                                              {"%", 10}});

bool is_vector_name(std::string_view name) {
  return name.size() >= 4 && name.starts_with("vec") && name[3] >= '2' && name[3] <= '4' &&
         (name.size() == 4 || !scalar_of_shorthand(name).empty());
}

}  // namespace

/// Works out the value while it reads the tokens, from left to right.
class Constants::Reader {
 public:
  Reader(Constants& constants, Tokens tokens, std::size_t first = 0)
      : at(first), constants_(constants), module_(constants.module_), tokens_(tokens) {}

  /// Reads operands that are joined by operators of at least this precedence.
  Constant expression(int precedence = 0, bool in_template = false) {
    Constant value = operand();
    while (!in_template || peek() != ">") {
      const auto next = std::ranges::find_if(precedences, [&](const auto& known) {
        return peek() == known.first.substr(0, 1) &&
               (known.first.size() == 1 ||
                (peek(1) == known.first.substr(1) && touches(peek(), peek(1))));
      });
      if (next == precedences.end() || next->second < precedence) break;
      const std::string_view place = peek();
      at += next->first.size();
      value = applied(place, next->first, {value, expression(next->second + 1, in_template)});
    }
    return value;
  }

  /// Reads expressions that are separated by commas, up to `end`.
  std::vector<Constant> list(std::string_view end) {
    std::vector<Constant> values;
    while (peek() != end) {
      values.push_back(expression());
      if (peek() != end) require(",");
    }
    return values;
  }

  std::uint32_t count(const Constant& value) const {
    if (value.parts || value.number < 0 || value.number > 0xffffffff ||
        value.number != std::floor(value.number))
      fail(tokens_[at - 1], "expected a whole number from 0 to 2^32 - 1");
    return static_cast<std::uint32_t>(value.number);
  }

  void require(std::string_view token) {
    if (peek() != token) fail(here(), "this expression is not well formed");
    ++at;
  }

  std::size_t at;

 private:
  std::string_view peek(std::size_t ahead = 0) const {
    return at + ahead < tokens_.size() ? tokens_[at + ahead] : std::string_view();
  }

  std::string_view here() const { return tokens_[std::min(at, tokens_.size() - 1)]; }

  [[noreturn]] void fail(std::string_view token, const std::string& cause) const {
    constants_.depth_ = 0;
    module_.refuse(token, cause);
  }

  [[noreturn]] void cannot_work_out(std::string_view token) const {
    fail(token, "cannot work out the value of `" + std::string(token) + "` here");
  }

  Constant applied(std::string_view place, std::string_view name,
                   const std::vector<Constant>& arguments) const {
    const std::optional<Constant> value = reflect::apply(name, arguments);
    if (!value) cannot_work_out(place);
    return *value;
  }

  Constant operand() {
    const std::string_view token = here();
    if (++constants_.depth_ > max_expression_depth)
      fail(token, "this constant depends on itself, or is nested over 200 deep");
    if (peek().empty()) fail(token, "expected a value after this");
    ++at;
    const bool is_sign = token == "-" || token == "!" || token == "~";
    const Constant value = is_sign ? applied(token, token, {operand()}) : parts_of(primary(token));
    --constants_.depth_;
    return value;
  }

  Constant primary(std::string_view token) {
    if (const std::optional<Constant> value = literal(token)) return *value;
    if (token == "(") {
      const Constant value = expression();
      require(")");
      return value;
    }
    if (!is_name(token)) cannot_work_out(token);
    const std::size_t first = at - 1;
    if (peek() == "<" && (token == "array" || is_vector_name(token))) at = closing(tokens_, at) + 1;
    if (peek() != "(") return named(token);
    const Tokens callee = without_alias(module_, tokens_.subspan(first, at - first));
    ++at;
    std::vector<Constant> arguments = list(")");
    ++at;
    return call(token, callee, std::move(arguments));
  }

  Constant call(std::string_view place, Tokens callee, std::vector<Constant> arguments) const {
    const Declaration* const structure = module_.find(callee[0], Declaration::Kind::structure);
    if (structure != nullptr || callee[0] == "array")
      return Constant::of(std::move(arguments), structure);
    if (!is_vector_name(callee[0])) return applied(place, callee[0], arguments);
    const auto size = static_cast<std::size_t>(callee[0][3] - '0');
    std::vector<Constant> components;
    for (const Constant& argument : arguments) {
      if (!argument.parts) components.push_back(argument);
      if (argument.parts && argument.parts->size() <= size)
        components.insert(components.end(), argument.parts->begin(), argument.parts->end());
    }
    if (components.size() <= 1)
      components.resize(size, arguments.empty() ? Constant() : arguments[0]);
    if (components.size() != size) cannot_work_out(place);
    return converted(Constant::of(std::move(components)), callee);
  }

  /// Gives a number, or a vector of numbers, the scalar type that `type` names.
  Constant converted(const Constant& value, Tokens type) const {
    if (type.empty()) return value;
    type = without_alias(module_, type);
    std::string_view scalar = type[0];
    if (is_vector_name(scalar)) {
      scalar = type.size() > 2 ? without_alias(module_, type.subspan(2, 1))[0]
                               : scalar_of_shorthand(scalar);
    }
    return reflect::apply(scalar, {value}).value_or(value);
  }

  Constant named(std::string_view name) const {
    if (const auto known = constants_.known_.find(name); known != constants_.known_.end())
      return known->second;
    const Declaration* declared = module_.find(name, Declaration::Kind::override_constant);
    const auto given = constants_.overrides_.find(name);
    const bool is_given = declared != nullptr && given != constants_.overrides_.end();
    if (declared == nullptr) declared = module_.find(name, Declaration::Kind::constant);
    if (declared == nullptr) fail(name, "no constant is named `" + std::string(name) + "`");
    if (!is_given && declared->value.empty())
      fail(name, "`" + std::string(name) + "` has been given no value");
    Constant value = declared->value.empty() || (is_given && !declared->type.empty())
                         ? Constant{Constant::Kind::real}
                         : constants_.value(declared->value);
    if (is_given) value.number = given->second;
    return constants_.known_[name] = converted(value, declared->type);
  }

  /// Reads any indices, members and swizzles that follow a value.
  Constant parts_of(Constant value) {
    while (peek() == "[" || peek() == ".") {
      const bool indexed = tokens_[at++] == "[";
      const std::string_view name = here();
      std::vector<Constant> picked;
      const auto pick = [&](std::size_t index) {
        if (!value.parts || index >= value.parts->size()) cannot_work_out(name);
        picked.push_back((*value.parts)[index]);
      };
      if (indexed) {
        pick(count(expression()));
      } else if (value.structure != nullptr) {
        const std::vector<Declaration>& members = value.structure->members;
        pick(std::ranges::find(members, name, &Declaration::name) - members.begin());
      } else {
        for (const char letter : name.substr(0, 4)) {
          pick(std::min(std::string_view("xyzw").find(letter),
                        std::string_view("rgba").find(letter)));
        }
      }
      require(indexed ? "]" : name);
      value = picked.size() == 1 ? picked[0] : Constant::of(std::move(picked));
    }
    return value;
  }

  Constants& constants_;
  const Module& module_;
  Tokens tokens_;
};

Constant Constants::value(Tokens expression) {
  Reader reader(*this, expression);
  const Constant found = reader.expression();
  reader.require("");
  return found;
}

std::vector<std::uint32_t> Constants::counts(const Attribute& attribute) {
  if (attribute.arguments.empty()) module_.refuse(attribute.name, "this attribute needs a value");
  Reader reader(*this, attribute.arguments);
  std::vector<std::uint32_t> all;
  for (const Constant& argument : reader.list("")) all.push_back(reader.count(argument));
  return all;
}

std::uint32_t Constants::length(Tokens tokens, std::size_t& at) {
  Reader reader(*this, tokens, at);
  const std::uint32_t found = reader.count(reader.expression(0, true));
  at = reader.at;
  return found;
}

Tokens without_alias(const Module& module, Tokens type) {
  // The count ends a cycle of aliases.
  for (int step = 0; step < max_expression_depth && type.size() == 1; ++step) {
    const Declaration* const alias = module.find(type[0], Declaration::Kind::alias);
    if (alias == nullptr) break;
    type = alias->type;
  }
  return type;
}

std::string_view scalar_of_shorthand(std::string_view name) {
  if (!(name.size() == 5 && name.starts_with("vec")) &&
      !(name.size() == 7 && name.starts_with("mat")))
    return {};
  constexpr std::array scalars{"f32", "f16", "i32", "u32"};
  const std::size_t index = std::string_view("fhiu").find(name.back());
  return index < scalars.size() ? scalars[index] : "";
}

}  // namespace gpuassay::reflect
