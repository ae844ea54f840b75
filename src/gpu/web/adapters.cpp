// Listing adapters, and opening a device.
#include "gpu/choose_adapter.hpp"
#include "gpu/web/device.hpp"

namespace gpuassay::gpu {
namespace {

/// The one of `all` that is called `text`, or `unknown`.
template <class Enum>
Enum called(const web::Value& text, std::initializer_list<Enum> all) {
  const auto found = std::ranges::find(all, text.get<std::string>(),
                                       [](Enum one) { return std::string(name(one)); });
  return found == all.end() ? Enum::unknown : *found;
}

}  // namespace

AdapterInfo web::adapter_from(const Value& description) {
  const Value& limits = description.at("limits");
  AdapterInfo info{
      .index = description.at("index"),
      .name = description.at("name"),
      .backend = called(description.at("backend"),
                        {Backend::vulkan, Backend::metal, Backend::dx12, Backend::gl}),
      .type = called(description.at("type"),
                     {AdapterType::discrete, AdapterType::integrated, AdapterType::cpu}),
      .driver = description.at("driver"),
      .limits = {.buffer_bytes = limits.at("bufferBytes"),
                 .storage_binding_bytes = limits.at("storageBindingBytes"),
                 .storage_offset_alignment = limits.at("storageOffsetAlignment"),
                 .workgroup_storage_bytes = limits.at("workgroupStorageBytes"),
                 .workgroup_invocations = limits.at("workgroupInvocations"),
                 .workgroups_per_dimension = limits.at("workgroupsPerDimension")}};
  for (const Value& offered : description.at("features")) {
    std::ranges::copy_if(all_features, std::back_inserter(info.features), [&](Feature feature) {
      return offered.get<std::string>() == name(feature);
    });
  }
  return info;
}

backend::Runtime backend::runtime() {
  const web::Value facts = base::host::call("runtime");
  return {facts.at("name"), facts.at("system"), facts.at("toggles"), facts.at("advice")};
}

std::vector<AdapterInfo> backend::list_adapters() {
  std::vector<AdapterInfo> adapters;
  for (const web::Value& description : base::host::wait_for("listAdapters"))
    adapters.push_back(web::adapter_from(description));
  return adapters;
}

std::unique_ptr<backend::Device> backend::open(const AdapterChoice& choice) {
  const std::size_t index = choose_adapter(list_adapters(), choice).index;
  return std::make_unique<web::Device>(base::host::wait_for(
      "openDevice", {{"index", index}, {"defaultLimits", choice.default_limits}}));
}

// A GPUDevice describes its own adapter.
std::unique_ptr<backend::Device> backend::adopt(WGPUAdapter /*adapter*/, WGPUDevice device) {
  return std::make_unique<web::Device>(
      base::host::call("adoptDevice", reinterpret_cast<std::uintptr_t>(device)));
}

Limits backend::limits_of(WGPUAdapter /*adapter*/) {
  throw Error(ErrorCode::unsupported, "in JavaScript, read the limits from the GPUAdapter");
}

}  // namespace gpuassay::gpu
