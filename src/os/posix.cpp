#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <csignal>
#include <cstring>
#include <ctime>
#include <list>
#include <thread>
#include <utility>

#include "gpuassay/error.hpp"
#include "os/os.hpp"

namespace gpuassay::os {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// Signal handlers can reach nothing but globals.
std::atomic<int> first_signal = 0;
std::atomic<int> continuations = 0;

constexpr std::array ending_signals{SIGINT, SIGTERM, SIGHUP, SIGPIPE};

void handle(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int number() const { return number_; }

  bool write_all(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = write(number_, bytes.data(), bytes.size());
      if (written < 0) return false;
      bytes.remove_prefix(written);
    }
    return true;
  }

 private:
  int number_;
};

[[noreturn]] void cannot_write(const fs::path& path, int error) {
  throw Error(ErrorCode::io,
              fmt::format("cannot write {}: {}", path.string(), std::strerror(error)));
}

/// A device or a pipe, such as /dev/null, is written in place: a rename would replace it.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

/// A new file beside the one that `path` leads to, removed again unless it is committed.
class Draft {
 public:
  explicit Draft(const fs::path& path) : path_(path) {
    if (file_.number() < 0) cannot_write(path, errno);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { unlink(draft_.c_str()); }

  void commit(std::string_view content) const {
    struct stat old{};
    if (stat(target_.c_str(), &old) == 0) fchmod(file_.number(), old.st_mode);
    if (!file_.write_all(content) || fsync(file_.number()) != 0 ||
        rename(draft_.c_str(), target_.c_str()) != 0) {
      cannot_write(path_, errno);
    }
  }

 private:
  static fs::path resolve(const fs::path& path) {
    std::error_code error;
    fs::path target = fs::weakly_canonical(path, error);
    if (error) cannot_write(path, error.value());
    if (!target.has_filename() || fs::is_directory(target, error)) cannot_write(path, EISDIR);
    return target;
  }

  fs::path path_;
  fs::path target_ = resolve(path_);
  // Nodes of a cluster may share the folder and the process id.
  fs::path draft_ =
      target_.parent_path() / fmt::format(".gpuassay-{}-{}.tmp", host_name(), getpid());
  Descriptor file_{open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)};
};

[[noreturn]] void be_child(const std::function<void(const SendMessage&)>& body,
                           const Descriptor& pipe) noexcept {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  // The parent decides what a signal means, and a crash here is reported, not dumped.
  for (const int signal : ending_signals) handle(signal, SIG_IGN);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  // The search for GL adapters asks libwayland, which prints "error:" on a server that lacks this.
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

  /// Hands on the messages that have arrived, each of which follows its size.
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

/// How long the machine has slept since it started.
double seconds_asleep() {
  const auto seconds = [](clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
  };
#ifdef __APPLE__
  return seconds(CLOCK_MONOTONIC_RAW) - seconds(CLOCK_UPTIME_RAW);
#else
  return seconds(CLOCK_BOOTTIME) - seconds(CLOCK_MONOTONIC);
#endif
}

}  // namespace

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::optional<int> terminal_width(std::FILE* stream) {
  if (isatty(fileno(stream)) == 0) return std::nullopt;
  winsize size{};
  ioctl(fileno(stream), TIOCGWINSZ, &size);
  return size.ws_col > 0 ? size.ws_col : 80;
}

bool glob_matches(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

void require_writable(const fs::path& path) {
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) cannot_write(path, errno);
  if (!is_stream(path)) const Draft trial(path);
}

void replace_file(const fs::path& path, std::string_view content) {
  if (!is_stream(path)) return Draft(path).commit(content);
  const Descriptor stream(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (stream.number() < 0 || !stream.write_all(content)) cannot_write(path, errno);
}

void catch_signals() {
  for (const int signal : ending_signals) {
    // Under nohup a hang-up stays ignored.
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    if (signal == SIGHUP && inherited.sa_handler == SIG_IGN) continue;
    handle(signal, [](int caught) {
      int none = 0;
      first_signal.compare_exchange_strong(none, caught);
    });
  }
  handle(SIGXFSZ, SIG_IGN);
}

int caught_signal() { return first_signal; }

std::function<bool()> watch_suspension() {
  handle(SIGCONT, [](int) { ++continuations; });
  return [seen = continuations.load(), asleep = seconds_asleep()]() mutable {
    const int seen_before = std::exchange(seen, continuations.load());
    const double asleep_before = std::exchange(asleep, seconds_asleep());
    return seen != seen_before || asleep > asleep_before + 0.1;
  };
}

std::vector<std::optional<std::string>> run_children(std::span<const Child> children) {
  const auto require = [](bool worked) {
    if (!worked)
      throw Error(ErrorCode::out_of_memory,
                  fmt::format("cannot start a process: {}", std::strerror(errno)));
  };
  handle(SIGCHLD, SIG_DFL);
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

void* vulkan_function(const char* name) {
  return dlsym(dlopen("libvulkan.so.1", RTLD_NOW | RTLD_NOLOAD), name);
}

}  // namespace gpuassay::os
