// Runs a configuration through the probes of probes.hpp. Each leaves the outputs changed.
#pragma once

#include "tune/run/device_data.hpp"

namespace gpuassay::tune {

/// Describes a store past the end of a buffer, if a run makes one within the buffer's room.
std::optional<std::string> store_past_the_end(const gpu::Device& device, const Spec& spec,
                                              DeviceData& data, const Configuration& configuration);

/// Mesa's software drivers silently end loops after so many turns. If this device does, and a run's
/// loops come near that limit, says so.
std::optional<std::string> cut_loops(const gpu::Device& device, DeviceData& data,
                                     const Configuration& configuration);

/// Runs the passes with ever higher bounds on their loops. Throws shader_compile, with the place of
/// a loop, if a bound is still reached when a higher one could take longer than `patience`.
void require_ending_loops(const gpu::Device& device, DeviceData& data,
                          const Configuration& configuration, measure::Seconds patience);

/// Whether a run could depend on zeros in workgroup memory that this runtime does not put there.
bool lacks_zeroed_memory(const Configuration& configuration);
/// The passes as a runtime that zeroes workgroup memory would run them.
gpu::Commands passes_with_zeroed_memory(DeviceData& data, const Configuration& configuration);

}  // namespace gpuassay::tune
