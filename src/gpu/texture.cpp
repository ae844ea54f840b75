#include "gpu/texture.hpp"

#include "gpu/native.hpp"

namespace gpuassay::gpu {

struct TextureState : Claim {
  using Claim::Claim;

  Owned<WGPUTexture> handle;
  Owned<WGPUTextureView> view;
  Owned<WGPUSampler> sampler;
};

Texture make_texture(const Device& device, const TextureOptions& options, const Bytes& texels) {
  DeviceState& state = *device.state();
  const auto format = static_cast<std::size_t>(options.format);
  const std::uint32_t row_bytes = options.side * (4U << format);
  const Bytes source = texels.slice(0, options.side, row_bytes);
  const WGPUTextureDescriptor descriptor{
      .usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst |
               (options.writable ? WGPUTextureUsage_StorageBinding : 0),
      .dimension = WGPUTextureDimension_2D,
      .size = {options.side, options.side, 1},
      .format = std::array{WGPUTextureFormat_RGBA8Unorm, WGPUTextureFormat_RGBA16Float,
                           WGPUTextureFormat_RGBA32Uint}
                    .at(format),
      .mipLevelCount = 1,
      .sampleCount = 1};
  const WGPUSamplerDescriptor bilinear{.addressModeU = WGPUAddressMode_Repeat,
                                       .addressModeV = WGPUAddressMode_Repeat,
                                       .addressModeW = WGPUAddressMode_Repeat,
                                       .magFilter = WGPUFilterMode_Linear,
                                       .minFilter = WGPUFilterMode_Linear,
                                       .mipmapFilter = WGPUMipmapFilterMode_Nearest,
                                       .maxAnisotropy = 1};

  auto texture = std::make_shared<TextureState>(device.state(), source.size);
  state.guarded(ErrorCode::invalid_argument, "creating a texture", [&] {
    texture->handle.reset(wgpuDeviceCreateTexture(state.handle.get(), &descriptor));
    texture->view.reset(wgpuTextureCreateView(texture->handle.get(), nullptr));
    if (options.sampler)
      texture->sampler.reset(wgpuDeviceCreateSampler(state.handle.get(), &bilinear));
  });

  const WGPUTexelCopyBufferInfo from{{source.offset, row_bytes, options.side},
                                     handle_of(source, state)};
  const WGPUTexelCopyTextureInfo to{.texture = texture->handle.get(),
                                    .aspect = WGPUTextureAspect_All};
  const auto copy = [&](WGPUCommandEncoder encoder) {
    wgpuCommandEncoderCopyBufferToTexture(encoder, &from, &to, &descriptor.size);
  };
  submit(state, encode(state, {}, {.after = copy}));
  return texture;
}

void append_entries(const TextureState& texture, const DeviceState& device,
                    std::vector<WGPUBindGroupEntry>& entries) {
  if (texture.device.get() != &device) {
    throw Error(ErrorCode::invalid_argument, "a texture belongs to another device");
  }
  const auto binding = static_cast<std::uint32_t>(entries.size() + 1);
  entries.push_back({.binding = binding, .textureView = texture.view.get()});
  if (texture.sampler)
    entries.push_back({.binding = binding + 1, .sampler = texture.sampler.get()});
}

}  // namespace gpuassay::gpu
