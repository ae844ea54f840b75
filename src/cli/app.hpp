#pragma once

#include <functional>
#include <string>
#include <vector>

#include "gpuassay/context.hpp"
#include "measure/result.hpp"

namespace gpuassay::cli {

/// How tests plant faults. Both run in the measuring process. No flag or variable reaches them.
struct Hooks {
  ShaderRewriter rewrite_shader{};
  std::function<void(const measure::Row&)> after_row{};
};

/// Returns the exit code of `body`, or of the Error that it throws, or of a signal that came.
int as_program(const std::function<int()>& body);

/// The whole command, given the arguments after the program's name. Returns the exit code.
int run_app(std::vector<std::string> arguments, const Hooks& hooks = {});

}  // namespace gpuassay::cli
