// Evaluates a spec at one point of its axes, and checks it against the declarations in its shaders.
// No device is needed.
#pragma once

#include "tune/plan/configuration.hpp"

namespace gpuassay::tune {

/// Each buffer has this many bytes after its end, for the check on stores past the end.
inline constexpr std::uint64_t room_bytes = 64 << 10;

bool meets_constraints(const Spec& spec, const measure::Fields& point);

/// The kernel at `point`, with no reference yet. Throws invalid_argument or io. A shader that
/// cannot be read only sets the configuration's `mistake`, since other points may be sound.
Configuration configure(const Spec& spec, const measure::Fields& point);

/// The reference, at the point of `kernel` and with its data. Throws for any mistake.
Configuration configure_reference(const Spec& spec, const Configuration& kernel);

}  // namespace gpuassay::tune
