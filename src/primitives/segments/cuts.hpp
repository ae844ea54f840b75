// What the segmented algorithms and the sparse product share: cutting segments into tiles (see
// cut.wgsl), and the two kernels that work on those tiles.
#pragma once

#include "primitives/recorder.hpp"

namespace gpuassay::primitives {

/// The words that every tile's record has.
inline constexpr std::uint32_t cut_words = 5;

struct Segments {
  /// One more than there are segments.
  gpu::Bytes offsets;
  std::uint64_t values = 0;
  /// If set, the number of segments to use.
  std::optional<gpu::Bytes> length{};
};

/// The most tiles that the segments can make.
std::uint64_t most_tiles(const Segments& segments, Tile tile);

/// Fills `cuts`, which has a record of `record_words` for each tile and one more. Word 0 of
/// `summary` gets the number of tiles, and word 1 is set if any segment is split.
void record_cuts(Recorder& recorder, const Segments& segments, Tile tile, const gpu::Bytes& cuts,
                 std::uint32_t record_words, const gpu::Bytes& summary);
gpu::Shader cuts_shader();

/// A shader that can use cut.wgsl.
gpu::Shader shader_with_cuts(gpu::ShaderTemplate source, std::int64_t threads);

/// segment_tiles.wgsl and segment_carries.wgsl. The caller adds an operator, and a part with the
/// parameters, the input and the output.
gpu::Shader tiles_shader(const Tuning& tuning, Tile tile, const std::string& result);
gpu::Shader carries_shader(const Tuning& tuning, const std::string& result);
/// The workgroups for carries_shader.
std::uint64_t carry_workgroups(std::uint64_t tiles);

}  // namespace gpuassay::primitives
