// Letting time pass. WebAssembly cannot block, so there both calls suspend the module.
#pragma once

#include <chrono>

namespace gpuassay::base {

void sleep(std::chrono::duration<double> time);

/// Whether a JavaScript host has held this program back since the last call, as a browser does with
/// a hidden tab. The call returns only once the program is in front again. It is always false in a
/// native build.
bool was_held_back();

}  // namespace gpuassay::base
