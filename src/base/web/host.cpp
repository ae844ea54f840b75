#include "base/web/host.hpp"

#include <emscripten/em_macros.h>

#include <cstdlib>
#include <memory>

#include "base/error_codes.hpp"

// Both take and return C strings. The host allocates the reply with malloc.
extern "C" {
EM_IMPORT(gpuassay_call) char* gpuassay_call(const char* method, const char* arguments);
EM_IMPORT(gpuassay_wait_for) char* gpuassay_wait_for(const char* method, const char* arguments);
}

namespace gpuassay::base::host {
namespace {

Value value_of_reply(char* text) {
  const std::unique_ptr<char, decltype(&std::free)> owned(text, std::free);
  if (text == nullptr) throw std::bad_alloc();
  Value reply = Value::parse(text);
  if (!reply.contains("code")) return std::move(reply["value"]);
  throw Error(error_code_named(reply["code"].get<std::string>()).value_or(ErrorCode::device_lost),
              reply["message"].get<std::string>());
}

}  // namespace

Value call(const char* method, const Value& arguments) {
  return value_of_reply(gpuassay_call(method, text_of(arguments).c_str()));
}

Value wait_for(const char* method, const Value& arguments) {
  return value_of_reply(gpuassay_wait_for(method, text_of(arguments).c_str()));
}

Value place_of(std::span<const std::byte> bytes) {
  return Value::array({reinterpret_cast<std::uintptr_t>(bytes.data()), bytes.size()});
}

Value place_of(std::string_view text) { return place_of(std::as_bytes(std::span(text))); }

void copy_from(const Value& attachment, std::uint64_t offset, std::span<std::byte> to) {
  call("copyFrom", {{"id", attachment.at("attachment")}, {"offset", offset}, {"to", place_of(to)}});
}

void copy_into(const Value& attachment, std::uint64_t offset, std::span<const std::byte> from) {
  call("copyInto",
       {{"id", attachment.at("attachment")}, {"offset", offset}, {"from", place_of(from)}});
}

std::string text_of(const Value& value) {
  return value.dump(-1, ' ', false, Value::error_handler_t::replace);
}

}  // namespace gpuassay::base::host
