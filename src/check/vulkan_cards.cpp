// The few structures that this takes are declared here, since conda-forge has no headers to match
// its loader.
#include "check/vulkan_cards.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

struct Identity {
  std::uint32_t type = 1000071004;
  void* next = nullptr;
  std::array<std::uint8_t, 16> uuid{};
  std::array<std::uint64_t, 4> rest{};
};

struct Properties {
  std::uint32_t type = 1000059001;
  Identity* next = nullptr;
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

std::optional<VulkanCard> describe(void* device, const std::string& name) {
  Identity identity;
  Properties properties{.next = &identity};
  vulkan("vkGetPhysicalDeviceProperties2", device, &properties);
  if (properties.name.data() != name) return std::nullopt;
  const auto part = [&](std::size_t first, std::size_t count) {
    return fmt::format("{:02x}", fmt::join(std::span(identity.uuid).subspan(first, count), ""));
  };
  VulkanCard card{
      fmt::format("{}-{}-{}-{}-{}", part(0, 4), part(4, 2), part(6, 2), part(8, 2), part(10, 6))};

  Budget budget;
  Memory memory{.next = &budget};
  vulkan("vkGetPhysicalDeviceMemoryProperties2", device, &memory);
  for (std::uint32_t i = 0; i < memory.heap_count; ++i) {
    constexpr std::uint32_t on_the_device = 1;
    if ((memory.heaps.at(i).flags & on_the_device) == 0) continue;
    card.free_bytes =
        std::max(card.free_bytes,
                 budget.available.at(i) > 0 ? budget.available.at(i) : memory.heaps.at(i).size);
  }
  return card;
}

}  // namespace

std::optional<VulkanCard> vulkan_card(const AdapterInfo& adapter) {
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
  // Adapters are listed in Vulkan's order, less any device that wgpu cannot use.
  std::optional<VulkanCard> card;
  for (std::size_t i = adapter.index; i < count && !card; ++i)
    card = describe(devices.at(i), adapter.name);
  vulkan("vkDestroyInstance", instance, no_allocator);
  return card;
}

}  // namespace gpuassay::check
