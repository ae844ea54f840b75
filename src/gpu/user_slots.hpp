#pragma once

#include "gpu/user_code.hpp"
#include "reflect/uses.hpp"

namespace gpuassay::gpu {

/// The slot for a variable, as far as the shader tells: the format of a texture that is only read,
/// and whether a sampler interpolates, depend on what is bound. Throws shader_compile for a kind of
/// variable that gpuassay cannot bind.
Slot slot_of(const reflect::Module& module, const reflect::BoundVariable& variable);

}  // namespace gpuassay::gpu
