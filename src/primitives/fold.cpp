// Scan and reduce.
#include <algorithm>

#include "primitives/algorithms.hpp"
#include "primitives/call.hpp"
#include "primitives/fold.wgsl.hpp"
#include "primitives/reduce.wgsl.hpp"
#include "primitives/scan.wgsl.hpp"
#include "primitives/scan_look_back.wgsl.hpp"
#include "primitives/workgroup_scan.wgsl.hpp"

namespace gpuassay {
namespace primitives {
namespace {

using detail::ElementType;
using gpu::word;

/// The words of state for each tile of a single-pass scan.
constexpr std::int64_t state_words = 32;

/// The bits of the operator's identity. They are passed at run time, because WGSL has no way to
/// write infinity.
std::uint32_t identity_bits(ElementType type, const Operator& op) {
  const auto* builtin = std::get_if<Builtin>(&op);
  if (builtin == nullptr || *builtin == Builtin::add) return 0;
  const bool highest = *builtin == Builtin::min;
  switch (type) {
    case ElementType::u32: return highest ? 0xffffffff : 0;
    case ElementType::i32: return highest ? 0x7fffffff : 0x80000000;
    case ElementType::f32: return highest ? 0x7f800000 : 0xff800000;
  }
  return 0;
}

gpu::Shader fold_shader(gpu::ShaderTemplate source, Tile tile, ElementType type,
                        const Operator& op) {
  const auto* builtin = std::get_if<Builtin>(&op);
  const CustomOperator text = builtin == nullptr
                                  ? std::get<CustomOperator>(op)
                                  : CustomOperator{std::array{"a + b", "min(a, b)", "max(a, b)"}.at(
                                                       static_cast<std::size_t>(*builtin)),
                                                   "bitcast<T>(parameters.identity)"};
  return {.source = source,
          .values = {{"type", std::string(wgsl_name(type))},
                     {"threads", tile.threads},
                     {"items", tile.items},
                     {"commutes", builtin != nullptr},
                     {"combine", text.combine},
                     {"identity", text.identity},
                     {"declarations", text.declarations}},
          .parts = {wgsl::fold, wgsl::workgroup_scan}};
}

/// An empty input has one tile too, which writes the identity.
std::uint64_t tiles_of(const gpu::Bytes& input, Tile tile) {
  return std::max<std::uint64_t>(1, base::divide_up(input.size, tile.size() * 16));
}

/// Combines each tile of the input into one element of `totals`.
void record_tile_totals(Recorder& recorder, const detail::Reduce& reduce, Tile tile,
                        const gpu::Bytes& totals) {
  const std::uint64_t tiles = tiles_of(reduce.input, tile);
  const SplitBinding in = recorder.split(reduce.input, Access::read, tile.size() * 4);
  const Binding out = recorder.bind(totals, Access::write);
  recorder.dispatch(fold_shader(wgsl::reduce, tile, reduce.type, reduce.op),
                    {word(reduce.input.size / 4), word(tiles), word(tile.items),
                     identity_bits(reduce.type, reduce.op), in.bulk_tiles, in.rest.skip, out.skip},
                    {in.bulk, in.rest.bytes, out.bytes}, tiles);
}

/// Scans each tile. `earlier_tiles` tells a tile about the tiles before it: it holds the cleared
/// states of a single-pass scan, or the prefixes of a multi-pass scan.
void record_tile_scans(Recorder& recorder, const detail::Scan& scan, const gpu::Bytes& output,
                       const gpu::Bytes& earlier_tiles) {
  const Tile tile = recorder.tuning.scan;
  const std::uint64_t tiles = tiles_of(scan.input, tile);
  const SplitBinding in = recorder.split(scan.input, Access::read, tile.size() * 4);
  const SplitBinding out = recorder.split(output, Access::write, tile.size() * 4);
  const Binding total = recorder.bind(scan.total, Access::write);
  recorder.dispatch(
      shaders(recorder.tuning, scan).front(),
      {word(scan.input.size / 4), word(tiles), word(tile.items), identity_bits(scan.type, scan.op),
       in.bulk_tiles, in.rest.skip, out.bulk_tiles, out.rest.skip, total.skip},
      {in.bulk, in.rest.bytes, out.bulk, out.rest.bytes, total.bytes, earlier_tiles}, tiles);
}

/// Sums each tile, scans those totals, and then scans each tile from its prefix. This reads the
/// input twice, but uses no atomics and passes no values between workgroups within a dispatch.
void record_multi_pass_scan(Recorder& recorder, const detail::Scan& scan, const gpu::Bytes& output,
                            bool scans_totals = false) {
  // A tile has at least 2^13 elements and an input at most 2^30, so two levels of totals suffice.
  const std::uint64_t tiles = tiles_of(scan.input, recorder.tuning.scan);
  if (tiles == 1)
    return record_tile_scans(recorder, scan, output, recorder.bind({}, Access::read).bytes);
  const gpu::Bytes totals =
      recorder.scratch(scans_totals ? Scratch::more_tile_totals : Scratch::tile_totals, tiles);
  const gpu::Bytes prefixes =
      recorder.scratch(scans_totals ? Scratch::more_tile_prefixes : Scratch::tile_prefixes, tiles);
  record_tile_totals(recorder, {scan.type, scan.op, scan.input}, recorder.tuning.scan, totals);
  record_multi_pass_scan(recorder, {scan.type, false, scan.op, totals}, prefixes, true);
  record_tile_scans(recorder, scan, output, prefixes);
}

}  // namespace

Shaders shaders(const Tuning& tuning, const detail::Scan& scan) {
  gpu::Shader shader = fold_shader(wgsl::scan, tuning.scan, scan.type, scan.op);
  shader.values.insert({{"inclusive", scan.inclusive},
                        {"single_pass", tuning.single_pass_scan},
                        {"state_words", state_words}});
  if (!tuning.single_pass_scan)
    return {shader, fold_shader(wgsl::reduce, tuning.scan, scan.type, scan.op)};
  shader.parts.push_back(wgsl::scan_look_back);
  return {shader, move_shader(false)};
}

void record(Recorder& recorder, const detail::Scan& scan, const gpu::Bytes& output) {
  if (!recorder.tuning.single_pass_scan) {
    if (recorder.rehearsal) {
      recorder.compile(shaders(recorder.tuning, scan).back());
      recorder.compile(shaders(recorder.tuning, detail::Scan{scan.type, false, scan.op}).front());
    }
    return record_multi_pass_scan(recorder, scan, output);
  }
  const std::uint64_t tiles = tiles_of(scan.input, recorder.tuning.scan);
  const gpu::Bytes states = recorder.scratch(Scratch::tile_states, 1 + state_words * tiles);
  recorder.clear(states);
  record_tile_scans(recorder, scan, output, states);
}

Shaders shaders(const Tuning& tuning, const detail::Reduce& reduce) {
  return {fold_shader(wgsl::reduce, tuning.reduce, reduce.type, reduce.op)};
}

// Each tile of the input is reduced to one element, and those elements are reduced in the same way
// until one is left. The input is read once, and no workgroup waits for another.
void record(Recorder& recorder, const detail::Reduce& reduce, const gpu::Bytes& output) {
  const Tile tile = recorder.tuning.reduce;
  gpu::Bytes input = reduce.input;
  for (int level = 0;; ++level) {
    const std::uint64_t tiles = tiles_of(input, tile);
    const Scratch role = level % 2 == 0 ? Scratch::partial_sums : Scratch::more_partial_sums;
    const gpu::Bytes sums = tiles == 1 ? output : recorder.scratch(role, tiles);
    record_tile_totals(recorder, {reduce.type, reduce.op, input}, tile, sums);
    if (tiles == 1) return;
    input = sums;
  }
}

}  // namespace primitives

detail::Bytes detail::scan(Target target, const Scan& scan) {
  primitives::Call call(target, "scan");
  call.input("the input", scan.input);
  const Bytes output = call.output("the output", scan.output, scan.input.size / 4);
  Scan bound = scan;
  if (scan.total) bound.total = call.output("the total", scan.total, 1);
  record(call, bound, output);
  call.finish();
  return scan.output.value_or(output);
}

detail::Bytes detail::reduce(Target target, const Reduce& reduce) {
  primitives::Call call(target, "reduce");
  call.input("the input", reduce.input);
  const Bytes output = call.output("the output", reduce.output, 1);
  record(call, reduce, output);
  call.finish();
  return reduce.output.value_or(output);
}

}  // namespace gpuassay
