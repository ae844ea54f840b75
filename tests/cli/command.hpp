#pragma once

#include <fcntl.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/app.hpp"
#include "support/folder.hpp"

namespace gpuassay::test {

struct Outcome {
  int code = -1;
  std::string out;
  std::string err;

  nlohmann::json json() const { return nlohmann::json::parse(out); }
};

/// Runs the command in a process of its own. `set_up` runs there first.
inline Outcome command(
    const std::vector<std::string>& arguments, const cli::Hooks& hooks = {},
    const std::function<void()>& set_up = [] {}) {
  const Folder folder;
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    dup2(creat((folder / "out").c_str(), 0600), STDOUT_FILENO);
    dup2(creat((folder / "err").c_str(), 0600), STDERR_FILENO);
    set_up();
    const int code = cli::run_app(arguments, hooks);
    std::cout.flush();
    std::_Exit(code);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(folder / "out"),
          read_file(folder / "err")};
}

/// A quick run of `more`, which holds globs and flags.
inline std::vector<std::string> quick(std::vector<std::string> more) {
  more.insert(more.begin(), {"run", "--quick", "--memory-budget", "64MiB"});
  return more;
}

inline void expect_refusal(const Outcome& outcome, int code, const std::string& message) {
  EXPECT_EQ(outcome.code, code) << outcome.err;
  EXPECT_THAT(outcome.err, testing::HasSubstr(message));
}

inline void hide_vulkan() { setenv("VK_DRIVER_FILES", "/none.json", 1); }

inline void use_old_gl() {
  setenv("MESA_GL_VERSION_OVERRIDE", "3.3", 1);
  setenv("MESA_GLSL_VERSION_OVERRIDE", "330", 1);
}

class MesaGl : public testing::Test {
 protected:
  void SetUp() override {
    if (command({"devices"}, {}, hide_vulkan).out.starts_with("0: llvmpipe")) return;
    ASSERT_EQ(std::getenv("CI"), nullptr) << "CI must have Mesa's GL";
    GTEST_SKIP() << "Mesa's software GL is not the first GL adapter";
  }
};

}  // namespace gpuassay::test
