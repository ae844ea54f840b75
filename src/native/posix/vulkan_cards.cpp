#include "native/vulkan_cards.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

namespace gpuassay::native {
namespace {

void* vulkan_loader() {
  static void* const loader = dlopen("libvulkan.so.1", RTLD_NOW);
  return loader;
}

template <class Function>
Function vulkan(const char* name) {
  return reinterpret_cast<Function>(dlsym(vulkan_loader(), name));
}

std::uint64_t free_bytes_of(VkPhysicalDevice device) {
  // A driver that does not know the budget's structure leaves it at zero.
  VkPhysicalDeviceMemoryBudgetPropertiesEXT budget{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
  VkPhysicalDeviceMemoryProperties2 memory{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, .pNext = &budget};
  vulkan<PFN_vkGetPhysicalDeviceMemoryProperties2>("vkGetPhysicalDeviceMemoryProperties2")(device,
                                                                                           &memory);
  std::uint64_t largest = 0;
  for (std::uint32_t i = 0; i < memory.memoryProperties.memoryHeapCount; ++i) {
    const VkMemoryHeap& heap = memory.memoryProperties.memoryHeaps[i];
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) == 0) continue;
    largest = std::max(largest, budget.heapBudget[i] > 0 ? budget.heapBudget[i] : heap.size);
  }
  return largest;
}

/// The UUID and free memory of `device`, or nothing if the device is not called `name`.
std::optional<workflow::CardFacts> describe(VkPhysicalDevice device, const std::string& name) {
  VkPhysicalDeviceIDProperties identity{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &identity};
  vulkan<PFN_vkGetPhysicalDeviceProperties2>("vkGetPhysicalDeviceProperties2")(device, &properties);
  if (properties.properties.deviceName != name) return std::nullopt;
  const auto part = [&](std::size_t first, std::size_t count) {
    return fmt::format("{:02x}",
                       fmt::join(std::span(identity.deviceUUID).subspan(first, count), ""));
  };
  return workflow::CardFacts{
      fmt::format("{}-{}-{}-{}-{}", part(0, 4), part(4, 2), part(6, 2), part(8, 2), part(10, 6)),
      free_bytes_of(device)};
}

}  // namespace

std::optional<workflow::CardFacts> describe_vulkan_card(const AdapterInfo& adapter) {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo request{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
  VkInstance instance = nullptr;
  if (adapter.backend != Backend::vulkan || vulkan_loader() == nullptr ||
      vulkan<PFN_vkCreateInstance>("vkCreateInstance")(&request, nullptr, &instance) != VK_SUCCESS)
    return std::nullopt;
  std::array<VkPhysicalDevice, 64> devices{};
  std::uint32_t count = devices.size();
  if (vulkan<PFN_vkEnumeratePhysicalDevices>("vkEnumeratePhysicalDevices")(instance, &count,
                                                                           devices.data()) < 0)
    count = 0;
  // Adapters are listed in Vulkan's order, without any device that wgpu cannot use.
  std::optional<workflow::CardFacts> card;
  for (std::size_t i = adapter.index; i < count && !card; ++i)
    card = describe(devices.at(i), adapter.name);
  vulkan<PFN_vkDestroyInstance>("vkDestroyInstance")(instance, nullptr);
  return card;
}

}  // namespace gpuassay::native
