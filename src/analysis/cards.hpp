// Tells cards from adapters. One card is an adapter of each back end and driver that can run it.
#pragma once

#include "measure/check.hpp"

namespace gpuassay::analysis {

/// One adapter for each card among the `adapters` of one host. Only adapters with the back end of
/// `best` are kept, and software adapters only if `best` is one.
std::vector<measure::CheckedAdapter> distinct_cards(
    const std::vector<measure::CheckedAdapter>& adapters, const AdapterInfo& best);

}  // namespace gpuassay::analysis
