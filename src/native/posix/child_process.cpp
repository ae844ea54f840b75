#include "native/child_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <csignal>
#include <cstring>
#include <list>
#include <thread>

#include "gpuassay/error.hpp"
#include "native/posix/descriptor.hpp"
#include "native/signals.hpp"

namespace gpuassay::native {
namespace {

using namespace std::chrono_literals;

[[noreturn]] void be_child(const std::function<void(const SendMessage&)>& body,
                           const Descriptor& pipe) noexcept {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  // The parent decides what a signal means, and a crash here is reported, not dumped.
  ignore_signals();
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  // The search for GL adapters calls libwayland, which prints "error:" if this variable is not set,
  // as is usual on a server.
  setenv("XDG_RUNTIME_DIR", "/", /*replace=*/0);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  body([&](std::string_view message) {
    const auto size = std::bit_cast<std::array<char, 8>>(std::uint64_t{message.size()});
    if (!pipe.write_all({size.data(), size.size()}) || !pipe.write_all(message)) _exit(1);
  });
  _exit(0);
}

/// A child that has been started, as its parent sees it.
struct Running {
  Running(const Child& of, int reading, pid_t process) : child(of), pipe(reading), id(process) {}

  const Child& child;
  Descriptor pipe;
  pid_t id = 0;
  bool open = true;
  std::chrono::duration<double> silence{};
  std::string pending{};

  /// Passes each complete message to `on_message`. In the pipe, a message follows its 8-byte size.
  void relay() {
    std::array<char, 65536> chunk{};
    const ssize_t size = read(pipe.number(), chunk.data(), chunk.size());
    open = size > 0;
    if (!open) return;
    silence = {};
    pending.append(chunk.data(), size);
    for (std::uint64_t length = 0; pending.size() >= sizeof length;) {
      std::memcpy(&length, pending.data(), sizeof length);
      if (pending.size() - sizeof length < length) break;
      child.on_message(std::string_view(pending).substr(sizeof length, length));
      pending.erase(0, sizeof length + length);
    }
  }
};

void watch(std::list<Running>& all) {
  constexpr auto tick = 100ms;
  while (std::ranges::any_of(all, &Running::open)) {
    std::vector<pollfd> requests;
    for (const Running& one : all)
      requests.push_back({.fd = one.open ? one.pipe.number() : -1, .events = POLLIN});
    const auto start = std::chrono::steady_clock::now();
    poll(requests.data(), requests.size(), tick.count());
    const auto waited =
        std::min<std::chrono::duration<double>>(std::chrono::steady_clock::now() - start, tick);
    auto request = requests.begin();
    for (Running& one : all) {
      one.silence += waited;
      if ((request++)->revents != 0) one.relay();
      if (!one.open || one.child.keep_waiting(one.silence)) continue;
      kill(one.id, SIGKILL);
      one.open = false;
    }
  }
}

/// A process that is stuck in a driver cannot even be killed, so the wait is bounded.
std::optional<std::string> reap(pid_t child) {
  for (int attempt = 0; attempt < 2000; ++attempt) {
    int status = 0;
    if (waitpid(child, &status, WNOHANG) == child) {
      if (WIFSIGNALED(status)) return fmt::format("signal: {}", strsignal(WTERMSIG(status)));
      if (WEXITSTATUS(status) != 0) return fmt::format("exit code {}", WEXITSTATUS(status));
      return std::nullopt;
    }
    std::this_thread::sleep_for(1ms);
  }
  return "stuck in the driver";
}

}  // namespace

void end_child() { _exit(0); }

std::vector<std::optional<std::string>> run_children(std::span<const Child> children) {
  const auto require = [](bool worked) {
    if (!worked)
      throw Error(ErrorCode::out_of_memory,
                  fmt::format("cannot start a process: {}", std::strerror(errno)));
  };
  std::signal(SIGCHLD, SIG_DFL);
  std::fflush(nullptr);
  std::list<Running> all;
  for (const Child& child : children) {
    std::array<int, 2> ends{};
    require(pipe(ends.data()) == 0);
    const Descriptor writing(ends[1]);
    fcntl(writing.number(), F_SETFD, FD_CLOEXEC);
    Running& one = all.emplace_back(child, ends[0], fork());
    require(one.id >= 0);
    if (one.id == 0) be_child(child.body, writing);
  }
  watch(all);
  std::vector<std::optional<std::string>> endings(all.size());
  std::ranges::transform(all, endings.begin(), reap, &Running::id);
  return endings;
}

}  // namespace gpuassay::native
