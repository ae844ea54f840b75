#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/half.hpp"
#include "bench/families.hpp"
#include "bench/looped.hpp"
#include "bench/memory/texture_interp.wgsl.hpp"
#include "bench/memory/texture_read.wgsl.hpp"
#include "bench/streaming.hpp"

namespace gpuassay::bench {
namespace {

/// Small enough to stay in any texture cache.
constexpr std::uint32_t texture_side = 32;
constexpr std::uint32_t samples_per_trip = 8;

/// Whole numbers under 8 and weights in quarters make every filtered value exact, even in f16.
std::uint32_t channel(const Words& random, std::uint32_t x, std::uint32_t y, std::uint32_t index) {
  return random[(y % texture_side * texture_side + x % texture_side) * 4 + index] >> 29;
}

/// The texture, and then its sampler if one is wanted.
std::vector<gpu::Resource> small_texture(const Workbench& bench, bool sampler) {
  const Words random = pattern(bench.seed());
  std::vector<std::uint16_t> halves(std::size_t{texture_side} * texture_side * 4);
  for (std::uint32_t i = 0; i < texture_side * texture_side * 4; ++i) {
    halves[i] = base::to_half(channel(random, i / 4 % texture_side, i / 4 / texture_side, i % 4));
  }
  const gpu::Device& device = bench.device();
  const gpu::Texture texture = device.make_texture(
      {gpu::texel_format("rgba16float"), {texture_side, texture_side, 1}}, device.upload(halves));
  if (!sampler) return {texture};
  return {texture, device.make_sampler({true, gpu::SamplerOptions::Address::repeat})};
}

Words filtered_sums(const LoopedBenchmark::Run& run) {
  const Words random = pattern(run.seed);
  Words sums(std::size_t{256} * 4);
  for (std::uint32_t i = 0; i < sums.size(); ++i) {
    for (std::uint32_t trip = 0; trip < std::min(run.trips, texture_side); ++trip) {
      const std::uint32_t repeats = word(base::divide_up(run.trips - trip, texture_side));
      for (std::uint32_t sample = 0; sample < samples_per_trip; ++sample) {
        const auto at = [&](std::uint32_t dx, std::uint32_t dy) {
          return channel(random, i / 4 % 16 + trip + sample + dx, i / 4 / 16 + 2 * sample + dy,
                         i % 4);
        };
        sums[i] += repeats * (3 * at(0, 0) + at(1, 0) + 9 * at(0, 1) + 3 * at(1, 1));
      }
    }
  }
  return sums;
}

Definition interpolation(const std::string& id, std::string summary, bool manual) {
  return {
      .id = id,
      .group = "texture",
      .unit = "sample/s",
      .summary = std::move(summary),
      .counted = "Bilinear samples of an rgba16float texture that fits the cache.",
      .checked =
          "The exact samples are multiples of 1/16. Each sum of eight samples is rounded to such a "
          "multiple, and the total must equal the host's.",
      .kernels = {looped_kernel(
          {.shader = {wgsl::texture_interp,
                      {{"manual", manual}, {"side", texture_side}, {"samples", samples_per_trip}},
                      id},
           .work_per_trip = samples_per_trip,
           .words_per_thread = 4,
           .expected = filtered_sums,
           .textures = [=](Workbench& bench) {
             return bench.shared(id, [&] { return small_texture(bench, !manual); });
           }})}};
}

/// The side, in texels, of the largest power-of-two square texture that fits in a quarter of the
/// source.
std::uint64_t large_side(const Workbench& bench) {
  const std::uint64_t texels = bench.source().size / 4 / 16;
  return std::bit_floor(static_cast<std::uint64_t>(std::sqrt(texels)));
}

Pass texel_pass(Workbench& bench, const gpu::Shader& shader, std::uint64_t bytes) {
  constexpr std::uint64_t tile = 32;
  const std::uint64_t width = large_side(bench);
  const gpu::Texture texture = bench.device().make_texture(
      {gpu::texel_format("rgba32uint"), {word(width), word(width), 1}}, bench.source());
  const std::uint64_t across = width / tile;
  const std::uint64_t tiles = bytes / (tile * tile * 16);
  const gpu::Bytes sums = bench.target().slice(0, tiles, 4);
  const auto verify = [=, &bench](Verifier& verifier, std::uint64_t /*passes*/) {
    Words expected(base::host_size(tiles));
    for (std::uint64_t i = 0; i < tiles; ++i) {
      for (std::uint64_t row = 0; row < tile; ++row) {
        expected[word(i)] +=
            bench.source_sum(((i / across * tile + row) * width + i % across * tile) * 4, tile * 4);
      }
    }
    verifier.expect_equal(sums, expected);
  };
  return {.commands = {bench.device().prepare(shader, {word(tiles), word(across)}, {sums}, tiles,
                                              {texture})},
          .work = static_cast<double>(bytes),
          .working_set = bytes,
          .output = sums,
          .verify = verify};
}

}  // namespace

std::vector<Definition> texture_probes() {
  return {
      interpolation("texture-interp-builtin", "Bilinear filtering by the sampler", false),
      interpolation("texture-interp-manual", "Bilinear filtering from four textureLoad calls",
                    true),
      {.id = "texture-read",
       .group = "texture",
       .unit = "B/s",
       .summary = "Reading a large texture with textureLoad",
       .counted = "16 bytes for each rgba32uint texel.",
       .checked = "Each workgroup sums a square of texels, and every sum must equal the host's.",
       .kernels = {streaming_kernel(
           {.shader = probe_shader(wgsl::texture_read, "texture-read"),
            .extent =
                [](const Workbench& bench) { return large_side(bench) * large_side(bench) * 16; },
            .pass = texel_pass,
            .evictable_key = "texture-read"})}}};
}

}  // namespace gpuassay::bench
