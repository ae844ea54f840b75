// Reduce, then scan: sum each tile, scan the sums, and scan each tile from its offset. No workgroup
// waits for another, so it needs no promise of forward progress.
#include "primitives/scan.hpp"

#include "gpuassay/scan.hpp"
#include "primitives/engine.hpp"
#include "primitives/scan.wgsl.hpp"

namespace gpuassay {
namespace {

gpu::Shader scan_shader(bool sums_only) {
  constexpr std::int64_t threads = 128;
  return {wgsl::scan,
          {{"sums_only", sums_only},
           {"threads", threads},
           {"items", static_cast<std::int64_t>(primitives::scan_tile) / threads}}};
}

}  // namespace

void primitives::record_exclusive_scan(const gpu::Device& device, gpu::Commands& commands,
                                       const gpu::Bytes& input, const gpu::Bytes& output,
                                       const gpu::Bytes& total) {
  const std::uint64_t count = input.size / 4;
  const std::uint64_t tiles = gpu::divide_up(count, scan_tile);
  const std::vector parameters{static_cast<std::uint32_t>(count),
                               static_cast<std::uint32_t>(tiles)};
  const gpu::Bytes offsets = device.allocate(tiles, 4);
  if (tiles > 1) {
    const gpu::Bytes sums = device.allocate(tiles, 4);
    commands.emplace_back(device.prepare(scan_shader(true), parameters, {input, sums}, tiles));
    record_exclusive_scan(device, commands, sums, offsets, device.allocate(1, 4));
  }
  commands.emplace_back(
      device.prepare(scan_shader(false), parameters, {input, output, offsets, total}, tiles));
}

Buffer<std::uint32_t> exclusive_scan(const Context& context, const Buffer<std::uint32_t>& input) {
  const gpu::Device& device = context.engine().checked_device();
  auto output = context.allocate<std::uint32_t>(input.size());
  if (input.empty()) return output;
  gpu::Commands commands;
  primitives::record_exclusive_scan(device, commands, input.bytes(), output.bytes(),
                                    device.allocate(1, 4));
  device.submit(commands);
  return output;
}

}  // namespace gpuassay
