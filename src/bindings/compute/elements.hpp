// Reading the arguments of computations that take any element type. These work on untyped bytes, so
// that the module holds each computation once.
#pragma once

#include "bindings/compute/objects.hpp"

namespace gpuassay::bindings {

/// The size of one element of the typed array that is called `type`.
std::uint64_t item_size(std::string_view type);

/// Refuses the property `key` unless the typed array called `type` holds an Element.
detail::ElementType element_called(const char* key, std::string_view type);
/// The element type of the device array `key`.
detail::ElementType element_of(const Value& arguments, const char* key);

const detail::Bytes& bytes_at(const Value& arguments, const char* key);
/// The device array `key`, which must be of the typed array called `type`.
const detail::Bytes& bytes_at(const Value& arguments, const char* key, std::string_view type);
std::optional<detail::Bytes> optional_bytes(const Value& arguments, const char* key,
                                            std::string_view type = array_type<std::uint32_t>);

/// Describes a computation's output `key`, unless the caller gave it and so has it already.
Value bytes_reply(const Value& arguments, const detail::Bytes& output, std::string_view type,
                  const char* key = "output");

Operator operator_of(const Value& arguments);
/// The property `key` of `object`, if it is there.
Scalars scalars_of(const Value& object, const char* key);

}  // namespace gpuassay::bindings
