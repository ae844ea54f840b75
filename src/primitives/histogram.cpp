#include <algorithm>
#include <bit>
#include <cmath>

#include "primitives/algorithms.hpp"
#include "primitives/call.hpp"
#include "primitives/histogram.wgsl.hpp"

namespace gpuassay {
namespace primitives {
namespace {

using detail::ElementType;

/// With the extra bin for values out of range, this many bins fill the 16 KiB of workgroup memory
/// that WebGPU guarantees.
constexpr std::int64_t max_local_bins = 4095;

bool divides(const detail::Histogram& histogram) {
  return histogram.type != ElementType::f32 && !std::has_single_bit(histogram.width_bits);
}

/// What the shader multiplies, divides or shifts by.
std::uint32_t scale(const detail::Histogram& histogram) {
  if (histogram.type == ElementType::f32)
    return std::bit_cast<std::uint32_t>(1 / std::bit_cast<float>(histogram.width_bits));
  return divides(histogram) ? histogram.width_bits : std::countr_zero(histogram.width_bits);
}

}  // namespace

Shaders shaders(const Tuning& tuning, const detail::Histogram& histogram) {
  std::int64_t local_bins = histogram.bins <= 1024 ? 1024 : max_local_bins;
  if (histogram.bins > max_local_bins) local_bins = 0;
  return {{wgsl::histogram,
           {{"type", std::string(wgsl_name(histogram.type))},
            {"divides", divides(histogram)},
            {"local_bins", local_bins},
            {"threads", tuning.histogram.threads},
            {"items", tuning.histogram.items}}},
          move_shader(false)};
}

void record(Recorder& recorder, const detail::Histogram& histogram, const gpu::Bytes& output) {
  const std::uint64_t tile_words = recorder.tuning.histogram.size() * 4;
  const std::uint64_t count = histogram.input.size / 4;
  recorder.clear(output);
  const SplitBinding in = recorder.split(histogram.input, Access::read, tile_words);
  const Binding out = recorder.bind(output, Access::write);
  // Every workgroup ends with an atomic on every bin. So once there are enough workgroups to fill a
  // large GPU, each workgroup takes more tiles.
  const std::uint64_t tiles = base::divide_up(count, tile_words);
  const std::uint64_t workgroups =
      std::min(tiles, std::clamp<std::uint64_t>(tiles / 16, 512, 32768));
  recorder.dispatch(shaders(recorder.tuning, histogram).front(),
                    {gpu::word(count), histogram.bins, histogram.lower_bits, scale(histogram),
                     in.bulk_tiles, in.rest.skip, out.skip},
                    {in.bulk, in.rest.bytes, out.bytes}, workgroups, histogram.length);
}

}  // namespace primitives

detail::Bytes detail::histogram(Target target, const Histogram& histogram) {
  primitives::Call call(target, "histogram");
  call.require(histogram.bins > 0, "there must be at least one bin");
  const bool negative = histogram.type != ElementType::u32 && (histogram.width_bits >> 31) != 0;
  call.require(histogram.width_bits != 0 && !negative, "the width must be greater than zero");
  if (histogram.type == ElementType::f32) {
    call.require(std::isfinite(std::bit_cast<float>(histogram.lower_bits)) &&
                     std::isnormal(1 / std::bit_cast<float>(histogram.width_bits)),
                 "lower must be finite, and 1 / width must be finite and at least 2^-126");
  }
  call.input("the input", histogram.input);
  call.input("length", histogram.length, 1);
  const Bytes output = call.output("the output", histogram.output, histogram.bins);
  record(call, histogram, output);
  call.finish();
  return histogram.output.value_or(output);
}

}  // namespace gpuassay
