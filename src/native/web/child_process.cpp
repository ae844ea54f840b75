// WebAssembly cannot fork, but all that a fork would copy is in the module's memory. The host
// copies that memory into a new instance of the module, and calls gpuassay_be_child there.
#include "native/child_process.hpp"

#include <emscripten/em_macros.h>
#include <emscripten/heap.h>
#include <emscripten/stack.h>

#include <algorithm>
#include <cstdio>
#include <list>
#include <utility>

#include "base/web/host.hpp"

extern "C" EMSCRIPTEN_KEEPALIVE void gpuassay_be_child(const gpuassay::native::Child* child) {
  using namespace gpuassay::base;
  child->body(
      [](std::string_view message) { host::wait_for("tellParent", host::place_of(message)); });
}

namespace gpuassay::native {
namespace {

namespace host = base::host;
using Seconds = std::chrono::duration<double>;

/// A child that has been started, as its parent sees it.
struct Running {
  explicit Running(const Child& of) : child(of) {
    id = host::call("startChild", {{"memoryEnd", *emscripten_get_sbrk_ptr()},
                                   {"stack", emscripten_stack_get_current()},
                                   {"child", reinterpret_cast<std::uintptr_t>(&child)}});
  }
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() { close(); }

  void close() {
    if (std::exchange(open, false)) host::call("killChild", id);
  }

  void receive(const host::Value& event) {
    if (event.contains("message")) {
      silence = {};
      return child.on_message(host::attached(event["message"]));
    }
    if (event.contains("ending")) ending = event["ending"].get<std::string>();
    close();
  }

  const Child& child;
  int id = 0;
  bool open = true;
  Seconds silence{};
  std::optional<std::string> ending;
};

}  // namespace

void end_child() { host::wait_for("endChild"); }

std::vector<std::optional<std::string>> run_children(std::span<const Child> children) {
  constexpr Seconds tick{0.1};
  std::fflush(nullptr);
  std::list<Running> all(children.begin(), children.end());
  while (std::ranges::any_of(all, &Running::open)) {
    const auto start = std::chrono::steady_clock::now();
    const host::Value news = host::wait_for("hearChildren", tick.count());
    const Seconds waited = std::min<Seconds>(std::chrono::steady_clock::now() - start, tick);
    for (Running& one : all) {
      // A child that waits for its page to be shown again is not hung.
      if (!news.at("paused").get<bool>()) one.silence += waited;
      for (const host::Value& event : news.at("events")) {
        if (event.at("child") == one.id) one.receive(event);
      }
      if (one.open && !one.child.keep_waiting(one.silence)) one.close();
    }
  }
  std::vector<std::optional<std::string>> endings(all.size());
  std::ranges::transform(all, endings.begin(), &Running::ending);
  return endings;
}

}  // namespace gpuassay::native
