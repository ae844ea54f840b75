// Calls from WebAssembly to its host, the JavaScript in web/src/core/.
//
// A call names one of the host's methods, and both its arguments and its reply are JSON. Large data
// stays in this module's memory, and the JSON says where it is.
#pragma once

#include <nlohmann/json.hpp>

#include <span>
#include <string>
#include <string_view>

#include "gpuassay/error.hpp"

namespace gpuassay::base::host {

using Value = nlohmann::json;

/// Calls a method that returns at once. What the method throws is thrown here as an Error.
Value call(const char* method, const Value& arguments = nullptr);

/// Calls a method that returns a promise. The module is suspended until the promise settles.
Value wait_for(const char* method, const Value& arguments = nullptr);

/// Tells the host where some bytes are, so that it can read or write them during a call.
Value place_of(std::span<const std::byte> bytes);
Value place_of(std::string_view text);

// An attachment stands in the JSON for bytes that the host holds.

/// Fills `to` from an attachment, starting at its byte `offset`.
void copy_from(const Value& attachment, std::uint64_t offset, std::span<std::byte> to);
/// Writes `from` into an attachment, starting at its byte `offset`.
void copy_into(const Value& attachment, std::uint64_t offset, std::span<const std::byte> from);

/// All of an attachment, as a string or a vector.
template <class Container = std::string>
Container attached(const Value& attachment) {
  Container items(
      attachment.at("bytes").get<std::size_t>() / sizeof(typename Container::value_type), {});
  copy_from(attachment, 0, std::as_writable_bytes(std::span(items)));
  return items;
}

/// Hands the host a copy of a string or a vector, and returns the attachment.
template <class Container>
Value attach(const Container& items) {
  return call("attach", place_of(std::as_bytes(std::span(items))));
}

/// `value` as JSON text. Bytes that are not UTF-8 are replaced.
std::string text_of(const Value& value);

}  // namespace gpuassay::base::host
