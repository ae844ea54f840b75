#include "gpuassay/context.hpp"

#include "gpuassay/arrays.hpp"
#include "gpuassay/error.hpp"
#include "primitives/engine.hpp"

namespace gpuassay {

const SelfCheck& primitives::Engine::self_check() {
  std::unique_lock lock(mutex_);
  if (verdict_) return *verdict_;
  // The check waits for the device, so it runs unlocked. If threads race, the first verdict is
  // kept.
  lock.unlock();
  SelfCheck verdict = run_self_check(device_);
  lock.lock();
  if (!verdict_) verdict_ = std::move(verdict);
  return *verdict_;
}

const gpu::Device& primitives::Engine::checked_device() {
  const SelfCheck& verdict = self_check();
  if (!verdict.ok()) throw Error(ErrorCode::device_incorrect, describe(verdict));
  return device_;
}

Context::Context(const ContextOptions& options)
    : engine_(std::make_shared<primitives::Engine>(gpu::Device(options))) {}

const AdapterInfo& Context::adapter() const { return engine().device().adapter(); }

const SelfCheck& Context::self_check() const { return engine().self_check(); }

void Context::wait() const { engine().device().wait(); }

std::size_t Context::scratch_bytes() const { return base::host_size(engine().scratch().bytes()); }

void Context::release_scratch() const { engine().scratch().release(); }

detail::Bytes Context::allocate_bytes(std::size_t count, std::size_t item_size) const {
  return engine().device().allocate(count, item_size);
}

void Context::write_bytes(const detail::Bytes& to, std::span<const std::byte> from) const {
  const gpu::Device& device = engine().device();
  if (to.size != from.size() || gpu::is_writable(to)) return device.write(to, from);
  // WebGPU writes only whole words, so a kernel has to merge the bytes at the two ends.
  const detail::Bytes whole = device.allocate(from.size());
  device.write(whole, from);
  detail::copy(*this, whole, to, 1);
}

void Context::read_bytes(const detail::Bytes& from, std::span<std::byte> to) const {
  engine().device().read(from, to);
}

}  // namespace gpuassay
