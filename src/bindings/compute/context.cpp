// The context, its arrays and its batches.
#include "bindings/compute/elements.hpp"
#include "gpu/web/handles.hpp"
#include "gpuassay/interop.hpp"
#include "primitives/call.hpp"
#include "primitives/engine.hpp"

namespace gpuassay::bindings {
namespace {

using detail::Bytes;
using gpu::web::as_pointer;

Value open_context(const Value& arguments) {
  AdapterChoice choice;
  const Options options(arguments);
  options.read("indexOrName", choice.index_or_name)
      .read("requireGpu", choice.require_gpu)
      .read("defaultLimits", choice.default_limits);
  if (options.has("backend"))
    options.read("backend", choice.backend.emplace(), {"vulkan", "metal", "dx12", "gl"});
  the_context() = options.has("device")
                      ? adopt(nullptr, as_pointer<WGPUDevice>(arguments["device"]))
                      : Context({choice});
  return {};
}

Value close_context(const Value& /*arguments*/) {
  objects().clear();
  the_context().reset();
  return {};
}

Value report_self_check(const Value& /*arguments*/) {
  const SelfCheck& check = context().self_check();
  return {{"ok", check.ok()}, {"description", describe(check)}};
}

Value allocate_array(const Value& arguments) {
  const std::string type = arguments.at("type");
  const auto length = Options(arguments).get<std::uint64_t>("length");
  return keep_bytes(context().engine().device().allocate(length, item_size(type)), type);
}

/// Moves an array piece by piece, because a module's memory grows and never shrinks.
void in_pieces(const Bytes& bytes,
               const std::function<void(const Bytes&, std::uint64_t, std::span<std::byte>)>& move) {
  std::vector<std::byte> room(base::host_size(std::min<std::uint64_t>(bytes.size, 16 << 20)));
  for (std::uint64_t done = 0; done < bytes.size; done += room.size()) {
    const std::uint64_t size = std::min<std::uint64_t>(room.size(), bytes.size - done);
    move(bytes.slice(done, size), done, std::span(room).first(base::host_size(size)));
  }
}

void write_values(const Bytes& to, const Value& values) {
  in_pieces(to, [&](const Bytes& piece, std::uint64_t offset, std::span<std::byte> room) {
    host::copy_from(values, offset, room);
    context().write(Buffer<std::byte>(piece), room);
  });
}

/// Returns the device array `array`, which must have the type and length of the typed array `key`.
const Bytes& array_matching(const Value& arguments, const char* key) {
  const Bytes& bytes = bytes_at(arguments, "array");
  const std::string type = type_of(arguments, "array");
  const Value given = arguments.value(key, Value());
  if (!given.contains("attachment") || given.at("type") != type || given.at("bytes") != bytes.size)
    Options::refuse(key,
                    "a " + type + " of length " + std::to_string(bytes.size / item_size(type)));
  return bytes;
}

Value upload_array(const Value& arguments) {
  const Value& values = arguments.at("values");
  const Bytes bytes = context().engine().device().allocate(values.at("bytes"));
  write_values(bytes, values);
  return keep_bytes(bytes, values.at("type").get<std::string>());
}

Value write_array(const Value& arguments) {
  const Bytes& bytes = array_matching(arguments, "values");
  write_values(bytes, arguments.at("values"));
  return {};
}

Value download_array(const Value& arguments) {
  in_pieces(array_matching(arguments, "into"),
            [&](const Bytes& piece, std::uint64_t offset, std::span<std::byte> room) {
              context().engine().device().read(piece, room);
              host::copy_into(arguments.at("into"), offset, room);
            });
  return {};
}

Value slice_array(const Value& arguments) {
  const Options options(arguments);
  const std::string type = type_of(arguments, "array");
  return keep_bytes(object<Bytes>(arguments, "array")
                        .slice(options.get<std::uint64_t>("first"),
                               options.get<std::uint64_t>("count"), item_size(type)),
                    type);
}

Value wrap_buffer(const Value& arguments) {
  const Options options(arguments);
  const std::string type = arguments.at("type");
  return keep_bytes(detail::wrap(context(), as_pointer<WGPUBuffer>(arguments.at("buffer")),
                                 options.get<std::uint64_t>("byteOffset"),
                                 options.get<std::uint64_t>("length"), item_size(type)),
                    type);
}

Value new_batch(const Value& arguments) {
  Batch batch(context());
  batch.recording().rehearsal = arguments.at("rehearsal");
  return keep(std::move(batch));
}

/// Makes a method of a call that returns nothing.
template <auto Call>
Value without_reply(const Value& arguments) {
  Call(arguments);
  return {};
}

}  // namespace

Methods context_methods() {
  return {{"open", open_context},
          {"close", close_context},
          {"selfCheck", report_self_check},
          {"allocate", allocate_array},
          {"upload", upload_array},
          {"write", write_array},
          {"download", download_array},
          {"slice", slice_array},
          {"wrap", wrap_buffer},
          {"batch", new_batch},
          {"scratchBytes", [](const Value&) -> Value { return context().scratch_bytes(); }},
          {"releaseScratch", without_reply<[](const Value&) { context().release_scratch(); }>},
          {"wait", without_reply<[](const Value&) { context().wait(); }>},
          {"destroy", without_reply<[](const Value& id) { objects().erase(id); }>},
          {"submit", without_reply<[](const Value& of) { object<Batch>(of, "batch").submit(); }>},
          {"replay", without_reply<[](const Value& of) { object<Batch>(of, "batch").replay(); }>},
          {"encode", without_reply<[](const Value& of) {
             encode(object<Batch>(of, "batch"), as_pointer<WGPUCommandEncoder>(of.at("encoder")));
           }>}};
}

}  // namespace gpuassay::bindings
