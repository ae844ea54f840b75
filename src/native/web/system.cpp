// The machine, signals and files, all of which are the host's business.
#include "base/pause.hpp"
#include "base/web/host.hpp"
#include "native/machine.hpp"
#include "native/signals.hpp"
#include "native/vulkan_cards.hpp"
#include "native/write_file.hpp"

namespace gpuassay::native {

std::string host_name() { return base::host::call("hostName"); }

std::optional<int> terminal_width(std::FILE* stream) {
  const base::host::Value columns = base::host::call("terminalWidth", stream == stdout ? 1 : 2);
  return columns.is_null() ? std::nullopt : std::optional(columns.get<int>());
}

// The host listens for signals from its start.
void catch_signals() {}

int caught_signal() {
  // Node ignores SIGPIPE, so a closed pipe shows only as a failed write.
  constexpr int broken_pipe = 13;
  const int signal = base::host::call("caughtSignal");
  return signal == 0 && std::ferror(stdout) != 0 ? broken_pipe : signal;
}

std::function<bool()> watch_suspension() { return base::was_held_back; }

// JavaScript cannot reach Vulkan.
std::optional<workflow::CardFacts> describe_vulkan_card(const AdapterInfo& /*adapter*/) {
  return std::nullopt;
}

void require_writable(const std::filesystem::path& path) {
  base::host::call("requireWritable", path.string());
}

void replace_file(const std::filesystem::path& path, std::string_view content) {
  base::host::call("replaceFile",
                   {{"path", path.string()}, {"content", base::host::place_of(content)}});
}

}  // namespace gpuassay::native
