#include "analysis/cards.hpp"

#include <algorithm>

namespace gpuassay::analysis {
namespace {

/// Drivers name a model in their own ways, so its ids count where the runtime tells them.
bool is_same_model(const AdapterInfo& a, const AdapterInfo& b) {
  if (a.device_id == 0 || b.device_id == 0) return a.name == b.name;
  return a.vendor_id == b.vendor_id && a.device_id == b.device_id;
}

bool is_listed_again(const measure::CheckedAdapter& first, const measure::CheckedAdapter& later) {
  // All software adapters are the host's one CPU.
  if (later.info.is_software() || (!later.uuid.empty() && later.uuid == first.uuid)) return true;
  // Each driver lists all the cards of a model, and two drivers need not agree on their UUIDs.
  return is_same_model(first.info, later.info) && first.info.driver != later.info.driver;
}

}  // namespace

std::vector<measure::CheckedAdapter> distinct_cards(
    const std::vector<measure::CheckedAdapter>& adapters, const AdapterInfo& best) {
  std::vector<measure::CheckedAdapter> cards;
  for (const measure::CheckedAdapter& adapter : adapters) {
    if (adapter.info.backend != best.backend || adapter.info.is_software() != best.is_software())
      continue;
    if (std::ranges::none_of(cards,
                             [&](const auto& card) { return is_listed_again(card, adapter); }))
      cards.push_back(adapter);
  }
  return cards;
}

}  // namespace gpuassay::analysis
