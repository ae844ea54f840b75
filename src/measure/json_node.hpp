// Reads JSON of a known form, and says in plain words where it departs from that form.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "measure/result_json.hpp"

namespace gpuassay::measure {

/// A value in a JSON document. A mistake throws invalid_argument with the value's place, as in
/// "results[3].status is missing". A node must not outlive its parent.
class JsonNode {
 public:
  explicit JsonNode(const Json& root) : json_(root) {}

  const Json& json() const { return json_; }

  bool has(const char* key) const { return object().contains(key); }

  JsonNode operator[](const char* key) const {
    const auto found = object().find(key);
    if (found == json_.end()) JsonNode(json_, this, key, 0).refuse("is missing");
    return {*found, this, key, 0};
  }

  template <class T>
  T as() const {
    if constexpr (std::is_same_v<T, std::string>) {
      if (!json_.is_string()) refuse("should be text");
    } else if constexpr (std::is_same_v<T, bool>) {
      if (!json_.is_boolean()) refuse("should be true or false");
    } else if constexpr (std::is_arithmetic_v<T>) {
      if (!json_.is_number()) refuse("should be a number");
      // Converting a float to an integer that cannot hold it is undefined.
      const double limit = std::ldexp(1, std::numeric_limits<T>::digits);
      const auto value = json_.get<double>();
      if (std::is_integral_v<T> && json_.is_number_float() &&
          !(value < limit && value >= (std::is_signed_v<T> ? -limit : 0)))
        refuse("is out of range");
    } else {
      static_assert(std::is_enum_v<T>);
    }
    return json_.get<T>();
  }

  /// Sets `target`, which keeps its value if the key is absent.
  template <class T>
  const JsonNode& optional(const char* key, T& target) const {
    if (has(key)) target = (*this)[key].template as<T>();
    return *this;
  }

  template <class T>
  const JsonNode& required(const char* key, T& target) const {
    target = (*this)[key].template as<T>();
    return *this;
  }

  /// Calls `read` on each element of the list `key`, if there is such a key.
  template <class Read>
  auto list(const char* key, const Read& read) const {
    std::vector<std::invoke_result_t<Read, const JsonNode&>> all;
    if (!has(key)) return all;
    const JsonNode items = (*this)[key];
    if (!items.json_.is_array()) items.refuse("should be a list");
    all.reserve(items.json_.size());
    for (const Json& item : items.json_)
      all.push_back(std::invoke(read, JsonNode(item, &items, nullptr, all.size())));
    return all;
  }

  template <class T>
  std::vector<T> list_of(const char* key) const {
    return list(key, &JsonNode::as<T>);
  }

  const Json& object() const {
    if (!json_.is_object()) refuse("should be an object");
    return json_;
  }

  [[noreturn]] void refuse(std::string_view fault) const {
    throw Error(ErrorCode::invalid_argument, fmt::format("{} {}", place(), fault));
  }

 private:
  JsonNode(const Json& json, const JsonNode* parent, const char* key, std::size_t index)
      : json_(json), parent_(parent), key_(key), index_(index) {}

  std::string place() const {
    if (parent_ == nullptr) return "";
    const std::string outer = parent_->place();
    if (key_ == nullptr) return fmt::format("{}[{}]", outer, index_);
    return outer.empty() ? key_ : outer + "." + key_;
  }

  const Json& json_;
  const JsonNode* parent_ = nullptr;
  /// Null for an element of a list.
  const char* key_ = nullptr;
  std::size_t index_ = 0;
};

}  // namespace gpuassay::measure
