#include "tune/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <random>

#include "base/half.hpp"

namespace gpuassay::tune {
namespace {

template <class T>
double load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return static_cast<double>(value);
}

template <class T>
void store(char* bytes, double number) {
  const auto value = static_cast<T>(number);
  std::memcpy(bytes, &value, sizeof value);
}

template <class T>
constexpr ScalarType native(std::string_view name, std::string_view dtype) {
  using Limits = std::numeric_limits<T>;
  return {name,          dtype,   sizeof(T), Limits::is_integer, Limits::lowest(),
          Limits::max(), load<T>, store<T>};
}

}  // namespace

const std::array<ScalarType, 5> scalar_types{
    ScalarType{
        "f16", "f2", 2, false, -65504, 65504,
        [](const char* bytes) {
          return base::from_half(static_cast<std::uint16_t>(load<std::uint16_t>(bytes)));
        },
        [](char* bytes, double value) { store<std::uint16_t>(bytes, base::to_half(value)); }},
    native<float>("f32", "f4"), native<double>("f64", "f8"), native<std::uint32_t>("u32", "u4"),
    native<std::int32_t>("i32", "i4")};

bool ScalarType::holds(double value) const {
  return value >= min_value && value <= max_value && (!integer || value == std::floor(value));
}

const ScalarType* scalar_type(std::string_view name) {
  const auto* const type =
      std::to_address(std::ranges::find(scalar_types, name, &ScalarType::name));
  return type == std::to_address(scalar_types.end()) ? nullptr : type;
}

std::string random_numbers(const ScalarType& type, std::uint64_t count, double low, double high,
                           std::uint64_t seed) {
  std::string bytes(base::host_size(count * type.size), '\0');
  std::mt19937_64 random(seed);
  const double width = high - low + (type.integer ? 1 : 0);
  for (std::size_t at = 0; at < bytes.size(); at += type.size) {
    const double offset = static_cast<double>(random() >> 11) * 0x1p-53 * width;
    type.store(&bytes[at], low + (type.integer ? std::floor(offset) : offset));
  }
  return bytes;
}

std::optional<std::string> first_difference(const ScalarType& type, std::string_view found,
                                            std::string_view expected, Tolerance tolerance) {
  if (found == expected) return std::nullopt;
  constexpr std::array<std::uint32_t, 2> poisoned{poison, poison};
  std::string first;
  std::size_t count = 0;
  for (std::size_t at = 0; at < expected.size(); at += type.size) {
    const double value = type.load(&found[at]);
    const double expected_value = type.load(&expected[at]);
    if (value == expected_value ||
        (std::isfinite(expected_value) &&
         std::abs(value - expected_value) <=
             tolerance.absolute + tolerance.relative * std::abs(expected_value)))
      continue;
    const bool unwritten = std::memcmp(&found[at], poisoned.data(), type.size) == 0;
    if ((std::isnan(value) && std::isnan(expected_value) && !unwritten) || count++ > 0) continue;
    first = unwritten ? fmt::format("[{}] was never written", at / type.size)
                      : fmt::format("[{}] is {:.10g}, not {:.10g}", at / type.size, value,
                                    expected_value);
    if (!type.integer && std::abs(value - expected_value) < 0.01 * std::abs(expected_value))
      first += ", which is past the [tolerance]";
  }
  if (count == 0) return std::nullopt;
  return fmt::format("{} ({} of {} elements are wrong)", first, count, expected.size() / type.size);
}

}  // namespace gpuassay::tune
