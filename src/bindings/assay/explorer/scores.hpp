// The values that the Graph view can colour and size nodes by.
#pragma once

#include "bindings/assay/explorer/explored.hpp"

namespace gpuassay::bindings {

/// The lists `colours` and `sizes`, with an id and a title for each choice.
Value choices_for(const GraphFile& file);

/// Returns the values of the choice `id`, or nothing for "none". Runs the measure behind them if
/// it has not run yet, and adds what the measure has to say to `notes`.
std::optional<measure::NodeColumn> values_of(Explored& open, const std::string& id,
                                             std::vector<std::string>& notes);

}  // namespace gpuassay::bindings
