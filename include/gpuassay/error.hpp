#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace gpuassay {

/// Why a call failed. Codes and their names are stable; later releases may add more.
enum class ErrorCode {
  invalid_argument,  ///< The caller's mistake.
  no_adapter,        ///< No adapter exists, or none that the caller accepts.
  unsupported,       ///< The adapter lacks compute shaders or a needed feature.
  too_large,         ///< Past a limit of the device.
  out_of_memory,     ///< The device could not allocate.
  shader_compile,    ///< A shader or pipeline was rejected.
  device_lost,       ///< The device stopped working.
  device_incorrect,  ///< The device computed a wrong answer.
  io,                ///< A file could not be read or written.
};

constexpr std::string_view name(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_argument: return "invalid_argument";
    case ErrorCode::no_adapter: return "no_adapter";
    case ErrorCode::unsupported: return "unsupported";
    case ErrorCode::too_large: return "too_large";
    case ErrorCode::out_of_memory: return "out_of_memory";
    case ErrorCode::shader_compile: return "shader_compile";
    case ErrorCode::device_lost: return "device_lost";
    case ErrorCode::device_incorrect: return "device_incorrect";
    case ErrorCode::io: return "io";
  }
  return "unknown";
}

/// The one exception type of the library.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

namespace detail {

/// Returns what a pointer inside a `type` points to. Only moving from the object makes it null.
template <class Pointer>
auto& unless_moved_from(const Pointer& pointer, const char* type) {
  if (!pointer) {
    throw Error(ErrorCode::invalid_argument,
                std::string("a ") + type + " was used after it was moved from");
  }
  return *pointer;
}

}  // namespace detail

}  // namespace gpuassay
