// Textures and samplers.
#include "gpu/wgpu/device.hpp"

namespace gpuassay::gpu::wgpu {

WGPUTextureFormat native_format(const TexelFormat& format) {
  // In the order of texel_formats.
  constexpr std::array names{
      WGPUTextureFormat_RGBA8Unorm, WGPUTextureFormat_RGBA8Snorm,  WGPUTextureFormat_RGBA8Uint,
      WGPUTextureFormat_RGBA8Sint,  WGPUTextureFormat_RGBA16Float, WGPUTextureFormat_RGBA16Uint,
      WGPUTextureFormat_RGBA16Sint, WGPUTextureFormat_RGBA32Float, WGPUTextureFormat_RGBA32Uint,
      WGPUTextureFormat_RGBA32Sint, WGPUTextureFormat_RG8Unorm,    WGPUTextureFormat_RG16Float,
      WGPUTextureFormat_RG32Float,  WGPUTextureFormat_RG32Uint,    WGPUTextureFormat_RG32Sint,
      WGPUTextureFormat_R8Unorm,    WGPUTextureFormat_R16Float,    WGPUTextureFormat_R32Float,
      WGPUTextureFormat_R32Uint,    WGPUTextureFormat_R32Sint};
  static_assert(names.size() == texel_formats.size());
  return names.at(std::ranges::find(texel_formats, format.name, &TexelFormat::name) -
                  texel_formats.begin());
}

WGPUTextureViewDimension native_dimension(Dimension dimension) {
  return std::array{WGPUTextureViewDimension_1D, WGPUTextureViewDimension_2D,
                    WGPUTextureViewDimension_2DArray, WGPUTextureViewDimension_3D}
      .at(static_cast<std::size_t>(dimension));
}

std::unique_ptr<backend::Texture> Device::create_texture(const TextureOptions& options) {
  constexpr std::array dimensions{WGPUTextureDimension_1D, WGPUTextureDimension_2D,
                                  WGPUTextureDimension_2D, WGPUTextureDimension_3D};
  const WGPUTextureDescriptor descriptor{
      .usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopySrc |
               WGPUTextureUsage_CopyDst | (options.writable ? WGPUTextureUsage_StorageBinding : 0),
      .dimension = dimensions.at(static_cast<std::size_t>(options.dimension)),
      .size = {options.size[0], options.size[1], options.size[2]},
      .format = native_format(*options.format),
      .mipLevelCount = 1,
      .sampleCount = 1};
  const WGPUTextureViewDescriptor whole{.dimension = native_dimension(options.dimension),
                                        .mipLevelCount = 1,
                                        .arrayLayerCount = WGPU_ARRAY_LAYER_COUNT_UNDEFINED,
                                        .aspect = WGPUTextureAspect_All};
  auto texture = std::make_unique<Texture>();
  checked(ErrorCode::invalid_argument, "creating a texture", [&] {
    texture->handle.reset(wgpuDeviceCreateTexture(handle_.get(), &descriptor));
    texture->view.reset(wgpuTextureCreateView(texture->handle.get(), &whole));
  });
  return texture;
}

std::unique_ptr<backend::Sampler> Device::create_sampler(const SamplerOptions& options) {
  const WGPUAddressMode address =
      std::array{WGPUAddressMode_ClampToEdge, WGPUAddressMode_Repeat, WGPUAddressMode_MirrorRepeat}
          .at(static_cast<std::size_t>(options.address));
  const WGPUFilterMode filter = options.linear ? WGPUFilterMode_Linear : WGPUFilterMode_Nearest;
  const WGPUSamplerDescriptor descriptor{.addressModeU = address,
                                         .addressModeV = address,
                                         .addressModeW = address,
                                         .magFilter = filter,
                                         .minFilter = filter,
                                         .mipmapFilter = WGPUMipmapFilterMode_Nearest,
                                         .maxAnisotropy = 1};
  auto sampler = std::make_unique<Sampler>();
  checked(ErrorCode::invalid_argument, "creating a sampler",
          [&] { sampler->handle.reset(wgpuDeviceCreateSampler(handle_.get(), &descriptor)); });
  return sampler;
}

}  // namespace gpuassay::gpu::wgpu
