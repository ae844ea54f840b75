// One kernel finds where the runs of keys end, a scan numbers them, and a second kernel combines
// their values. That kernel reads again only the last key of each run.
#include "primitives/algorithms.hpp"
#include "primitives/call.hpp"
#include "primitives/fold.hpp"
#include "primitives/segments/cuts.hpp"
#include "primitives/segments/run_ends.wgsl.hpp"
#include "primitives/segments/run_tiles.wgsl.hpp"
#include "primitives/segments/run_totals.wgsl.hpp"
#include "primitives/segments/run_words.wgsl.hpp"

namespace gpuassay {
namespace primitives {
namespace {

using gpu::word;

gpu::Shader with_run_words(gpu::Shader shader, const Tuning& tuning, const std::string& partial) {
  shader.values.insert({{"threads", tuning.runs.threads},
                        {"items", tuning.runs.items},
                        {"vectors", tuning.runs.items / 4},
                        {"outputs", tuning.run_outputs},
                        {"partial", partial}});
  shader.parts.push_back(wgsl::run_words);
  add_workgroup_scan(shader, tuning);
  return shader;
}

}  // namespace

/// The kernel for the tiles, the one that joins them, and the one that finds the runs.
Shaders shaders(const Tuning& tuning, const detail::ReduceByKey& reduce) {
  Shaders all{
      with_run_words(shader_with_cuts(wgsl::run_tiles, tuning.runs.threads), tuning, "segment"),
      carries_shader(tuning, "total")};
  for (gpu::Shader& shader : all) {
    shader.parts.push_back(wgsl::run_totals);
    add_operator(shader, reduce.type, reduce.op);
  }
  all.push_back(with_run_words({wgsl::run_ends}, tuning, "count"));
  return all;
}

void record(Recorder& recorder, const detail::ReduceByKey& reduce, const detail::RunBytes& runs) {
  const Tile tile = recorder.tuning.runs;
  const Shaders kernels = shaders(recorder.tuning, reduce);
  const std::uint32_t count = word(reduce.keys.size / 4);
  const std::uint32_t tiles = word(base::divide_up(count, tile.size()));
  // A tile past the end has no runs, and marks the end for the kernel that joins the tiles.
  const gpu::Bytes ends = recorder.scratch(Scratch::run_ends, (tiles + 1) * tile.threads);
  const gpu::Bytes counts = recorder.scratch(Scratch::group_counts, tiles + 1);
  const gpu::Bytes prefixes = recorder.scratch(Scratch::group_offsets, tiles + 1);
  const gpu::Bytes cuts = recorder.scratch(Scratch::cuts, std::uint64_t{tiles + 1} * cut_words);

  const SplitBinding split_keys = recorder.split(reduce.keys, Access::read, tile.size());
  recorder.dispatch(kernels[2], {count, tiles, split_keys.bulk_tiles, split_keys.rest.skip},
                    {ends, counts, {}, split_keys.bulk, split_keys.rest.bytes}, tiles + 1,
                    reduce.length);
  record(recorder, detail::Scan{.input = counts, .total = runs.count}, prefixes);

  const SplitBinding values = recorder.split(reduce.values, Access::read, tile.size());
  const Binding keys = recorder.bind(reduce.keys, Access::read);
  const Binding run_keys = recorder.bind(runs.keys, Access::write);
  const Binding totals = recorder.bind(runs.values, Access::write);
  const gpu::Bytes parameters =
      recorder.uniform({count, tiles, cut_words, identity_bits(reduce.type, reduce.op),
                        values.bulk_tiles, values.rest.skip, keys.skip, run_keys.skip, totals.skip},
                       reduce.length);
  recorder.dispatch_with(kernels[0], parameters,
                         {cuts, ends, totals.bytes, values.bulk, values.rest.bytes, prefixes,
                          keys.bytes, run_keys.bytes},
                         tiles + 1);
  recorder.dispatch_with(kernels[1], parameters, {cuts, {}, totals.bytes}, carry_workgroups(tiles));
}

}  // namespace primitives

detail::RunBytes detail::reduce_by_key(Target target, const ReduceByKey& reduce) {
  primitives::Call call(target, "reduce_by_key");
  const std::uint64_t count = reduce.keys.size / 4;
  call.input("the array of keys", reduce.keys);
  call.input("the array of values", reduce.values, count);
  call.input("length", reduce.length, 1);
  const auto given = [&](Bytes RunBytes::* part) {
    return reduce.output ? std::optional((*reduce.output).*part) : std::nullopt;
  };
  const RunBytes runs{call.output("the output for keys", given(&RunBytes::keys), count),
                      call.output("the output for values", given(&RunBytes::values), count),
                      call.output("count", given(&RunBytes::count), 1)};
  record(call, reduce, runs);
  call.finish();
  return reduce.output.value_or(runs);
}

}  // namespace gpuassay
