#include "primitives/algorithms.hpp"
#include "primitives/call.hpp"
#include "primitives/fold.hpp"
#include "primitives/scan.wgsl.hpp"

namespace gpuassay {
namespace primitives {
namespace {

using gpu::word;

/// A single pass may read an earlier tile's input again, so it cannot work in place.
bool takes_one_pass(const Tuning& tuning, bool in_place) {
  return tuning.single_pass_scan && !in_place;
}

gpu::Shader scan_shader(const Tuning& tuning, const detail::Scan& scan, bool in_place) {
  gpu::Shader shader = fold_shader(wgsl::scan, tuning.scan, scan.type, scan.op);
  add_workgroup_scan(shader, tuning);
  shader.values.insert({{"inclusive", scan.inclusive},
                        {"single_pass", takes_one_pass(tuning, in_place)},
                        {"output", in_place ? "input" : "output"}});
  if (in_place) shader.values["access"] = "read_write";
  if (takes_one_pass(tuning, in_place)) add_look_back(shader);
  return shader;
}

Shaders scan_shaders(const Tuning& tuning, const detail::Scan& scan, bool in_place) {
  if (takes_one_pass(tuning, in_place)) return {scan_shader(tuning, scan, false)};
  return {scan_shader(tuning, scan, in_place),
          tile_totals_shader(tuning, {scan.type, scan.op}, tuning.scan),
          scan_shader(tuning, {scan.type, false, scan.op}, false)};
}

/// For a scan in several passes: sums each tile, and scans those totals. This reads the input once
/// more, but passes no values between workgroups within a dispatch.
gpu::Bytes record_prefixes(Recorder& recorder, const detail::Scan& scan, std::uint64_t tiles) {
  if (tiles == 1) return recorder.bind({}, Access::read).bytes;
  // A tile has at least 2^13 elements and an input at most 2^30, so two levels of totals suffice.
  const unsigned level = tiles <= recorder.tuning.scan.size() * 4 ? 0 : 1;
  const gpu::Bytes totals = recorder.scratch(Scratch::tile_totals, tiles, level);
  gpu::Bytes prefixes = recorder.scratch(Scratch::tile_prefixes, tiles, level);
  record_tile_totals(recorder,
                     {.type = scan.type, .op = scan.op, .input = scan.input, .length = scan.length},
                     recorder.tuning.scan, totals);
  record(recorder, detail::Scan{scan.type, false, scan.op, totals}, prefixes);
  return prefixes;
}

}  // namespace

Shaders shaders(const Tuning& tuning, const detail::Scan& scan) {
  return scan_shaders(tuning, scan, false);
}

void record(Recorder& recorder, const detail::Scan& scan, const gpu::Bytes& output) {
  const Tuning& tuning = recorder.tuning;
  const bool in_place = are_same_bytes(scan.input, output);
  if (recorder.rehearsal) recorder.compile_all(scan_shaders(tuning, scan, in_place));
  const std::uint64_t tiles = vector_tiles(scan.input, tuning.scan);
  const gpu::Bytes earlier_tiles = takes_one_pass(tuning, in_place)
                                       ? tile_states(recorder, tiles)
                                       : record_prefixes(recorder, scan, tiles);
  const SplitBinding out = recorder.split(output, Access::write, tuning.scan.size() * 4);
  const SplitBinding in =
      in_place ? out : recorder.split(scan.input, Access::read, tuning.scan.size() * 4);
  const Binding total = recorder.bind(scan.total, Access::write);
  std::vector buffers{in.bulk, in.rest.bytes, total.bytes, earlier_tiles};
  if (!in_place) buffers.insert(buffers.end(), {out.bulk, out.rest.bytes});
  recorder.dispatch(
      scan_shader(tuning, scan, in_place),
      {word(scan.input.size / 4), word(tuning.scan.items), identity_bits(scan.type, scan.op),
       in.bulk_tiles, in.rest.skip, out.bulk_tiles, out.rest.skip, total.skip},
      buffers, tiles, scan.length);
}

}  // namespace primitives

detail::Bytes detail::scan(Target target, const Scan& scan) {
  primitives::Call call(target, "scan");
  const bool in_place = scan.output && primitives::are_same_bytes(scan.input, *scan.output);
  if (!in_place) call.input("the input", scan.input);
  call.input("length", scan.length, 1);
  const Bytes output = call.output("the output", scan.output, scan.input.size / 4);
  Scan bound = scan;
  if (in_place) bound.input = output;
  if (scan.total) bound.total = call.output("the total", scan.total, 1);
  record(call, bound, output);
  call.finish();
  return scan.output.value_or(output);
}

}  // namespace gpuassay
