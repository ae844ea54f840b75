// How textures and samplers are described.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "base/sizes.hpp"

namespace gpuassay::gpu {

struct TexelFormat {
  /// What a shader gets when it reads a texel. Only `filterable` texels can be interpolated.
  enum class Sample { filterable, unfilterable, sint, uint };

  /// WebGPU's name.
  std::string_view name;
  /// The type of a channel in memory, such as "u8".
  std::string_view scalar;
  std::uint32_t channels;
  std::uint32_t bytes;
  Sample sample;
};

inline constexpr auto texel_formats = [] {
  using enum TexelFormat::Sample;
  return std::to_array<TexelFormat>(
      {{"rgba8unorm", "u8", 4, 4, filterable},   {"rgba8snorm", "i8", 4, 4, filterable},
       {"rgba8uint", "u8", 4, 4, uint},          {"rgba8sint", "i8", 4, 4, sint},
       {"rgba16float", "f16", 4, 8, filterable}, {"rgba16uint", "u16", 4, 8, uint},
       {"rgba16sint", "i16", 4, 8, sint},        {"rgba32float", "f32", 4, 16, unfilterable},
       {"rgba32uint", "u32", 4, 16, uint},       {"rgba32sint", "i32", 4, 16, sint},
       {"rg8unorm", "u8", 2, 2, filterable},     {"rg16float", "f16", 2, 4, filterable},
       {"rg32float", "f32", 2, 8, unfilterable}, {"rg32uint", "u32", 2, 8, uint},
       {"rg32sint", "i32", 2, 8, sint},          {"r8unorm", "u8", 1, 1, filterable},
       {"r16float", "f16", 1, 2, filterable},    {"r32float", "f32", 1, 4, unfilterable},
       {"r32uint", "u32", 1, 4, uint},           {"r32sint", "i32", 1, 4, sint}});
}();

/// Null for an unknown name.
constexpr const TexelFormat* texel_format(std::string_view name) {
  for (const TexelFormat& format : texel_formats) {
    if (format.name == name) return &format;
  }
  return nullptr;
}

/// `layers` is an array of two-dimensional textures.
enum class Dimension { one, two, layers, three };

struct TextureOptions {
  const TexelFormat* format = nullptr;
  /// The width, the height, and the depth or the number of layers.
  std::array<std::uint32_t, 3> size{1, 1, 1};
  Dimension dimension = Dimension::two;
  /// A shader may bind the texture as a storage texture too.
  bool writable = false;

  /// In a buffer that is copied to or from the texture, each row takes this many bytes.
  std::uint64_t row_bytes() const {
    return base::round_up(std::uint64_t{size[0]} * format->bytes, 256);
  }
  std::uint64_t rows() const { return std::uint64_t{size[1]} * size[2]; }
};

struct SamplerOptions {
  enum class Address { clamp_to_edge, repeat, mirror_repeat };

  /// Interpolates between texels, and does not take the nearest.
  bool linear = false;
  Address address = Address::clamp_to_edge;
};

/// WebGPU's names, in the order of SamplerOptions::Address.
inline constexpr std::array address_names{"clamp-to-edge", "repeat", "mirror-repeat"};

}  // namespace gpuassay::gpu
