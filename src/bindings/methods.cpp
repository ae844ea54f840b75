#include "bindings/methods.hpp"

#include <emscripten/em_macros.h>

#include <cctype>
#include <cstring>

#include "base/options.hpp"

namespace gpuassay::bindings {
namespace {

std::string as_property(const std::string& name, const std::string& value) {
  std::string property;
  for (std::size_t i = 0; i < name.size(); ++i)
    property += name[i] == '_' ? static_cast<char>(std::toupper(name[++i])) : name[i];
  return value.empty() ? property : property + ": " + value;
}

Value reply_to(const char* method, const char* arguments) {
  static const Methods all = methods();
  const auto failure = [](ErrorCode code, std::string_view message) {
    return Value{{"code", name(code)}, {"message", with_properties_named(message)}};
  };
  try {
    return {{"value", all.at(method)(Value::parse(arguments))}};
  } catch (const Error& error) {
    return failure(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    return failure(ErrorCode::out_of_memory, "WebAssembly is out of memory");
  } catch (const std::exception& error) {
    return failure(ErrorCode::invalid_argument, std::string(method) + ": " + error.what());
  }
}

}  // namespace

std::string with_properties_named(std::string_view message) {
  return base::with_options_named(message, as_property);
}

}  // namespace gpuassay::bindings

/// The host frees the reply.
extern "C" EMSCRIPTEN_KEEPALIVE char* gpuassay_invoke(const char* method, const char* arguments) {
  using namespace gpuassay;
  return strdup(base::host::text_of(bindings::reply_to(method, arguments)).c_str());
}
