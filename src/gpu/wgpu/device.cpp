// Opening a device, waiting for it, and turning wgpu's callbacks into exceptions.
#include "gpu/wgpu/device.hpp"

#include <fmt/format.h>

#include <regex>

namespace gpuassay::gpu {
namespace wgpu {
namespace {

/// The first error of each kind that wgpu reported during some calls.
struct ReportedErrors {
  std::optional<std::string> out_of_memory;
  std::optional<std::string> validation;

  /// Returns false for an error of another kind.
  bool add(WGPUErrorType type, WGPUStringView message) {
    if (type != WGPUErrorType_OutOfMemory && type != WGPUErrorType_Validation) return false;
    auto& first = type == WGPUErrorType_OutOfMemory ? out_of_memory : validation;
    if (!first) first = text(message);
    return true;
  }
};

/// Where the errors of this thread's calls go while it is inside Device::checked. wgpu calls the
/// device's error callback on the thread that made the mistake, and tells it nothing else.
thread_local ReportedErrors* errors_of_this_thread = nullptr;

/// Collects the errors of the calls that this thread makes while the object lives.
///
/// An adopted device reports to the application's error callback, so error scopes are used instead.
/// Popping a scope does not wait, since wgpu-native answers before the call returns.
class ErrorCollector {
 public:
  ErrorCollector(ReportedErrors& errors, WGPUDevice adopted) : errors_(errors), adopted_(adopted) {
    errors_of_this_thread = &errors;
    if (adopted == nullptr) return;
    wgpuDevicePushErrorScope(adopted, WGPUErrorFilter_Validation);
    wgpuDevicePushErrorScope(adopted, WGPUErrorFilter_OutOfMemory);
  }
  ErrorCollector(const ErrorCollector&) = delete;
  ErrorCollector& operator=(const ErrorCollector&) = delete;

  ~ErrorCollector() {
    errors_of_this_thread = nullptr;
    for (int scope = 0; adopted_ != nullptr && scope < 2; ++scope) {
      wgpuDevicePopErrorScope(
          adopted_,
          {.mode = WGPUCallbackMode_AllowSpontaneous,
           .callback = [](WGPUPopErrorScopeStatus, WGPUErrorType type, WGPUStringView message,
                          void* errors,
                          void*) { static_cast<ReportedErrors*>(errors)->add(type, message); },
           .userdata1 = &errors_});
    }
  }

