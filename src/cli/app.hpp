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

/// The whole command, given the arguments after the program's name. Returns the exit code.
int run_app(std::vector<std::string> arguments, const Hooks& hooks = {});

}  // namespace gpuassay::cli
