// Works out what each buffer and texture holds at one point, and checks it against the shaders.
#pragma once

#include <deque>

#include "tune/plan/configuration.hpp"
#include "tune/plan/pass_shader.hpp"

namespace gpuassay::tune {

/// A type that the spec names is looked for in `shaders`. Throws invalid_argument.
Data data_of(const Spec& spec, const Resource& resource, const Evaluator& at,
             std::deque<PassShader>& shaders);

/// Checks that `variable` can be bound to a buffer, and sets the view of `data` if the shader knows
/// more of its fields than the spec. Throws invalid_argument.
void bind_buffer(const Resource& buffer, Data& data, const PassShader& shader,
                 const reflect::BoundVariable& variable, const reflect::TypePointer& type);

/// Checks that `variable` can be bound to a texture, and completes both `slot` and `data`. Throws
/// invalid_argument.
void bind_texture(const Resource& texture, Data& data, const PassShader& shader,
                  const reflect::BoundVariable& variable, gpu::Slot& slot);

/// How the result in `configuration`'s resource `index` is judged.
Standard standard_of(const Spec& spec, const Configuration& configuration, std::size_t index);

}  // namespace gpuassay::tune
