#pragma once

#include <optional>

#include "gpuassay/error.hpp"

namespace gpuassay::base {

/// The reverse of name(ErrorCode).
constexpr std::optional<ErrorCode> error_code_named(std::string_view text) {
  for (int code = 0; code <= static_cast<int>(ErrorCode::io); ++code) {
    if (text == name(static_cast<ErrorCode>(code))) return static_cast<ErrorCode>(code);
  }
  return std::nullopt;
}

}  // namespace gpuassay::base
