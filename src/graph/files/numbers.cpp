#include "graph/files/numbers.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <cmath>
#include <limits>

namespace gpuassay::graph {
namespace {

std::optional<double> parse_with(std::string_view text, char mark) {
  // Fortran writes exponents with a D.
  const fast_float::parse_options options(fast_float::chars_format::general |
                                              fast_float::chars_format::fortran |
                                              fast_float::chars_format::allow_leading_plus,
                                          mark);
  // Fortran may also leave out the exponent's letter, so fast_float would accept "1-2" as a number.
  const std::size_t sign = text.find_first_of("+-", 1);
  if (sign != std::string_view::npos &&
      std::string_view("eEdD").find(text[sign - 1]) == std::string_view::npos)
    return std::nullopt;
  double value = 0;
  const auto [end, error] =
      fast_float::from_chars_advanced(text.data(), text.data() + text.size(), value, options);
  if (error == std::errc::invalid_argument || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Whether the character at index `mark` could be a thousands separator, as in "1,250".
bool may_group(std::string_view text, std::size_t mark) {
  const std::size_t first = text.find_first_not_of("+-");
  return mark + 4 == text.size() && mark > first && mark - first <= 3 && text[first] != '0' &&
         text.find_first_of("eE") == std::string_view::npos;
}

std::optional<double> parse_grouped(std::string_view text, char mark) {
  std::string digits;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool groups = text[i] == (mark == '.' ? ',' : '.') &&
                        std::min(text.find_first_not_of("0123456789", i + 1), text.size()) == i + 4;
    if (!groups) digits += text[i];
  }
  return parse_with(digits, mark);
}

}  // namespace

std::optional<double> parse_number(std::string_view text) { return parse_with(text, '.'); }

float to_weight(double value, std::string_view text, bool allow_negative) {
  if (!std::isfinite(value)) throw Fault(fmt::format("the value {} is not finite", cited(text)));
  if (std::abs(value) > std::numeric_limits<float>::max())
    throw Fault(fmt::format("the value {} is too large for a 32-bit float", cited(text)));
  if (allow_negative) return static_cast<float>(value);
  if (value < 0) throw Fault(fmt::format("the weight {} is negative", cited(text)));
  if (value > 0 && value < std::numeric_limits<float>::min())
    throw Fault(fmt::format("the weight {} is too small for a 32-bit float", cited(text)));
  return static_cast<float>(value);
}

std::optional<double> Decimals::parse(std::string_view text, std::uint64_t line) {
  if (mark_) return parse_grouped(text, *mark_);
  const std::size_t at =
      std::ranges::find_if(text, [](char c) { return c == '.' || c == ','; }) - text.begin();
  if (at == text.size()) return parse_number(text);
  Seen& seen = text[at] == '.' ? point_ : comma_;
  if (!may_group(text, at)) {
    seen.as_decimal = true;
  } else if (seen.doubtful_line == 0) {
    seen = {seen.as_decimal, line, std::string(text)};
  }
  return parse_with(text, text[at]);
}

void Decimals::merge(const Decimals& later, std::uint64_t lines_before) {
  for (const auto mark : {&Decimals::point_, &Decimals::comma_}) {
    Seen& own = this->*mark;
    const Seen& other = later.*mark;
    own.as_decimal |= other.as_decimal;
    if (own.doubtful_line == 0 && other.doubtful_line > 0)
      own = {own.as_decimal, lines_before + other.doubtful_line, other.doubtful};
  }
}

const Decimals::Seen* Decimals::first_doubt(char delimiter) const {
  // Spreadsheets write semicolons where the comma is the decimal mark.
  const bool commas = comma_.as_decimal || (delimiter == ';' && !point_.as_decimal);
  for (const auto& [seen, certain] :
       {std::pair{&point_, !commas}, {&comma_, commas && !point_.as_decimal}}) {
    if (seen->doubtful_line > 0 && !certain) return seen;
  }
  return nullptr;
}

void Decimals::require_certain(const Source& source, char delimiter) const {
  if (const Seen* const seen = first_doubt(delimiter)) {
    source.refuse(seen->doubtful_line,
                  fmt::format("{} may have a decimal mark or a thousands separator; name the "
                              "decimal mark with {} or {}",
                              cited(seen->doubtful), option("decimal_mark", "point"),
                              option("decimal_mark", "comma")));
  }
}

}  // namespace gpuassay::graph
