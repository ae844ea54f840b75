// Reads a JavaScript object into a C++ options struct. JavaScript checks no types, so this does.
#pragma once

#include <cmath>
#include <initializer_list>
#include <limits>
#include <optional>
#include <vector>

#include "bindings/methods.hpp"

namespace gpuassay::bindings {

class Options {
 public:
  explicit Options(const Value& object) : object_(object) {}

  bool has(const char* key) const { return object_.contains(key); }

  /// The value of a property that must be there.
  template <class T>
  T get(const char* key) const {
    if (!has(key)) refuse(key, "given");
    T value{};
    convert(key, object_[key], value);
    return value;
  }

  /// Leaves `field` at its default if the property is missing.
  template <class T>
  const Options& read(const char* key, T& field) const {
    if (has(key)) convert(key, object_[key], field);
    return *this;
  }

  /// Reads an enumeration. `names` are in the order of its values.
  template <class Enum>
  const Options& read(const char* key, Enum& field,
                      std::initializer_list<std::string_view> names) const {
    if (!has(key)) return *this;
    const auto found = std::ranges::find(names, get<std::string>(key));
    if (found == names.end()) {
      std::string all;
      for (const std::string_view one : names) all.append(all.empty() ? "" : ", ").append(one);
      refuse(key, "one of " + all);
    }
    field = static_cast<Enum>(found - names.begin());
    return *this;
  }

  [[noreturn]] static void refuse(const char* key, const std::string& wanted) {
    throw Error(ErrorCode::invalid_argument, std::string(key) + " must be " + wanted);
  }

 private:
  static void convert(const char* key, const Value& value, bool& field) {
    if (!value.is_boolean()) refuse(key, "true or false");
    field = value;
  }

  static void convert(const char* key, const Value& value, std::string& field) {
    if (!value.is_string()) refuse(key, "a string");
    field = value;
  }

  static void convert(const char* key, const Value& value, char& field) {
    std::string text;
    convert(key, value, text);
    if (text.size() != 1) refuse(key, "one ASCII character");
    field = text.front();
  }

  static void convert(const char* key, const Value& value, std::floating_point auto& field) {
    if (!value.is_number()) refuse(key, "a finite number");
    value.get_to(field);
  }

  template <std::integral T>
  static void convert(const char* key, const Value& value, T& field) {
    constexpr auto lowest = static_cast<double>(std::numeric_limits<T>::min());
    constexpr double highest = std::min(0x1p53, static_cast<double>(std::numeric_limits<T>::max()));
    const double number = value.is_number() ? value.get<double>() : NAN;
    if (number != std::floor(number) || number < lowest || number > highest) {
      refuse(key, "a whole number from " + std::to_string(static_cast<T>(lowest)) + " to " +
                      std::to_string(static_cast<T>(highest)));
    }
    field = static_cast<T>(number);
  }

  template <class T>
  static void convert(const char* key, const Value& value, std::optional<T>& field) {
    convert(key, value, field.emplace());
  }

  /// Takes an array, or a typed array whose elements are T.
  template <class T>
  static void convert(const char* key, const Value& value, std::vector<T>& field) {
    if constexpr (std::is_arithmetic_v<T> && sizeof(T) == 4) {
      const std::string type = std::is_floating_point_v<T> ? "Float32Array" : "Uint32Array";
      if (value.contains("attachment")) {
        if (value.at("type") != type) refuse(key, "a " + type);
        field = host::attached<std::vector<T>>(value);
        return;
      }
    }
    if (!value.is_array()) refuse(key, "an array");
    field.resize(value.size());
    for (std::size_t i = 0; i < field.size(); ++i) convert(key, value[i], field[i]);
  }

  const Value& object_;
};

}  // namespace gpuassay::bindings
