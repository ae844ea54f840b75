// Which adapters a job is for.
#pragma once

#include "workflow/front.hpp"

namespace gpuassay::workflow {

/// A special adapter name. It selects the card whose index on the host is this process's local
/// rank, which a launcher such as MPI or Slurm sets.
inline constexpr std::string_view by_local_rank = "local-rank";

enum class AdapterScope {
  /// The one adapter that the choice means.
  one,
  /// Each card once, though several back ends and drivers may list it.
  each_card,
  every_adapter
};

/// Every adapter of the host. Empty if the job is stopped first.
std::vector<AdapterInfo> all_adapters(const Front& front);

/// The adapter that would be opened by default. Throws no_adapter or unsupported.
const AdapterInfo& default_adapter(const std::vector<AdapterInfo>& adapters);

/// Returns at least one adapter. Throws invalid_argument for a mistake in `choice`, and no_adapter
/// or unsupported if no adapter will do.
std::vector<AdapterInfo> choose_adapters(const AdapterChoice& choice, AdapterScope scope,
                                         const Front& front);

}  // namespace gpuassay::workflow
