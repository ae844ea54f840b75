// Each tile of the input is reduced to one element, and those elements are reduced in the same way
// until one is left. The input is read once.
#include "gpuassay/vectors.hpp"
#include "primitives/algorithms.hpp"
#include "primitives/call.hpp"
#include "primitives/fold.hpp"
#include "primitives/reduce.wgsl.hpp"

namespace gpuassay {
namespace primitives {
namespace {

using gpu::word;

/// A dispatch costs more than reducing a few megabytes does. So if the input is short enough, one
/// dispatch reduces the tiles and then their totals.
bool takes_one_dispatch(const Tuning& tuning, const gpu::Bytes& input) {
  const std::uint64_t tiles = vector_tiles(input, tuning.reduce);
  return tuning.single_pass_scan && tiles > 1 && std::cmp_less_equal(tiles, tuning.reduce.threads);
}

gpu::Shader reduce_shader(const Tuning& tuning, const detail::Reduce& reduce, Tile tile,
                          bool finishes) {
  gpu::Shader shader = fold_shader(wgsl::reduce, tile, reduce.type, reduce.op);
  add_workgroup_scan(shader, tuning);
  shader.values.emplace("finishes", finishes);
  if (finishes) add_tile_states(shader);
  if (reduce.factors) shader.values["arrays"] = std::vector<std::string>{"input", "factors"};
  return shader;
}

void record_level(Recorder& recorder, const detail::Reduce& reduce, Tile tile, bool finishes,
                  const gpu::Bytes& output) {
  const std::uint64_t tiles = vector_tiles(reduce.input, tile);
  // The input and the factors must be split at the same element.
  const bool has_bulk = recorder.is_aligned(reduce.input) &&
                        recorder.is_aligned(reduce.factors.value_or(reduce.input));
  const auto split = [&](const gpu::Bytes& array) {
    return recorder.split(array, Access::read, has_bulk ? tile.size() * 4 : array.size + 1);
  };
  const SplitBinding in = split(reduce.input);
  const SplitBinding factors = reduce.factors ? split(*reduce.factors) : SplitBinding{};
  const Binding out = recorder.bind(output, Access::write);
  std::vector buffers{in.bulk, in.rest.bytes, out.bytes,
                      finishes ? tile_states(recorder, tiles) : gpu::Bytes()};
  if (reduce.factors) buffers.insert(buffers.end(), {factors.bulk, factors.rest.bytes});
  recorder.dispatch(reduce_shader(recorder.tuning, reduce, tile, finishes),
                    {word(reduce.input.size / 4), word(tiles), word(tile.items),
                     identity_bits(reduce.type, reduce.op), in.bulk_tiles, in.rest.skip,
                     factors.rest.skip, out.skip},
                    buffers, tiles, reduce.length);
}

}  // namespace

gpu::Shader tile_totals_shader(const Tuning& tuning, const detail::Reduce& reduce, Tile tile) {
  return reduce_shader(tuning, reduce, tile, false);
}

void record_tile_totals(Recorder& recorder, const detail::Reduce& reduce, Tile tile,
                        const gpu::Bytes& totals) {
  record_level(recorder, reduce, tile, false, totals);
}

Shaders shaders(const Tuning& tuning, const detail::Reduce& reduce) {
  Shaders all;
  for (const detail::Reduce& level : {reduce, detail::Reduce{reduce.type, reduce.op}}) {
    all.push_back(reduce_shader(tuning, level, tuning.reduce, false));
    if (tuning.single_pass_scan) all.push_back(reduce_shader(tuning, level, tuning.reduce, true));
  }
  return all;
}

void record(Recorder& recorder, const detail::Reduce& reduce, const gpu::Bytes& output) {
  if (recorder.rehearsal) recorder.compile_all(shaders(recorder.tuning, reduce));
  const Tile tile = recorder.tuning.reduce;
  detail::Reduce remaining = reduce;
  for (unsigned level = 0;; ++level) {
    const std::uint64_t tiles = vector_tiles(remaining.input, tile);
    const bool finishes = takes_one_dispatch(recorder.tuning, remaining.input);
    if (finishes || tiles == 1) return record_level(recorder, remaining, tile, finishes, output);
    const gpu::Bytes sums = recorder.scratch(Scratch::partial_sums, tiles, level);
    record_tile_totals(recorder, remaining, tile, sums);
    remaining = {reduce.type, reduce.op, sums};
  }
}

}  // namespace primitives

namespace {

detail::Bytes reduce_as(std::string_view function, Target target, const detail::Reduce& reduce) {
  primitives::Call call(target, function);
  call.input("the input", reduce.input);
  call.input("y", reduce.factors, reduce.input.size / 4);
  call.input("length", reduce.length, 1);
  const detail::Bytes output = call.output("the output", reduce.output, 1);
  record(call, reduce, output);
  call.finish();
  return reduce.output.value_or(output);
}

}  // namespace

detail::Bytes detail::reduce(Target target, const Reduce& reduce) {
  return reduce_as("reduce", target, reduce);
}

Buffer<float> dot(Target target, const Buffer<float>& x, const Buffer<float>& y,
                  const DotOptions& options) {
  return Buffer<float>(
      reduce_as("dot", target,
                {detail::ElementType::f32, Builtin::add, x.bytes(),
                 detail::bytes_of(options.output), detail::bytes_of(options.length), y.bytes()}));
}

}  // namespace gpuassay
