#include "native/signals.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <ctime>
#include <utility>

namespace gpuassay::native {
namespace {

// Signal handlers can reach nothing but globals.
std::atomic<int> first_signal = 0;
std::atomic<bool> asked_to_stop = false;
std::atomic<bool> ends_at_once = false;
std::atomic<int> continuations = 0;

constexpr std::array ending_signals{SIGINT, SIGTERM, SIGHUP, SIGPIPE};

void handle(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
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

void catch_signals() {
  for (const int signal : ending_signals) {
    // Under nohup a hang-up stays ignored.
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    if (signal == SIGHUP && inherited.sa_handler == SIG_IGN) continue;
    handle(signal, [](int caught) {
      if (caught != SIGPIPE && ends_at_once) _exit(128 + caught);
      if (caught != SIGPIPE) asked_to_stop = true;
      int none = 0;
      first_signal.compare_exchange_strong(none, caught);
    });
  }
  handle(SIGXFSZ, SIG_IGN);
}

void ignore_signals() {
  for (const int signal : ending_signals) handle(signal, SIG_IGN);
}

int caught_signal() { return first_signal; }

bool was_asked_to_stop() { return asked_to_stop; }

void NothingToSave::end_on_signals(bool at_once) { ends_at_once = at_once; }

std::function<bool()> watch_suspension() {
  handle(SIGCONT, [](int) { ++continuations; });
  return [seen = continuations.load(), asleep = seconds_asleep()]() mutable {
    const int seen_before = std::exchange(seen, continuations.load());
    const double asleep_before = std::exchange(asleep, seconds_asleep());
    return seen != seen_before || asleep > asleep_before + 0.1;
  };
}

}  // namespace gpuassay::native
