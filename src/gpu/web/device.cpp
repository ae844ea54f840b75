#include "gpu/web/device.hpp"

#include "gpu/state.hpp"

namespace gpuassay::gpu::web {
namespace {

using base::host::place_of;

Value encoded(const backend::Range& range) {
  return Value::array({handle_of(range.buffer), range.offset, range.size});
}

const char* name_of(Dimension dimension) {
  return std::array{"1d", "2d", "2d-array", "3d"}.at(static_cast<std::size_t>(dimension));
}

/// See Command in backend.ts.
Value encoded(std::span<const backend::Command> commands) {
  Value all = Value::array();
  for (const backend::Command& command : commands) {
    if (const auto* const dispatch = std::get_if<backend::Dispatch>(&command)) {
      const auto [x, y, z] = dispatch->workgroups;
      all.push_back(Value::array({handle_of(dispatch->bindings), x, y, z}));
      if (dispatch->grid.buffer != nullptr) all.back().push_back(encoded(dispatch->grid));
    } else if (const auto* const texels = std::get_if<backend::TexelCopy>(&command)) {
      all.push_back(
          Value::array({encoded(texels->rows), handle_of(texels->texture), texels->to_texture}));
    } else {
      const auto& [from, to] = std::get<backend::Copy>(command);
      all.push_back(Value::array({encoded(from), encoded(to)}));
    }
  }
  return all;
}

/// As WebGPU's GPUBindGroupLayoutEntry, with its group.
Value encoded(const Slot& slot) {
  constexpr std::array samples{"float", "unfilterable-float", "sint", "uint"};
  constexpr std::array accesses{"read-only", "write-only", "read-write"};
  Value entry{{"group", slot.group}, {"binding", slot.binding}};
  switch (slot.kind) {
    case Slot::Kind::uniform: entry["buffer"]["type"] = "uniform"; break;
    case Slot::Kind::storage:
      entry["buffer"]["type"] = slot.access == Slot::Access::read ? "read-only-storage" : "storage";
      break;
    case Slot::Kind::texture:
      entry["texture"]["sampleType"] = samples.at(static_cast<std::size_t>(slot.format->sample));
      entry["texture"]["viewDimension"] = name_of(slot.dimension);
      break;
    case Slot::Kind::storage_texture:
      entry["storageTexture"]["access"] = accesses.at(static_cast<std::size_t>(slot.access));
      entry["storageTexture"]["format"] = slot.format->name;
      entry["storageTexture"]["viewDimension"] = name_of(slot.dimension);
      break;
    case Slot::Kind::sampler:
      entry["sampler"]["type"] = slot.linear ? "filtering" : "non-filtering";
  }
  return entry;
}

Value encoded(const backend::PipelineSource& source) {
  Value shader{{"name", source.name},
               {"wgsl", place_of(source.wgsl)},
               {"entry", source.entry},
               {"constants", Value::object()}};
  for (const auto& [key, value] : source.constants) shader["constants"][key] = value;
  if (!source.slots) return shader;
  shader["slots"] = Value::array();
  for (const Slot& slot : *source.slots) shader["slots"].push_back(encoded(slot));
  return shader;
}

backend::Compiled compiled_from(const Value& outcome) {
  if (outcome.is_number()) return std::make_unique<Held<backend::Pipeline>>(outcome);
  CompileError error{.message = outcome.at("message"), .cause = outcome.value("cause", "")};
  if (outcome.contains("line")) error.position = {outcome["line"], outcome.at("column")};
  return error;
}

MatrixUnits matrix_units_from(const Value& facts) {
  MatrixUnits units{{}, facts.at("minSubgroupSize"), facts.at("maxSubgroupSize")};
  for (const Value& shape : facts.at("shapes")) {
    units.shapes.push_back(
        {shape.at("input"), shape.at("result"), shape.at("m"), shape.at("n"), shape.at("k")});
  }
  return units;
}

}  // namespace

Handle buffer_handle(const Bytes& bytes) {
  return handle_of(range_of(bytes, *bytes.allocation->device).buffer);
}

Device::Device(const Value& opened)
    : device_(opened.at("handle")),
      info_{.adapter = adapter_from(opened.at("adapter")),
            .max_workgroup_size = opened.at("maxWorkgroupSize"),
            .max_workgroup_threads = opened.at("maxWorkgroupThreads"),
            .matrix_units = matrix_units_from(opened.at("matrixUnits")),
            .delay_ns = opened.at("pollMilliseconds").get<double>() * 1e6,
            // These runtimes translate commands for the driver only when they are submitted.
            .delay_ns_per_command = 40e3,
            .compiles_ahead = true} {}

Value Device::call(const char* method, Value arguments) const {
  arguments["device"] = device_.handle;
  return base::host::call(method, arguments);
}

Value Device::wait_for(const char* method, Value arguments) const {
  arguments["device"] = device_.handle;
  return base::host::wait_for(method, arguments);
}

std::unique_ptr<backend::Buffer> Device::create_buffer(std::uint64_t size, backend::Usage usage,
                                                       std::span<const std::byte> initial) {
  constexpr std::array usages{"storage", "indirect", "uniform", "upload", "download"};
  auto buffer = std::make_unique<Held<backend::Buffer>>(call(
      "createBuffer", {{"size", size}, {"usage", usages.at(static_cast<std::size_t>(usage))}}));
  buffer->size = size;
  buffer->identity = as_pointer<const void*>(buffer->handle);
  if (!initial.empty()) write({buffer.get(), 0, initial.size()}, initial);
  return buffer;
}

std::unique_ptr<backend::Buffer> Device::adopt_buffer(WGPUBuffer buffer) {
  const Value facts = call("adoptBuffer", {{"buffer", reinterpret_cast<std::uintptr_t>(buffer)}});
  auto adopted = std::make_unique<Held<backend::Buffer>>(facts.at("handle"));
  adopted->size = facts.at("size");
  adopted->identity = as_pointer<const void*>(facts.at("identity"));
  return adopted;
}

void Device::write(const backend::Range& to, std::span<const std::byte> from) {
  call("write", {{"to", encoded(to)}, {"from", place_of(from)}});
}

std::unique_ptr<backend::Texture> Device::create_texture(const TextureOptions& options) {
  return std::make_unique<Held<backend::Texture>>(
      call("createTexture", {{"format", options.format->name},
                             {"size", options.size},
                             {"dimension", name_of(options.dimension)},
                             {"rowBytes", options.row_bytes()},
                             {"writable", options.writable}}));
}

std::unique_ptr<backend::Sampler> Device::create_sampler(const SamplerOptions& options) {
  return std::make_unique<Held<backend::Sampler>>(call(
      "createSampler", {{"filter", options.linear ? "linear" : "nearest"},
                        {"address", address_names.at(static_cast<std::size_t>(options.address))}}));
}

std::unique_ptr<backend::Bindings> Device::bind(const backend::Pipeline& pipeline,
                                                std::span<const backend::Binding> bindings) {
  Value all = Value::array();
  for (const auto& [group, binding, resource] : bindings) {
    Value& entry = all.emplace_back(Value::array({group, binding}));
    if (const auto* const range = std::get_if<0>(&resource)) entry.push_back(encoded(*range));
    if (const auto* const texture = std::get_if<1>(&resource)) entry.push_back(handle_of(*texture));
    if (const auto* const sampler = std::get_if<2>(&resource)) entry.push_back(handle_of(*sampler));
  }
  return std::make_unique<Held<backend::Bindings>>(
      call("bind", {{"pipeline", handle_of(&pipeline)}, {"bindings", std::move(all)}}));
}

std::unique_ptr<backend::Recording> Device::record(std::span<const backend::Command> commands,
                                                   const backend::Buffer* timestamps) {
  Value arguments{{"commands", encoded(commands)}};
  if (timestamps != nullptr) arguments["timestamps"] = handle_of(timestamps);
  return std::make_unique<Held<backend::Recording>>(call("record", std::move(arguments)));
}

void Device::record_into(WGPUCommandEncoder encoder, std::span<const backend::Command> commands) {
  call("recordInto",
       {{"encoder", reinterpret_cast<std::uintptr_t>(encoder)}, {"commands", encoded(commands)}});
}

void Device::submit(const backend::Recording& recording) {
  call("submit", {{"recording", handle_of(&recording)}});
}

std::unique_ptr<backend::Object> Device::start_compiling(const backend::PipelineSource& source) {
  return std::make_unique<Held<backend::Object>>(call("startCompiling", encoded(source)));
}

std::vector<backend::Compiled> Device::compile(std::span<const backend::PipelineSource> sources,
                                               const std::function<void()>& on_compiled) {
  // All are started before the first is awaited, so that the runtime can use several threads.
  std::vector<std::shared_ptr<backend::Object>> started;
  started.reserve(sources.size());
  for (const backend::PipelineSource& source : sources)
    started.push_back(source.started ? source.started : start_compiling(source));
  std::vector<backend::Compiled> compiled;
  for (const auto& one : started) {
    compiled.push_back(
        compiled_from(wait_for("finishCompiling", {{"compilation", handle_of(one.get())}})));
    on_compiled();
  }
  return compiled;
}

// WebAssembly cannot address a mapped buffer, so `use` works on a copy. For an upload buffer the
// copy starts undefined, and `use` must fill it.
void Device::map(const backend::Range& range,
                 const std::function<void(std::span<std::byte>)>& use) {
  const std::size_t size = base::host_size(range.size);
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector would first be filled with zeros.
  const auto memory = std::make_unique_for_overwrite<std::byte[]>(size);
  const std::span copy(memory.get(), size);
  const Value arguments{{"range", encoded(range)}, {"copy", place_of(copy)}};
  const bool is_upload = wait_for("readMapped", arguments);
  use(copy);
  if (is_upload) wait_for("writeMapped", arguments);
}

void Device::wait() { wait_for("wait", {}); }

}  // namespace gpuassay::gpu::web
