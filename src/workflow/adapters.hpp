// Which adapters a job is for.
#pragma once

#include "workflow/front.hpp"

namespace gpuassay::workflow {

/// As an adapter's name, the card whose place on the host is this process's local rank.
inline constexpr std::string_view by_local_rank = "local-rank";

enum class AdapterScope {
  /// The one adapter that the choice means.
  one,
  /// Each card once. These are the adapters of one back end, since several may show the same card.
  each_card,
  every_adapter
};

/// Every adapter of the host. Empty if the job is stopped first.
std::vector<AdapterInfo> all_adapters(const Front& front);

/// The adapter that would be opened by default. Throws no_adapter or unsupported.
const AdapterInfo& default_adapter(const std::vector<AdapterInfo>& adapters);

/// At least one adapter. Throws invalid_argument for a mistake in `choice`, and otherwise
/// no_adapter or unsupported.
std::vector<AdapterInfo> choose_adapters(const AdapterChoice& choice, AdapterScope scope,
                                         const Front& front);

}  // namespace gpuassay::workflow
