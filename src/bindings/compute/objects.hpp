// The C++ objects that JavaScript holds by number. Each `open()` has a module of its own, so there
// is one table and one context.
#pragma once

#include <any>
#include <memory>

#include "bindings/options.hpp"
#include "gpuassay/gpuassay.hpp"

namespace gpuassay::bindings {

std::optional<Context>& the_context();
/// Throws invalid_argument once the context is closed.
const Context& context();

std::map<int, std::any>& objects();

/// Adds `object` to the table, and returns its number.
template <class T>
int keep(T object) {
  const int id = host::call("newObjectId");
  objects()[id] = std::make_shared<T>(std::move(object));
  return id;
}

/// The object that the property `key` of `arguments` stands for.
template <class T>
T& object(const Value& arguments, const char* key) {
  const bool named = arguments.contains(key) && arguments[key].contains("id");
  const auto found = named ? objects().find(arguments[key]["id"]) : objects().end();
  const auto* const held =
      found == objects().end() ? nullptr : std::any_cast<std::shared_ptr<T>>(&found->second);
  if (held == nullptr) Options::refuse(key, "an object of the right kind from this device");
  return **held;
}

/// The name of the typed array that holds a T.
template <class T>
constexpr std::string_view array_type = std::same_as<T, float>          ? "Float32Array"
                                        : std::same_as<T, Half>         ? "Float16Array"
                                        : std::same_as<T, std::int8_t>  ? "Int8Array"
                                        : std::same_as<T, std::int32_t> ? "Int32Array"
                                                                        : "Uint32Array";

/// The name of the typed array of the device array `key`.
std::string type_of(const Value& arguments, const char* key);

/// Adds a device array to the table, and describes it for JavaScript.
Value keep_bytes(const detail::Bytes& bytes, std::string_view type);

template <class T>
Value keep_array(const Buffer<T>& buffer) {
  return keep_bytes(buffer.bytes(), array_type<T>);
}

template <class T>
Buffer<T> array(const Value& arguments, const char* key) {
  if (type_of(arguments, key) != array_type<T>)
    Options::refuse(key, "a device array of " + std::string(array_type<T>));
  return Buffer<T>(object<detail::Bytes>(arguments, key));
}

template <class T>
std::optional<Buffer<T>> optional_array(const Value& arguments, const char* key) {
  return arguments.contains(key) ? std::optional(array<T>(arguments, key)) : std::nullopt;
}

inline Target target_of(const Value& arguments) {
  return arguments.contains("batch") ? Target(object<Batch>(arguments, "batch")) : context();
}

/// Describes a computation's output, unless the caller gave it and so has it already.
template <class T>
Value output_reply(const Value& arguments, const Buffer<T>& output) {
  return arguments.contains("output") ? Value() : keep_array(output);
}

// Each file of this folder offers its own methods.
Methods context_methods();
Methods primitive_methods();
Methods rearranging_methods();
Methods kernel_methods();
Methods dense_methods();
Methods graph_methods();
Methods path_methods();
Methods community_methods();
Methods layout_methods();

}  // namespace gpuassay::bindings
