#include "reflect/constant.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "reflect/tokens.hpp"

namespace gpuassay::reflect {
namespace {

using Number = Constant::Kind;

std::optional<Constant> made(Number kind, double value) {
  if (!std::isfinite(value)) return std::nullopt;
  if (kind == Number::real) return Constant{kind, value};
  if (kind == Number::boolean) return Constant{kind, value != 0 ? 1.0 : 0.0};
  if (std::abs(value) > 0x1p53) return std::nullopt;
  const auto whole = static_cast<std::int64_t>(value);
  return Constant{kind, static_cast<double>(kind == Number::u32 ? whole & 0xffffffff : whole)};
}

std::optional<Constant> truth(bool holds) { return made(Number::boolean, holds ? 1 : 0); }

std::optional<Constant> apply_to_one(std::string_view name, Number kind, double a) {
  if (name == "!") return truth(a == 0);
  if (name == "-") return made(std::max(kind, Number::integer), -a);
  if (name == "~") return made(kind, -a - 1);
  if (name == "bool") return made(Number::boolean, a);
  if (name == "i32") return made(Number::integer, a);
  if (name == "u32") return made(Number::u32, a);
  if (name == "f32") return made(Number::real, std::abs(a) < 3e38 ? static_cast<float>(a) : a);
  if (name == "f16" || name == "f64") return made(Number::real, a);
  if (name == "abs") return made(kind, std::abs(a));
  if (name == "ceil") return made(Number::real, std::ceil(a));
  if (name == "floor") return made(Number::real, std::floor(a));
  if (name == "round") return made(Number::real, std::nearbyint(a));
  if (name == "trunc") return made(Number::real, std::trunc(a));
  if (name == "sqrt") return made(Number::real, std::sqrt(a));
  if (name == "log2") return made(Number::real, std::log2(a));
  if (name == "exp2") return made(Number::real, std::exp2(a));
  if (kind == Number::real || a < 0) return std::nullopt;
  const auto bits = static_cast<std::uint32_t>(static_cast<std::uint64_t>(a));
  if (name == "countOneBits") return made(kind, std::popcount(bits));
  if (name == "countLeadingZeros") return made(kind, std::countl_zero(bits));
  if (name == "countTrailingZeros") return made(kind, std::countr_zero(bits));
  if (name == "firstLeadingBit") return made(kind, 31 - std::countl_zero(bits));
  if (name == "firstTrailingBit") return made(kind, bits == 0 ? -1 : std::countr_zero(bits));
  return std::nullopt;
}

std::optional<Constant> apply_to_two(std::string_view name, const Constant& left,
                                     const Constant& right) {
  const double a = left.number;
  const double b = right.number;
  const Number kind = std::max({left.kind, right.kind, Number::integer});
  if (name == "+") return made(kind, a + b);
  if (name == "-") return made(kind, a - b);
  if (name == "*") return made(kind, a * b);
  if (name == "/") return made(kind, a / b);
  if (name == "%") return made(kind, std::fmod(a, b));
  if (name == "min") return made(kind, std::min(a, b));
  if (name == "max") return made(kind, std::max(a, b));
  if (name == "pow") return made(Number::real, std::pow(a, b));
  if (name == "==" || name == "!=") return truth((a == b) == (name == "=="));
  if (name == "<" || name == ">=") return truth((a < b) == (name == "<"));
  if (name == ">" || name == "<=") return truth((a > b) == (name == ">"));
  if (name == "&&") return truth(a != 0 && b != 0);
  if (name == "||") return truth(a != 0 || b != 0);
  if (kind == Number::real) return std::nullopt;
  if (name == "<<") return made(left.kind, a * std::exp2(b));
  if (name == ">>") return made(left.kind, std::floor(a / std::exp2(b)));
  const auto x = static_cast<std::int64_t>(a);
  const auto y = static_cast<std::int64_t>(b);
  if (name == "&") return made(kind, static_cast<double>(x & y));
  if (name == "|") return made(kind, static_cast<double>(x | y));
  if (name == "^") return made(kind, static_cast<double>(x ^ y));
  return std::nullopt;
}

std::optional<Constant> apply_to_scalars(std::string_view name, const std::vector<Constant>& all) {
  if (all.size() == 1) return apply_to_one(name, all[0].kind, all[0].number);
  if (all.size() == 2) return apply_to_two(name, all[0], all[1]);
  if (all.size() != 3) return std::nullopt;
  const Number kind = std::max(all[0].kind, all[1].kind);
  if (name == "select") return made(kind, all[all[2].number != 0 ? 1 : 0].number);
  if (name != "clamp") return std::nullopt;
  return made(std::max(kind, all[2].kind),
              std::min(std::max(all[0].number, all[1].number), all[2].number));
}

}  // namespace

Constant Constant::of(std::vector<Constant> all, const Declaration* structure) {
  return {.parts = std::make_shared<const std::vector<Constant>>(std::move(all)),
          .structure = structure};
}

std::optional<Constant> literal(std::string_view token) {
  if (token == "true" || token == "false") return truth(token == "true");
  if (!is_number(token)) return std::nullopt;
  const std::string text(token);
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  const std::string_view suffix(end);
  const bool hexadecimal = text.find_first_of("xX") != std::string::npos;
  if (suffix == "u") return made(Number::u32, value);
  if (suffix == "f" || suffix == "h") return made(Number::real, value);
  if (!suffix.empty() && suffix != "i") return std::nullopt;
  const bool real = text.find_first_of(hexadecimal ? ".pP" : ".eE") != std::string::npos;
  return made(real ? Number::real : Number::integer, value);
}

std::optional<Constant> apply(std::string_view name, const std::vector<Constant>& arguments) {
  const auto vector =
      std::ranges::find_if(arguments, [](const Constant& one) { return one.parts != nullptr; });
  if (vector == arguments.end()) return apply_to_scalars(name, arguments);
  std::vector<Constant> components;
  for (std::size_t i = 0; i < vector->parts->size(); ++i) {
    std::vector<Constant> scalars;
    for (const Constant& argument : arguments) {
      if (argument.parts && argument.parts->size() != vector->parts->size()) return std::nullopt;
      if (scalars.emplace_back(argument.parts ? (*argument.parts)[i] : argument).parts)
        return std::nullopt;
    }
    const std::optional<Constant> component = apply_to_scalars(name, scalars);
    if (!component || i == 4) return std::nullopt;
    components.push_back(*component);
  }
  return Constant::of(std::move(components));
}

}  // namespace gpuassay::reflect
