#pragma once

#include <functional>
#include <string>
#include <vector>

#include "gpuassay/context.hpp"
#include "measure/result.hpp"

namespace gpuassay::cli {

/// Lets tests plant faults. Both hooks run in the measuring process, and no flag or environment
/// variable can set them.
struct Hooks {
  ShaderRewriter rewrite_shader{};
  std::function<void(const measure::Row&)> after_row{};
};

/// Runs `body` and returns its exit code. A thrown Error, or a signal that arrives meanwhile, is
/// turned into the matching exit code.
int as_program(const std::function<int()>& body);

/// The whole command, given the arguments after the program's name. Returns the exit code.
int run_app(std::vector<std::string> arguments, const Hooks& hooks = {});

}  // namespace gpuassay::cli
