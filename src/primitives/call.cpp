#include "primitives/call.hpp"

#include <fmt/format.h>

#include <utility>

#include "gpuassay/error.hpp"
#include "primitives/engine.hpp"

namespace gpuassay {
namespace primitives {

namespace {

/// Whether `a` and `b` overlap once the start of each is rounded down to a multiple of `alignment`.
bool overlap(const gpu::Bytes& a, const gpu::Bytes& b, std::uint64_t alignment) {
  return a.size > 0 && b.size > 0 && gpu::share_a_buffer(a, b) &&
         a.offset / alignment * alignment < b.offset + b.size &&
         b.offset / alignment * alignment < a.offset + a.size;
}

}  // namespace

Call::Call(Target target, std::string_view function)
    : Recorder(target.context().engine().checked_device(), target.context().engine().scratch()),
      recording_(target.recording_),
      function_(function) {
  if (recording_ == nullptr) return;
  rehearsal = recording_->rehearsal;
  listed_shaders = recording_->listed_shaders;
}

void Call::require(bool holds, std::string_view message) const {
  if (!holds) throw Error(ErrorCode::invalid_argument, fmt::format("{}: {}", function_, message));
}

void Call::require_bindable(std::string_view name, std::uint64_t count,
                            std::uint64_t item_size) const {
  const std::uint64_t limit = max_binding_bytes();
  if (base::product_fits(count, item_size, limit)) return;
  throw Error(ErrorCode::too_large,
              fmt::format("{}: {} takes {:.0f} bytes, and this device can bind {}", function_, name,
                          static_cast<double>(count) * static_cast<double>(item_size), limit));
}

void Call::input(std::string_view name, const std::optional<gpu::Bytes>& array,
                 std::optional<std::uint64_t> count, std::uint64_t item_size) {
  if (!array) return;
  const std::uint64_t size = array->size / item_size;
  if (count && size != *count)
    require(false, fmt::format("{} has {} elements and needs {}", name, size, *count));
  require_bindable(name, size, item_size);
  if (size > 0) arguments_.push_back({std::string(name), *array});
}

bool Call::require_output(std::string_view name, const gpu::Bytes& array, std::uint64_t count,
                          std::uint64_t item_size) {
  bool shares_a_buffer = false;
  for (const auto& [other, bytes] : arguments_) {
    shares_a_buffer = shares_a_buffer || (array.size > 0 && gpu::share_a_buffer(bytes, array));
    if (overlap(bytes, array, 1)) require(false, fmt::format("{} overlaps {}", name, other));
  }
  input(name, array, count, item_size);
  return shares_a_buffer;
}

gpu::Bytes Call::copy_of(const gpu::Bytes& array) {
  gpu::Bytes duplicate = device().allocate(array.size);
  copy(array, duplicate);
  return duplicate;
}

gpu::Bytes Call::from_zero(const gpu::Bytes& array) {
  if (array.size == 0) return device().allocate(stand_in_bytes);
  return is_aligned(array) ? array : copy_of(array);
}

gpu::Bytes Call::detour_for(const gpu::Bytes& array, bool keeps_elements) {
  return detours_
      .emplace_back(keeps_elements ? copy_of(array) : device().allocate(array.size), array)
      .first;
}

gpu::Bytes Call::output(std::string_view name, const std::optional<gpu::Bytes>& array,
                        std::uint64_t count, std::uint64_t item_size) {
  if (!array) {
    require_bindable(name, count, item_size);
    return device().allocate(count, item_size);
  }
  // An output of halves needs no detour: a separate dispatch writes it, and binds no input.
  if (!require_output(name, *array, count, item_size) || item_size < 4) return *array;
  if (!any_bindings_overlap()) {
    inputs_writable = true;
    return *array;
  }
  return detour_for(*array, true);
}

gpu::Bytes Call::separate_output(std::string_view name, const std::optional<gpu::Bytes>& array,
                                 std::uint64_t count, bool keeps_elements) {
  if (!array) return output(name, array, count);
  return require_output(name, *array, count, 4) || !is_aligned(*array)
             ? detour_for(*array, keeps_elements)
             : *array;
}

bool Call::any_bindings_overlap() const {
  const std::uint64_t alignment = device().adapter().limits.storage_offset_alignment;
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (overlap(arguments_[i].bytes, arguments_[j].bytes, alignment)) return true;
    }
  }
  return false;
}

void Call::finish() {
  for (const auto& [detour, output] : detours_) copy(detour, output);
  if (recording_ == nullptr) return device().submit(commands);
  gpu::Commands& all = recording_->commands;
  all.insert(all.end(), commands.begin(), commands.end());
}

std::vector<gpu::Shader> shaders_used_by(const gpu::Device& device,
                                         const std::function<void(Batch&)>& calls) {
  std::vector<gpu::Shader> listed;
  Batch batch(Context(std::make_shared<Engine>(device, SelfCheck{})));
  batch.recording().listed_shaders = &listed;
  calls(batch);
  return listed;
}

}  // namespace primitives

Batch::Batch(Context context)
    : context_(std::move(context)), recording_(std::make_unique<primitives::Recording>()) {}
Batch::Batch(Batch&&) noexcept = default;
Batch& Batch::operator=(Batch&&) noexcept = default;
Batch::~Batch() = default;

void Batch::submit() {
  const gpu::Commands commands = std::exchange(recording().commands, {});
  if (!recording().rehearsal) context_.engine().device().submit(commands);
}

void Batch::replay() const {
  if (!recording().rehearsal) context_.engine().device().submit(recording().commands);
}

void prepare(const Context& context, const std::function<void(Batch&)>& calls) {
  context.engine().checked_device();
  Batch batch(context);
  batch.recording().rehearsal = true;
  calls(batch);
}

}  // namespace gpuassay
