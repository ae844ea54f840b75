#include "primitives/recorder.hpp"

#include "primitives/limit.wgsl.hpp"
#include "primitives/move.wgsl.hpp"

namespace gpuassay::primitives {
namespace {

constexpr std::uint64_t move_tile = 1024;
/// More than the number of writable bindings in any dispatch, because each writable binding needs a
/// stand-in that overlaps no other.
constexpr std::uint64_t stand_in_count = 8;

}  // namespace

gpu::Bytes ScratchPool::get(const gpu::Device& device, Scratch role, std::uint64_t bytes,
                            unsigned nth) {
  const std::scoped_lock lock(mutex_);
  gpu::Bytes& buffer = buffers_[{role, nth}];
  if (buffer.size < bytes) {
    buffer = {};
    buffer = device.allocate(bytes);
  }
  return buffer;
}

std::uint64_t ScratchPool::bytes() const {
  const std::scoped_lock lock(mutex_);
  std::uint64_t total = 0;
  for (const auto& [role, buffer] : buffers_) total += buffer.size;
  return total;
}

void ScratchPool::release() {
  const std::scoped_lock lock(mutex_);
  buffers_.clear();
}

Binding Recorder::bind(const std::optional<gpu::Bytes>& array, Access access,
                       std::uint64_t item_size) {
  if (array && array->size > 0) {
    const std::uint64_t lead = array->offset % device_.adapter().limits.storage_offset_alignment;
    return {{array->allocation, array->offset - lead, array->size + lead},
            gpu::word(lead / item_size)};
  }
  const gpu::Bytes all =
      pool_.get(device_, access == Access::read ? Scratch::unread : Scratch::unwritten,
                stand_in_count * stand_in_bytes);
  return {all.slice(stand_ins_++ % stand_in_count, 1, stand_in_bytes)};
}

SplitBinding Recorder::split(const gpu::Bytes& array, Access access, std::uint64_t tile_words) {
  const std::uint64_t tiles = is_aligned(array) ? array.size / 4 / tile_words : 0;
  const std::uint64_t bulk = tiles * tile_words * 4;
  return {bind(array.slice(0, bulk), access).bytes, gpu::word(tiles),
          bind(array.slice(bulk, array.size - bulk), access)};
}

bool are_same_bytes(const gpu::Bytes& a, const gpu::Bytes& b) {
  return a.size > 0 && a.size == b.size && a.offset == b.offset && gpu::share_a_buffer(a, b);
}

gpu::Shader limit_shader() { return {wgsl::limit}; }

void Recorder::limit(const gpu::Bytes& from, const gpu::Bytes& to, std::uint32_t divisor,
                     std::uint32_t most) {
  const Binding input = bind(from, Access::read);
  dispatch(limit_shader(), {gpu::word(from.size / 4), input.skip, divisor, most}, {to, input.bytes},
           1);
}

gpu::Bytes Recorder::uniform(const std::vector<std::uint32_t>& parameters,
                             const std::optional<gpu::Bytes>& length) {
  gpu::Bytes buffer = device_.uniform(parameters);
  if (length) limit(*length, buffer, 1, parameters.front());
  return buffer;
}

gpu::Bytes Recorder::grid(const gpu::Bytes& counts, std::uint32_t divisor) {
  gpu::Bytes buffer = uniform({1, 1, 1});
  limit(counts, buffer, divisor, ~0U);
  return buffer;
}

void Recorder::dispatch(gpu::Shader shader, const std::vector<std::uint32_t>& parameters,
                        const std::vector<gpu::Bytes>& buffers, std::uint64_t workgroups,
                        const std::optional<gpu::Bytes>& length) {
  dispatch_with(std::move(shader), uniform(parameters, length), buffers, workgroups);
}

void Recorder::dispatch_with(gpu::Shader shader, const gpu::Bytes& parameters,
                             const std::vector<gpu::Bytes>& buffers, std::uint64_t workgroups) {
  shader.inputs_writable = inputs_writable;
  if (listed_shaders != nullptr) return listed_shaders->push_back(std::move(shader));
  commands.emplace_back(device_.prepare_with(shader, parameters, buffers, workgroups));
}

void Recorder::compile_all(std::vector<gpu::Shader> shaders) const {
  for (gpu::Shader& shader : shaders) shader.inputs_writable = inputs_writable;
  device_.precompile(shaders);
}

gpu::Shader move_shader(bool copies) { return {wgsl::move, {{"copies", copies}}}; }

void Recorder::clear(const gpu::Bytes& words) {
  const Binding output = bind(words, Access::write);
  dispatch(move_shader(false), {gpu::word(words.size / 4), output.skip}, {output.bytes},
           base::divide_up(words.size / 4, move_tile));
}

void Recorder::copy(const gpu::Bytes& from, const gpu::Bytes& to) {
  const Binding input = bind(from, Access::read);
  const Binding output = bind(to, Access::write);
  dispatch(move_shader(true), {gpu::word(to.size / 4), output.skip, input.skip},
           {output.bytes, input.bytes}, base::divide_up(to.size / 4, move_tile));
}

}  // namespace gpuassay::primitives
