// The machine and signals, which are the host's business.
#include "base/pause.hpp"
#include "base/web/host.hpp"
#include "native/machine.hpp"
#include "native/signals.hpp"
#include "native/vulkan_cards.hpp"

namespace gpuassay::native {

std::string host_name() { return base::host::call("hostName"); }

std::optional<int> terminal_width(std::FILE* stream) {
  const base::host::Value columns = base::host::call("terminalWidth", stream == stdout ? 1 : 2);
  return columns.is_null() ? std::nullopt : std::optional(columns.get<int>());
}

// The host listens for signals from its start.
void catch_signals() {}

int caught_signal() { return base::host::call("caughtSignal"); }

void NothingToSave::end_on_signals(bool at_once) { base::host::call("endOnSignals", at_once); }

std::function<bool()> watch_suspension() { return base::was_held_back; }

// JavaScript cannot reach Vulkan.
std::optional<workflow::CardFacts> describe_vulkan_card(const AdapterInfo& /*adapter*/) {
  return std::nullopt;
}

}  // namespace gpuassay::native
