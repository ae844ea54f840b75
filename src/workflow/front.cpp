#include "workflow/front.hpp"

#include <fmt/chrono.h>

#include "gpu/backend.hpp"

namespace gpuassay::workflow {

void Checkpoints::note(bool changed) {
  has_news_ |= changed;
  if (!has_news_ || !events_.on_checkpoint ||
      std::chrono::steady_clock::now() - sent_ < events_.checkpoint_interval)
    return;
  events_.on_checkpoint(so_far_());
  has_news_ = false;
  sent_ = std::chrono::steady_clock::now();
}

measure::Result blank_result(const std::string& kind, const Host& host) {
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  gpu::backend::Runtime runtime = gpu::backend::runtime();
  return {.kind = kind,
          .host = host.name,
          .started = fmt::format("{:%FT%TZ}", now),
          .tool_version = GPUASSAY_VERSION,
          .runtime = std::move(runtime.name),
          .system = std::move(runtime.system),
          .toggles = std::move(runtime.toggles)};
}

}  // namespace gpuassay::workflow
