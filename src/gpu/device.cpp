// Opening a device, and turning wgpu's callbacks into exceptions.
#include <fmt/format.h>

#include <exception>
#include <regex>

#include "gpu/native.hpp"

namespace gpuassay::gpu {
namespace {

struct ScopeError {
  WGPUErrorType type = WGPUErrorType_NoError;
  std::string message;
};

/// wgpu wraps its cause in a heading and blank lines that say nothing to a user.
std::string tidy(const std::string& message) {
  const std::regex padding(R"(^\s*Validation Error\s*Caused by:\s*(In wgpu\w+[^\n]*\s*)?|\s+$)");
  return std::regex_replace(message, padding, "");
}

ScopeError pop_scope(WGPUDevice device) {
  ScopeError error;
  std::atomic<bool> done = false;
  wgpuDevicePopErrorScope(device, {.mode = WGPUCallbackMode_AllowSpontaneous,
                                   .callback =
                                       [](WGPUPopErrorScopeStatus, WGPUErrorType type,
                                          WGPUStringView message, void* out, void* flag) {
                                         *static_cast<ScopeError*>(out) = {type, text(message)};
                                         *static_cast<std::atomic<bool>*>(flag) = true;
                                       },
                                   .userdata1 = &error,
                                   .userdata2 = &done});
  while (!done) wgpuDevicePoll(device, /*wait=*/1, nullptr);
  return error;
}

void record_failure(void* state, WGPUStringView message) {
  auto& device = *static_cast<DeviceState*>(state);
  const std::scoped_lock lock(device.failure_mutex);
  if (!device.failure) device.failure = text(message);
}

Owned<WGPUDevice> request_device(DeviceState& state, bool default_limits) {
  AdapterInfo& adapter = state.adapter.info;
  if (default_limits) adapter.features.clear();
  std::vector<WGPUFeatureName> features(adapter.features.size());
  std::ranges::transform(adapter.features, features.begin(), native_name);
  WGPULimits limits{};
  wgpuAdapterGetLimits(state.adapter.handle.get(), &limits);

  const WGPUDeviceDescriptor descriptor{
      .requiredFeatureCount = features.size(),
      .requiredFeatures = features.data(),
      .requiredLimits = default_limits ? nullptr : &limits,
      .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous,
                                 .callback = [](const WGPUDevice*, WGPUDeviceLostReason,
                                                WGPUStringView message, void* self,
                                                void*) { record_failure(self, message); },
                                 .userdata1 = &state},
      .uncapturedErrorCallbackInfo = {
          .callback = [](const WGPUDevice*, WGPUErrorType, WGPUStringView message, void* self,
                         void*) { record_failure(self, message); },
          .userdata1 = &state}};

  using Reply = std::pair<WGPUDevice, std::string>;
  Reply reply;
  std::atomic<bool> done = false;
  wgpuAdapterRequestDevice(state.adapter.handle.get(), &descriptor,
                           {.mode = WGPUCallbackMode_AllowSpontaneous,
                            .callback =
                                [](WGPURequestDeviceStatus, WGPUDevice device,
                                   WGPUStringView message, void* out, void* flag) {
                                  *static_cast<Reply*>(out) = {device, text(message)};
                                  *static_cast<std::atomic<bool>*>(flag) = true;
                                },
                            .userdata1 = &reply,
                            .userdata2 = &done});
  while (!done) wgpuInstanceProcessEvents(state.adapter.instance.get());
  if (reply.first == nullptr) {
    throw Error(ErrorCode::unsupported,
                fmt::format("adapter {}: {} [{}] cannot be opened for compute (driver: {}): {}",
                            adapter.index, adapter.name, name(adapter.backend), adapter.driver,
                            tidy(reply.second)));
  }
  wgpuDeviceGetLimits(reply.first, &limits);
  adapter.limits = from_native(limits);
  return Owned<WGPUDevice>(reply.first);
}

}  // namespace

void DeviceState::throw_if_lost() {
  const std::scoped_lock lock(failure_mutex);
  if (failure) throw Error(ErrorCode::device_lost, "the device was lost: " + tidy(*failure));
}

void DeviceState::guarded(ErrorCode invalid, std::string_view doing,
                          const std::function<void()>& calls) {
  const std::scoped_lock lock(scope_mutex);
  throw_if_lost();
  wgpuDevicePushErrorScope(handle.get(), WGPUErrorFilter_Validation);
  wgpuDevicePushErrorScope(handle.get(), WGPUErrorFilter_OutOfMemory);
  std::exception_ptr thrown;
  try {
    calls();
  } catch (...) {
    thrown = std::current_exception();
  }
  const ScopeError memory = pop_scope(handle.get());
  const ScopeError validation = pop_scope(handle.get());

  throw_if_lost();
  if (thrown) std::rethrow_exception(thrown);
  if (memory.type != WGPUErrorType_NoError) {
    throw Error(ErrorCode::out_of_memory, fmt::format("{}: {}", doing, tidy(memory.message)));
  }
  if (validation.type != WGPUErrorType_NoError) {
    throw Error(invalid, fmt::format("{}: {}", doing, tidy(validation.message)));
  }
}

void DeviceState::wait_until(const std::atomic<bool>& done) {
  while (!done) wgpuDevicePoll(handle.get(), /*wait=*/1, nullptr);
  throw_if_lost();
}

Device::Device(const ContextOptions& options) : state_(std::make_shared<DeviceState>()) {
  state_->adapter = find_adapter(options.adapter);
  state_->handle = request_device(*state_, options.adapter.default_limits);
  state_->queue.reset(wgpuDeviceGetQueue(state_->handle.get()));
  state_->rewrite_shader = options.rewrite_shader;
}

const AdapterInfo& Device::adapter() const { return state_->adapter.info; }

void Device::wait() const {
  state_->throw_if_lost();
  std::atomic<bool> done = false;
  wgpuQueueOnSubmittedWorkDone(state_->queue.get(),
                               {.mode = WGPUCallbackMode_AllowSpontaneous,
                                .callback =
                                    [](WGPUQueueWorkDoneStatus status, void* flag, void* state) {
                                      if (status != WGPUQueueWorkDoneStatus_Success)
                                        record_failure(state, view("its work did not finish"));
                                      *static_cast<std::atomic<bool>*>(flag) = true;
                                    },
                                .userdata1 = &done,
                                .userdata2 = state_.get()});
  state_->wait_until(done);
}

}  // namespace gpuassay::gpu
