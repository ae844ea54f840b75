#include <algorithm>
#include <random>

#include "primitives/sort/sort.hpp"

namespace gpuassay::primitives {
namespace {

/// The keys are positive, so they have the same order whatever their type. Every other byte has
/// only four values, so that many lanes meet at one counter.
template <class Key>
bool sorts_unrepaired(const gpu::Device& device, detail::Sort sort) {
  std::mt19937_64 random(0x50f7);
  std::vector<Key> keys(1 << 15);
  for (Key& key : keys) key = static_cast<Key>(random() & 0x03ff03ff03ff03ff);
  sort.options = {.end_bit = sizeof(Key) * 8};
  sort.keys = device.upload(keys);
  if (sort.values) sort.values = device.allocate(keys.size(), 4);
  ScratchPool scratch;
  Recorder recorder(device, scratch);
  record_sort(recorder, sort, sort.keys, Ranking::unrepaired_arrival);
  device.submit(recorder.commands);
  std::ranges::sort(keys);
  return device.download<Key>(sort.keys) == keys;
}

}  // namespace

bool arrives_in_order(const gpu::Device& device, const detail::Sort& sort) {
  const std::string key = "keys arrive in order";
  if (const auto known = device.recall(key)) return *known != 0;
  const bool in_order = sort.wide ? sorts_unrepaired<std::uint64_t>(device, sort)
                                  : sorts_unrepaired<std::uint32_t>(device, sort);
  device.remember(key, in_order ? 1 : 0);
  return in_order;
}

}  // namespace gpuassay::primitives
