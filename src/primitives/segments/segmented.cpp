// The segmented reduce and scans.
#include "primitives/algorithms.hpp"
#include "primitives/call.hpp"
#include "primitives/fold.hpp"
#include "primitives/segments/cuts.hpp"
#include "primitives/segments/segment_arrays.wgsl.hpp"

namespace gpuassay {
namespace primitives {

using detail::SegmentResult;

/// A total takes the first two shaders, in their order. A scan takes the third, and then those two
/// in reverse.
Shaders shaders(const Tuning& tuning, const detail::Segmented& segmented) {
  const std::string result = std::array{"total", "exclusive_scan", "inclusive_scan"}.at(
      static_cast<std::size_t>(segmented.result));
  const bool scans = segmented.result != SegmentResult::total;
  Shaders all{tiles_shader(tuning, tuning.segments, result),
              carries_shader(tuning, scans ? "carry" : result)};
  if (scans) all.push_back(tiles_shader(tuning, tuning.segments, "tail"));
  for (gpu::Shader& shader : all) {
    shader.parts.push_back(wgsl::segment_arrays);
    add_operator(shader, segmented.type, segmented.op);
  }
  all.push_back(cuts_shader());
  return all;
}

void record(Recorder& recorder, const detail::Segmented& segmented, const gpu::Bytes& output) {
  const Tile tile = recorder.tuning.segments;
  const Segments segments{segmented.offsets, segmented.values.size / 4, segmented.length};
  const std::uint64_t tiles = most_tiles(segments, tile);
  const gpu::Bytes cuts = recorder.scratch(Scratch::cuts, (tiles + 1) * cut_words);
  const Binding offsets = recorder.bind(segmented.offsets, Access::read);
  const Binding in = recorder.bind(segmented.values, Access::read);
  const Binding out = recorder.bind(output, Access::write);
  const gpu::Bytes parameters =
      recorder.uniform({0, 0, cut_words, offsets.skip, identity_bits(segmented.type, segmented.op),
                        in.skip, out.skip});
  record_cuts(recorder, segments, tile, cuts, cut_words, parameters);

  const Shaders kernels = shaders(recorder.tuning, segmented);
  const auto record_tiles = [&](const gpu::Shader& shader, const gpu::Bytes& written) {
    recorder.dispatch_with(shader, parameters, {cuts, offsets.bytes, written, in.bytes}, tiles);
  };
  if (segmented.result == SegmentResult::total) {
    record_tiles(kernels[0], out.bytes);
    recorder.dispatch_with(kernels[1], parameters, {cuts, {}, out.bytes}, carry_workgroups(tiles));
  } else {
    record_tiles(kernels[2], {});
    recorder.dispatch_with(kernels[1], parameters, {cuts}, carry_workgroups(tiles));
    record_tiles(kernels[0], out.bytes);
  }
}

}  // namespace primitives

detail::Bytes detail::segmented(Target target, const Segmented& segmented) {
  const bool scans = segmented.result != SegmentResult::total;
  primitives::Call call(target, scans ? "segmented scan" : "segmented_reduce");
  call.require(segmented.offsets.size > 0,
               "offsets needs one element more than there are segments");
  call.input("the input", segmented.values);
  call.input("offsets", segmented.offsets);
  call.input("length", segmented.length, 1);
  const Bytes output =
      call.output("the output", segmented.output,
                  scans ? segmented.values.size / 4 : segmented.offsets.size / 4 - 1);
  record(call, segmented, output);
  call.finish();
  return segmented.output.value_or(output);
}

}  // namespace gpuassay
