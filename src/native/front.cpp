#include "native/front.hpp"

#include "native/isolate.hpp"
#include "native/launcher.hpp"
#include "native/machine.hpp"
#include "native/signals.hpp"
#include "native/vulkan_cards.hpp"

namespace gpuassay::native {

workflow::Front make_front(std::function<void()> tick) {
  workflow::Host host{.name = host_name()};
  host.run_tasks = [tick = std::move(tick)](auto tasks, const base::StopToken& stop) {
    return run_in_children(tasks, stop, tick);
  };
  host.make_clock = [] {
    measure::Clock clock = measure::Clock::steady();
    clock.was_suspended = watch_suspension();
    return clock;
  };
  host.describe_card = describe_vulkan_card;
  host.local_rank = local_rank;
  return {.host = host, .stop = base::StopToken([] { return caught_signal() != 0; })};
}

}  // namespace gpuassay::native
