#include "tune/run/device_data.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <random>

#include "tune/data/data_file.hpp"
#include "tune/plan/configure.hpp"

namespace gpuassay::tune {
namespace {

/// Each field gets numbers drawn uniformly from its range. Integers can equal the range's end.
std::string random_contents(const Data& data, std::uint64_t seed) {
  std::string bytes(base::host_size(data.layout.bytes()), '\0');
  std::mt19937_64 random(seed);
  for (std::size_t f = 0; f < data.layout.fields.size(); ++f) {
    const Field& field = data.layout.fields[f];
    const bool whole = field.scalar->is_integer();
    const auto [low, high] = data.ranges[f];
    const double width = high - low + (whole ? 1 : 0);
    for (std::uint64_t i = 0; i < field.count; ++i) {
      const double offset = static_cast<double>(random() >> 11) * 0x1p-53 * width;
      field.scalar->store(&bytes[field.place(i).offset],
                          low + (whole ? std::floor(offset) : offset));
    }
  }
  return bytes;
}

/// `bytes` divided into `rows`, with each row cut or padded to `row_bytes`.
std::string with_rows_of(std::string_view bytes, std::uint64_t rows, std::uint64_t row_bytes) {
  const std::size_t old_size = bytes.size() / base::host_size(rows);
  const std::size_t new_size = base::host_size(row_bytes);
  std::string made(base::host_size(rows * row_bytes), '\0');
  for (std::size_t row = 0; row < rows; ++row)
    bytes.copy(&made[row * new_size], std::min(old_size, new_size), row * old_size);
  return made;
}

std::string key_of(const Data& data, std::size_t resource) {
  std::string key =
      fmt::format("{} {} {} {} {} {}", resource, data.layout.type->name, data.layout.bytes(),
                  data.layout.shape, data.file.string(), data.bytes);
  for (const auto& [low, high] : data.ranges) key += fmt::format(" {} {}", low, high);
  if (data.texture)
    key += fmt::format(" {} {}", static_cast<int>(data.texture->dimension), data.texture->writable);
  return key;
}

}  // namespace

std::string DeviceData::contents_of(const Data& data, std::size_t resource) const {
  if (!data.file.empty()) return read_data_file(spec_.files, data.file, data.layout);
  if (!data.bytes.empty()) return data.bytes;
  return random_contents(data, (std::uint64_t{bench_.seed()} << 32) + resource);
}

DeviceData::Held& DeviceData::held(const Configuration& configuration, std::size_t resource) {
  const Data& data = configuration.data[resource];
  const std::string key = key_of(data, resource);
  if (const auto known = held_.find(key); known != held_.end()) return known->second;

  const Resource& spec = spec_.resources[resource];
  const gpu::Device& device = bench_.device();
  const std::uint64_t size = data.texture ? data.texture->rows() * data.texture->row_bytes()
                                          : base::round_up(data.layout.bytes(), 4);
  const Limits& limits = device.adapter().limits;
  const std::uint64_t max_bytes = std::min(limits.storage_binding_bytes, limits.buffer_bytes);
  if (size > max_bytes) {
    throw Error(ErrorCode::too_large, fmt::format("{} takes {} bytes, and this device can bind {}",
                                                  spec.title(), size, max_bytes));
  }
  const std::uint64_t room = !data.texture && size + room_bytes <= max_bytes ? room_bytes : 0;
  const gpu::Bytes all =
      spec.indirect ? device.allocate_indirect(size + room) : device.allocate(size + room);
  Held made{.bytes = all.slice(0, size), .room = {all.slice(size, room)}};
  std::string contents(reinterpret_cast<const char*>(&poison), sizeof poison);
  if (spec.has_contents()) {
    contents = contents_of(data, resource);
    if (data.texture)
      contents = with_rows_of(contents, data.texture->rows(), data.texture->row_bytes());
    contents.resize(base::host_size(size));
    device.write(made.bytes, std::as_bytes(std::span(contents)));
  }
  // A read past the end may give any value of the buffer, so the room repeats the buffer's start.
  while (made.room.filling.size() < room)
    made.room.filling.append(contents, 0, base::host_size(room - made.room.filling.size()));
  if (data.texture) made.texture = device.make_texture(*data.texture, made.bytes);
  return held_.emplace(key, std::move(made)).first->second;
}

const DeviceData::Room& DeviceData::room(const Configuration& configuration, std::size_t resource) {
  return held(configuration, resource).room;
}

gpu::Commands DeviceData::passes(const Configuration& configuration, const Variation& vary) {
  const gpu::Device& device = bench_.device();
  gpu::Commands commands;
  for (const Step& step : configuration.steps) {
    std::vector<gpu::Resource> resources;
    for (const Step::Bound& bound : step.bound) {
      const Resource& spec = spec_.resources[bound.resource];
      if (spec.kind == Resource::Kind::uniform)
        resources.emplace_back(device.uniform(bound.uniform));
      if (spec.kind == Resource::Kind::sampler)
        resources.emplace_back(device.make_sampler(spec.sampler));
      if (spec.kind == Resource::Kind::buffer)
        resources.emplace_back(held(configuration, bound.resource).bytes);
      if (spec.kind == Resource::Kind::texture)
        resources.emplace_back(held(configuration, bound.resource).texture);
    }
    const gpu::Shader shader =
        vary ? vary(step, resources) : configuration.programs[step.pass].shader;
    gpu::Dispatch dispatch = device.prepare_user(shader, resources, step.workgroups);
    if (const std::optional<std::size_t> grid = step.indirect)
      dispatch.grid = held(configuration, *grid).bytes.slice(step.indirect_offset, 12);
    commands.emplace_back(std::move(dispatch));
  }
  return commands;
}

gpu::Commands DeviceData::restoring(const Configuration& configuration) {
  gpu::Commands commands;
  for (std::size_t i = 0; i < spec_.resources.size(); ++i) {
    if (!spec_.resources[i].holds_data() || !spec_.resources[i].has_contents()) continue;
    Held& data = held(configuration, i);
    if (configuration.written.contains(i) && data.original.size == 0) {
      data.original = bench_.device().allocate(data.bytes.size);
      bench_.device().submit({gpu::Copy{data.bytes, data.original}});
    }
    if (data.original.size == 0) continue;
    commands.emplace_back(gpu::Copy{data.original, data.bytes});
    if (data.texture) commands.emplace_back(gpu::TexelCopy{data.bytes, data.texture, true});
  }
  return commands;
}

void DeviceData::run_clean(const Configuration& configuration, const gpu::Commands& commands,
                           std::uint32_t filling) {
  gpu::Commands before = restoring(configuration);
  for (std::size_t i = 0; i < spec_.resources.size(); ++i) {
    if (!spec_.resources[i].holds_data() || spec_.resources[i].has_contents()) continue;
    const Held& data = held(configuration, i);
    before.emplace_back(bench_.fill_with(data.bytes, filling));
    if (data.texture) before.emplace_back(gpu::TexelCopy{data.bytes, data.texture, true});
  }
  bench_.device().submit(before);
  bench_.device().submit(commands);
}

void DeviceData::run_checked(bench::Verifier& verifier, const Configuration& configuration,
                             const gpu::Commands& pass, std::uint64_t runs) {
  run_clean(configuration, {});
  std::vector<gpu::Bytes> outputs;
  gpu::Commands watched = pass;
  for (std::size_t i = 0; i < spec_.resources.size(); ++i) {
    if (spec_.resources[i].role != Role::output) continue;
    const Held& data = held(configuration, i);
    outputs.push_back(data.bytes);
    if (!data.texture) continue;
    // Only buffers can be watched between repeats, so a texture goes through its rows each time.
    watched.insert(watched.begin(), gpu::TexelCopy{data.bytes, data.texture, true});
    watched.emplace_back(gpu::TexelCopy{data.bytes, data.texture, false});
  }
  bench::RepeatedPasses(watched, runs)
      .run_checked(bench_, verifier, bench::PassProof::rewritten_output, outputs, poison);
}

std::string DeviceData::download(const Configuration& configuration, std::size_t resource) {
  const Held& source = held(configuration, resource);
  if (source.texture) bench_.device().submit({gpu::TexelCopy{source.bytes, source.texture, false}});
  std::string found(base::host_size(source.bytes.size), '\0');
  bench_.device().read(source.bytes, std::as_writable_bytes(std::span(found)));
  const Data& data = configuration.data[resource];
  if (data.texture)
    return with_rows_of(found, data.texture->rows(), data.layout.bytes() / data.texture->rows());
  found.resize(base::host_size(data.layout.bytes()));
  return found;
}

const std::string& DeviceData::initial_contents(const Configuration& configuration,
                                                std::size_t resource) {
  std::string& contents = held(configuration, resource).initial_contents;
  if (contents.empty()) contents = contents_of(configuration.data[resource], resource);
  return contents;
}

}  // namespace gpuassay::tune
