// Listing adapters, and choosing one to open. An adapter is a GPU, or a software stand-in for a
// GPU, as one graphics API (a back end) sees it. The same GPU may appear once for each back end.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpuassay {

enum class Backend { vulkan, metal, dx12, gl, unknown };
enum class AdapterType { discrete, integrated, unknown, cpu };
/// `matrices` stands for the matrix units, which only Dawn offers so far.
enum class Feature { f16, f64, i64, subgroups, timestamps, matrices };

inline constexpr std::array all_features{Feature::f16,        Feature::f64,
                                         Feature::i64,        Feature::subgroups,
                                         Feature::timestamps, Feature::matrices};

constexpr std::string_view name(Backend backend) {
  switch (backend) {
    case Backend::vulkan: return "vulkan";
    case Backend::metal: return "metal";
    case Backend::dx12: return "dx12";
    case Backend::gl: return "gl";
    default: return "unknown";
  }
}

constexpr std::string_view name(AdapterType type) {
  switch (type) {
    case AdapterType::discrete: return "discrete";
    case AdapterType::integrated: return "integrated";
    case AdapterType::cpu: return "cpu";
    default: return "unknown";
  }
}

constexpr std::string_view name(Feature feature) {
  switch (feature) {
    case Feature::f16: return "f16";
    case Feature::f64: return "f64";
    case Feature::i64: return "i64";
    case Feature::subgroups: return "subgroups";
    case Feature::timestamps: return "timestamps";
    case Feature::matrices: return "matrices";
  }
  return "unknown";
}

/// The limits that matter to compute. The defaults are those that WebGPU guarantees.
struct Limits {
  std::uint64_t buffer_bytes = std::uint64_t{256} << 20;
  std::uint64_t storage_binding_bytes = std::uint64_t{128} << 20;
  std::uint64_t storage_offset_alignment = 256;
  std::uint64_t workgroup_storage_bytes = 16384;
  std::uint64_t workgroup_invocations = 256;
  std::uint64_t workgroups_per_dimension = 65535;
};

struct AdapterInfo {
  std::size_t index = 0;  ///< The adapter's position in list_adapters().
  std::string name;
  Backend backend = Backend::unknown;
  AdapterType type = AdapterType::unknown;
  std::string driver;
  std::uint32_t vendor_id = 0;
  std::uint32_t device_id = 0;
  std::vector<Feature> features;
  Limits limits;

  bool has(Feature feature) const { return std::ranges::find(features, feature) != features.end(); }
  bool is_software() const { return type == AdapterType::cpu; }
  bool runs_compute() const {
    return limits.workgroups_per_dimension > 0 && limits.workgroup_invocations > 0;
  }
};

/// Which adapter to open. The default is the best adapter that runs compute shaders: discrete, then
/// integrated, then unknown, then software.
struct AdapterChoice {
  /// An index, or a part of one adapter's name in any letter case.
  std::string index_or_name{};
  std::optional<Backend> backend{};
  /// Refuse a software adapter.
  bool require_gpu = false;
  /// Open the adapter with WebGPU's default limits and no optional features, so that it behaves
  /// like the least capable device.
  bool default_limits = false;
};

/// Every adapter of every back end, GL last. Empty when the machine has no driver.
std::vector<AdapterInfo> list_adapters();

}  // namespace gpuassay
