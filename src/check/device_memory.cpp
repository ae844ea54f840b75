// WebGPU does not tell how much memory a device has, so Vulkan is asked. The few structures that
// this takes are declared here, since conda-forge has no headers to match its loader.
#include "check/soak.hpp"
#include "gpuassay/error.hpp"
#include "os/os.hpp"

namespace gpuassay::check {
namespace {

struct Application {
  std::uint32_t type = 0;
  std::array<const void*, 4> unused{};
  std::uint32_t engine_version = 0;
  std::uint32_t api_version = (1 << 22) | (1 << 12);
};

struct InstanceRequest {
  std::uint32_t type = 1;
  std::array<const void*, 2> unused{};
  const Application* application = nullptr;
  std::array<const void*, 4> layers_and_extensions{};
};

struct Properties {
  std::array<std::uint32_t, 5> versions_and_ids{};
  std::array<char, 256> name{};
  std::array<std::uint64_t, 128> room_for_the_rest{};
};

/// A driver that does not know this structure leaves it at zero.
struct Budget {
  std::uint32_t type = 1000237000;
  void* next = nullptr;
  std::array<std::uint64_t, 16> available{};
  std::array<std::uint64_t, 16> used{};
};

struct Memory {
  struct Heap {
    std::uint64_t size;
    std::uint32_t flags;
  };

  std::uint32_t type = 1000059006;
  Budget* next = nullptr;
  std::array<std::uint32_t, 65> memory_types{};
  std::uint32_t heap_count = 0;
  std::array<Heap, 16> heaps{};
};

template <class Result = void, class... Arguments>
Result vulkan(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(os::vulkan_function(name))(arguments...);
}

/// In the device's largest heap. Of several cards of one model, it is the least that any has.
std::optional<std::uint64_t> free_bytes(const AdapterInfo& adapter) {
  const Application application;
  const InstanceRequest request{.application = &application};
  void* const no_allocator = nullptr;
  void* instance = nullptr;
  if (adapter.backend != Backend::vulkan ||
      vulkan<int>("vkCreateInstance", &request, no_allocator, &instance) != 0)
    return std::nullopt;
  std::array<void*, 64> devices{};
  std::uint32_t count = devices.size();
  if (vulkan<int>("vkEnumeratePhysicalDevices", instance, &count, devices.data()) < 0) count = 0;

  std::optional<std::uint64_t> least;
  for (void* const device : std::span(devices).first(count)) {
    Properties properties;
    vulkan("vkGetPhysicalDeviceProperties", device, &properties);
    if (properties.name.data() != adapter.name) continue;
    Budget budget;
    Memory memory{.next = &budget};
    vulkan("vkGetPhysicalDeviceMemoryProperties2", device, &memory);
    std::uint64_t largest = 0;
    for (std::uint32_t i = 0; i < memory.heap_count; ++i) {
      constexpr std::uint32_t on_the_device = 1;
      if ((memory.heaps.at(i).flags & on_the_device) == 0) continue;
      largest = std::max(
          largest, budget.available.at(i) > 0 ? budget.available.at(i) : memory.heaps.at(i).size);
    }
    least = std::min(least.value_or(largest), largest);
  }
  vulkan("vkDestroyInstance", instance, no_allocator);
  return least;
}

}  // namespace

std::uint64_t bytes_of(const AdapterInfo& adapter, MemoryAmount amount) {
  if (amount.bytes > 0) return amount.bytes;
  const std::optional<std::uint64_t> free = free_bytes(adapter);
  // Other kinds of device take their memory from the host's.
  if (amount.share == 0 && (!free || adapter.type != AdapterType::discrete))
    return std::uint64_t{512} << 20;
  if (!free) {
    throw Error(
        ErrorCode::invalid_argument,
        "--soak-memory: only Vulkan tells how much memory a device has; give a size, such as 2GiB");
  }
  return static_cast<std::uint64_t>(static_cast<double>(*free) *
                                    (amount.share == 0 ? 0.8 : amount.share));
}

}  // namespace gpuassay::check
