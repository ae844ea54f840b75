#include "bindings/compute/objects.hpp"

#include "gpu/web/handles.hpp"

namespace gpuassay::bindings {

std::optional<Context>& the_context() {
  static std::optional<Context> opened;
  return opened;
}

const Context& context() {
  const std::optional<Context>& opened = the_context();
  if (!opened) throw Error(ErrorCode::invalid_argument, "the device is closed");
  return *opened;
}

std::map<int, std::any>& objects() {
  static std::map<int, std::any> table;
  return table;
}

std::string type_of(const Value& arguments, const char* key) {
  object<detail::Bytes>(arguments, key);
  return arguments[key].at("type");
}

Value keep_bytes(const detail::Bytes& bytes, std::string_view type) {
  return {{"id", keep(bytes)},
          {"type", type},
          {"buffer", gpu::web::buffer_handle(bytes)},
          {"byteOffset", bytes.offset},
          {"byteLength", bytes.size}};
}

Methods methods() {
  Methods all = context_methods();
  all.merge(primitive_methods());
  all.merge(rearranging_methods());
  all.merge(kernel_methods());
  all.merge(dense_methods());
  all.merge(graph_methods());
  all.merge(path_methods());
  all.merge(community_methods());
  all.merge(layout_methods());
  return all;
}

}  // namespace gpuassay::bindings
