#include "bench/compilation.hpp"

#include "base/stop.hpp"

namespace gpuassay::bench {

Compilation::Compilation(gpu::Device device, std::vector<gpu::Shader> shaders)
    : device_(std::move(device)), shaders_(std::move(shaders)) {
  if (device_.compiles_beside_other_calls()) background_.emplace([this] { compile(); });
}

void Compilation::finish(std::function<void()> on_compiled) {
  on_compiled_ = std::move(on_compiled);
  finishing_ = true;
  if (background_) return background_->finish();
  compile();
}

void Compilation::compile() {
  device_.precompile(shaders_, [this] {
    ++done_;
    if (abandoned_) throw base::Stopped{};
    if (finishing_) on_compiled_();
  });
}

}  // namespace gpuassay::bench