 private:
  ReportedErrors& errors_;
  WGPUDevice adopted_;
};

/// wgpu wraps its cause in a heading and blank lines that say nothing to a user.
std::string tidy(const std::string& message) {
  const std::regex padding(R"(^\s*Validation Error\s*Caused by:\s*(In wgpu\w+[^\n]*\s*)?|\s+$)");
  return std::regex_replace(message, padding, "");
}

Owned<WGPUDevice> request_device(const Adapter& adapter, const WGPUDeviceDescriptor& descriptor) {
  struct Reply {
    WGPUDevice device = nullptr;
    std::string message;
    std::atomic<bool> done = false;
  } reply;
  wgpuAdapterRequestDevice(adapter.handle.get(), &descriptor,
                           {.mode = WGPUCallbackMode_AllowSpontaneous,
                            .callback =
                                [](WGPURequestDeviceStatus, WGPUDevice device,
                                   WGPUStringView message, void* out, void*) {
                                  auto& to = *static_cast<Reply*>(out);
                                  to.device = device;
                                  to.message = text(message);
                                  to.done = true;
                                },
                            .userdata1 = &reply});
  while (!reply.done) wgpuInstanceProcessEvents(adapter.instance.get());
  if (reply.device != nullptr) return Owned<WGPUDevice>(reply.device);
  const AdapterInfo& info = adapter.info;
  throw Error(
      ErrorCode::unsupported,
      fmt::format("adapter {}: {} [{}] cannot be opened for compute (driver: {}): {}", info.index,
                  info.name, name(info.backend), info.driver, tidy(reply.message)));
}

}  // namespace

Device::Device(Adapter adapter, bool default_limits)
    : info_{adapter.info}, adapter_(std::move(adapter)) {
  if (default_limits) info_.adapter.features.clear();
  std::vector<WGPUFeatureName> features(info_.adapter.features.size());
  std::ranges::transform(info_.adapter.features, features.begin(), native_name);
  WGPULimits limits{};
  wgpuAdapterGetLimits(adapter_.handle.get(), &limits);

  const auto on_loss = [](const WGPUDevice*, WGPUDeviceLostReason, WGPUStringView message,
                          void* self, void*) { static_cast<Device*>(self)->note_loss(message); };
  const auto on_error = [](const WGPUDevice*, WGPUErrorType type, WGPUStringView message,
                           void* self, void*) {
    if (errors_of_this_thread == nullptr || !errors_of_this_thread->add(type, message))
      static_cast<Device*>(self)->note_loss(message);
  };
  handle_ = request_device(
      adapter_, {.requiredFeatureCount = features.size(),
                 .requiredFeatures = features.data(),
                 .requiredLimits = default_limits ? nullptr : &limits,
                 .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous,
                                            .callback = on_loss,
                                            .userdata1 = this},
                 .uncapturedErrorCallbackInfo = {.callback = on_error, .userdata1 = this}});
  finish_opening();
}

Device::Device(AdapterInfo adapter, WGPUDevice device)
    : info_{std::move(adapter)}, adopted_(true), handle_(device) {
  wgpuDeviceAddRef(device);
  std::erase_if(info_.adapter.features, [&](Feature feature) {
    return !wgpuDeviceHasFeature(device, native_name(feature));
  });
  finish_opening();
}

void Device::finish_opening() {
  queue_.reset(wgpuDeviceGetQueue(handle_.get()));
  WGPULimits limits{};
  wgpuDeviceGetLimits(handle_.get(), &limits);
  info_.adapter.limits = from_native(limits);
  info_.max_workgroup_size = {limits.maxComputeWorkgroupSizeX, limits.maxComputeWorkgroupSizeY,
                              limits.maxComputeWorkgroupSizeZ};
  info_.max_workgroup_threads = limits.maxComputeInvocationsPerWorkgroup;
  info_.nanoseconds_per_tick = wgpuQueueGetTimestampPeriod(queue_.get());
  info_.compiles_beside_other_calls = !serializes_calls();
}

// An adopted device needs error scopes, which belong to the device and not to a thread. GL has one
// context, and wgpu aborts when a thread waits long for that context.
bool Device::serializes_calls() const { return adopted_ || info_.adapter.backend == Backend::gl; }

void Device::checked(ErrorCode invalid, std::string_view doing,
                     const std::function<void()>& calls) {
  throw_if_lost();
  ReportedErrors errors;
  {
    std::unique_lock lock(call_mutex_, std::defer_lock);
    if (serializes_calls()) lock.lock();
    const ErrorCollector collector(errors, adopted_ ? handle_.get() : nullptr);
    calls();
  }
  throw_if_lost();
  const auto error = [&](ErrorCode code, const std::string& message) {
    return Error(code, fmt::format("{}{}{}", doing, doing.empty() ? "" : ": ", tidy(message)));
  };
  if (errors.out_of_memory) throw error(ErrorCode::out_of_memory, *errors.out_of_memory);
  if (errors.validation) throw error(invalid, *errors.validation);
}

void Device::note_loss(WGPUStringView message) {
  const std::scoped_lock lock(loss_mutex_);
  if (!loss_) loss_ = text(message);
}

void Device::throw_if_lost() {
  const std::scoped_lock lock(loss_mutex_);
  if (loss_) throw Error(ErrorCode::device_lost, "the device was lost: " + tidy(*loss_));
}

void Device::wait_until(const std::atomic<bool>& done) {
  while (!done) wgpuDevicePoll(handle_.get(), /*wait=*/1, nullptr);
  throw_if_lost();
}

void Device::wait() {
  throw_if_lost();
  std::atomic<bool> done = false;
  const auto on_done = [](WGPUQueueWorkDoneStatus status, void* flag, void* self) {
    if (status != WGPUQueueWorkDoneStatus_Success)
      static_cast<Device*>(self)->note_loss(view("its work did not finish"));
    *static_cast<std::atomic<bool>*>(flag) = true;
  };
  wgpuQueueOnSubmittedWorkDone(queue_.get(), {.mode = WGPUCallbackMode_AllowSpontaneous,
                                              .callback = on_done,
                                              .userdata1 = &done,
                                              .userdata2 = this});
  wait_until(done);
}

void require_handle(const void* handle, std::string_view what) {
  if (handle == nullptr)
    throw Error(ErrorCode::invalid_argument, fmt::format("the {} is null", what));
}

}  // namespace wgpu

std::unique_ptr<backend::Device> backend::open(const AdapterChoice& choice) {
  return std::make_unique<wgpu::Device>(wgpu::find_adapter(choice), choice.default_limits);
}

std::unique_ptr<backend::Device> backend::adopt(WGPUAdapter adapter, WGPUDevice device) {
  wgpu::require_handle(adapter, "adapter");
  wgpu::require_handle(device, "device");
  const AdapterInfo info = wgpu::describe(adapter, 0);
  if (!info.runs_compute())
    throw Error(ErrorCode::unsupported, info.name + " cannot run compute shaders");
  return std::make_unique<wgpu::Device>(info, device);
}

Limits backend::limits_of(WGPUAdapter adapter) {
  wgpu::require_handle(adapter, "adapter");
  return wgpu::describe(adapter, 0).limits;
}

}  // namespace gpuassay::gpu
