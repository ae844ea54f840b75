// Reads the buffers, textures, uniforms and samplers of a spec.
#pragma once

#include "tune/spec/spec.hpp"
#include "tune/spec/table.hpp"

namespace gpuassay::tune {

std::vector<Resource> read_resources(const Table& top);

/// Reads the `tolerance` of `table`, if it has one.
std::optional<Tolerance> read_tolerance(const Table& table);

}  // namespace gpuassay::tune
