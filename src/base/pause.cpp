#include "base/pause.hpp"

#ifdef __EMSCRIPTEN__
#include "base/web/host.hpp"
#else
#include <thread>
#endif

namespace gpuassay::base {

#ifdef __EMSCRIPTEN__
void sleep(std::chrono::duration<double> time) { host::wait_for("sleep", time.count()); }
bool was_held_back() { return host::wait_for("wasHeldBack"); }
#else
void sleep(std::chrono::duration<double> time) { std::this_thread::sleep_for(time); }
bool was_held_back() { return false; }
#endif

}  // namespace gpuassay::base
