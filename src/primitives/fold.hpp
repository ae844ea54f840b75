// The parts of shaders that several algorithms share.
#pragma once

#include "gpuassay/element.hpp"
#include "gpuassay/operator.hpp"
#include "primitives/recorder.hpp"

namespace gpuassay::primitives {

/// Adds workgroup_scan.wgsl, with subgroups if the device has them.
void add_workgroup_scan(gpu::Shader& shader, const Tuning& tuning);

/// Adds combine.wgsl. The shader's parameter `identity` must be set to identity_bits.
void add_operator(gpu::Shader& shader, detail::ElementType type, const Operator& op);

/// The bits of the operator's identity. They are passed at run time, because WGSL has no way to
/// write infinity.
std::uint32_t identity_bits(detail::ElementType type, const Operator& op);

/// Adds tile_states.wgsl. Its binding is the result of `tile_states`.
void add_tile_states(gpu::Shader& shader);
gpu::Bytes tile_states(const Recorder& recorder, std::uint64_t tiles);

/// Adds look_back.wgsl, and the tile states that it needs.
void add_look_back(gpu::Shader& shader);

/// A shader that reads its input through fold.wgsl, and has an operator.
gpu::Shader fold_shader(gpu::ShaderTemplate source, Tile tile, detail::ElementType type,
                        const Operator& op);

/// How many tiles of vectors the input has. An empty input has one too, which writes the identity.
std::uint64_t vector_tiles(const gpu::Bytes& input, Tile tile);

}  // namespace gpuassay::primitives
