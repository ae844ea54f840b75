// Textures and samplers, as src/gpu/textures.hpp describes them.
import { textureUsage } from "./flags.js";

export interface TextureRequest {
  format: GPUTextureFormat;
  size: [number, number, number];
  dimension: "1d" | "2d" | "2d-array" | "3d";
  /** How many bytes a row takes in a buffer. */
  rowBytes: number;
  writable: boolean;
}

export interface SamplerRequest {
  filter: GPUFilterMode;
  address: GPUAddressMode;
}

/** `resource` is what a shader is bound to. */
export interface Texture extends TextureRequest {
  texture: GPUTexture;
  resource: GPUTextureView;
}

export interface Sampler {
  resource: GPUSampler;
}

export function createTexture(gpu: GPUDevice, request: TextureRequest): Texture {
  const { format, size, dimension, writable } = request;
  const usage = textureUsage.sampled | textureUsage.copySource | textureUsage.copyTarget | (writable ? textureUsage.storage : 0);
  const texture = gpu.createTexture({ format, size, usage, dimension: dimension === "2d-array" ? "2d" : dimension });
  return { ...request, texture, resource: texture.createView({ dimension }) };
}

export function createSampler(gpu: GPUDevice, { filter, address }: SamplerRequest): Sampler {
  return { resource: gpu.createSampler({ addressModeU: address, addressModeV: address, addressModeW: address, magFilter: filter, minFilter: filter }) };
}

export function copyTexels(encoder: GPUCommandEncoder, place: { buffer: GPUBuffer; offset: number }, { texture, size, rowBytes }: Texture, toTexture: boolean): void {
  const rows = { ...place, bytesPerRow: rowBytes, rowsPerImage: size[1] };
  if (toTexture) encoder.copyBufferToTexture(rows, { texture }, size);
  else encoder.copyTextureToBuffer({ texture }, rows, size);
}
