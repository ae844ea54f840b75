#include "gpu/state.hpp"

namespace gpuassay {

std::vector<AdapterInfo> list_adapters() { return gpu::backend::list_adapters(); }

namespace gpu {

std::string lack_of(Feature feature) {
  std::string reason = "needs the " + std::string(name(feature)) + " feature";
  if (feature == Feature::matrices)
    reason += "; use the Node command, or Chromium with --enable-unsafe-webgpu";
  return reason;
}

Device::Device(const ContextOptions& options)
    : Device(backend::open(options.adapter), options.rewrite_shader) {}

Device::Device(std::unique_ptr<backend::Device> backend, ShaderRewriter rewrite_shader)
    : state_(std::make_shared<DeviceState>()) {
  state_->backend = std::move(backend);
  state_->rewrite_shader = std::move(rewrite_shader);
}

const AdapterInfo& Device::adapter() const { return state_->backend->info().adapter; }

const MatrixUnits& Device::matrix_units() const { return state_->backend->info().matrix_units; }

bool Device::compiles_beside_other_calls() const {
  return state_->backend->info().compiles_beside_other_calls;
}

double Device::runtime_delay_ns(std::size_t commands) const {
  const backend::DeviceInfo& info = state_->backend->info();
  return info.delay_ns + static_cast<double>(commands) * info.delay_ns_per_command;
}

void Device::note_defect(Defect defect) const {
  const std::scoped_lock lock(state_->mutex);
  state_->defects.insert(defect);
}

bool Device::has_defect(Defect defect) const {
  const std::scoped_lock lock(state_->mutex);
  return state_->defects.contains(defect);
}

void Device::remember(const std::string& key, double figure) const {
  const std::scoped_lock lock(state_->mutex);
  state_->remembered[key] = figure;
}

std::optional<double> Device::recall(const std::string& key) const {
  const std::scoped_lock lock(state_->mutex);
  const auto found = state_->remembered.find(key);
  return found == state_->remembered.end() ? std::nullopt : std::optional(found->second);
}

void Device::wait() const {
  state_->may_be_busy = false;
  state_->backend->wait();
}

}  // namespace gpu
}  // namespace gpuassay
