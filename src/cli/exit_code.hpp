#pragma once

#include "gpuassay/error.hpp"

namespace gpuassay::cli {

inline constexpr int exit_done = 0;
/// The command worked, and its answer is no: for example, `compare` found a regression.
inline constexpr int exit_no = 1;
inline constexpr int exit_bad_input = 2;
inline constexpr int exit_wrong_answer = 3;
inline constexpr int exit_device_failed = 4;

constexpr int exit_code(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_argument:
    case ErrorCode::io: return exit_bad_input;
    case ErrorCode::device_incorrect: return exit_wrong_answer;
    default: return exit_device_failed;
  }
}

}  // namespace gpuassay::cli
