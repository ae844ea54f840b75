#include "workflow/front.hpp"

#include <fmt/chrono.h>

#include "gpu/backend.hpp"

namespace gpuassay::workflow {

measure::Result blank_result(const std::string& kind, const Host& host) {
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  return {.kind = kind,
          .host = host.name,
          .started = fmt::format("{:%FT%TZ}", now),
          .tool_version = GPUASSAY_VERSION,
          .runtime = gpu::backend::runtime_version()};
}

}  // namespace gpuassay::workflow
