// The best k keys lie in the k chunks whose own best keys are the best. So the input is the lowest
// level of a tree, in which each level holds the best of each chunk of the level below. From the
// top down, each level picks its best k among the chunks that the level above has picked. Only
// building the tree reads the whole input, and it reads it once, whatever the keys are.
#include "primitives/algorithms.hpp"
#include "primitives/call.hpp"
#include "primitives/fold.hpp"
#include "primitives/top/chunk_bests.wgsl.hpp"
#include "primitives/top/list_candidates.wgsl.hpp"
#include "primitives/top/pick_best.wgsl.hpp"
#include "primitives/top/rank.wgsl.hpp"

namespace gpuassay {
namespace primitives {
namespace {

using detail::ElementType;
using gpu::word;

/// pick_best.wgsl has a bit of a word for each key of a chunk, and a thread for each value of a
/// byte. For a larger k than it has threads, a sort does the picking.
constexpr std::int64_t chunk_keys = 32;
constexpr std::int64_t pick_threads = 256;

bool picks_by_sorting(const detail::TopK& top) { return top.k > pick_threads; }

/// One level of the tree, with the parameters of rank.wgsl. The upper levels hold ranks.
struct Level {
  gpu::Bytes keys;
  std::uint32_t if_negative = 0;
  std::uint32_t flip = 0;
  std::optional<gpu::Bytes> length{};

  std::uint64_t count() const { return keys.size / 4; }
};

Level lowest_level(const detail::TopK& top) {
  return {top.input, top.type == ElementType::f32 ? 0x7fffffffU : 0,
          (top.type == ElementType::u32 ? 0 : 0x80000000) ^ (top.smallest ? ~0U : 0), top.length};
}

gpu::Shader with_ranks(gpu::Shader shader) {
  shader.values.insert({{"threads", pick_threads},
                        {"chunk", chunk_keys},
                        {"chunk_vectors", chunk_keys / 4},
                        {"partial", "count"}});
  shader.parts.push_back(wgsl::rank);
  return shader;
}

gpu::Shader bests_shader(const Tuning& tuning) {
  return with_ranks(
      fold_shader(wgsl::chunk_bests, tuning.chunk_bests, ElementType::u32, Builtin::max));
}

gpu::Shader pick_shader(const Tuning& tuning) {
  gpu::Shader shader = with_ranks({wgsl::pick_best});
  add_workgroup_scan(shader, tuning);
  return shader;
}

Level record_level_above(Recorder& recorder, const Level& level, unsigned height) {
  const Tile tile = recorder.tuning.chunk_bests;
  const gpu::Bytes bests =
      recorder.scratch(Scratch::chunk_bests, base::divide_up(level.count(), chunk_keys), height);
  const SplitBinding in = recorder.split(level.keys, Access::read, tile.size() * 4);
  const std::uint32_t worst_key = level.flip ^ ((level.flip >> 31) != 0 ? level.if_negative : 0);
  recorder.dispatch(bests_shader(recorder.tuning),
                    {word(level.count()), word(tile.items), worst_key, in.bulk_tiles, in.rest.skip,
                     level.if_negative, level.flip},
                    {in.bulk, in.rest.bytes, bests}, vector_tiles(level.keys, tile), level.length);
  return {bests};
}

/// The picking at one level. At the lowest level, `result` is the caller's. Above it, `result` has
/// no values, and its indices are the next level's parents.
struct Pick {
  Level level;
  std::uint64_t k = 0;
  std::optional<gpu::Bytes> parents;
  detail::RankedBytes result;

  bool is_final() const { return result.values.size > 0; }
};

void record_pick(Recorder& recorder, const Pick& pick) {
  const Level& level = pick.level;
  const Binding in = recorder.bind(level.keys, Access::read);
  const Binding indices = recorder.bind(pick.result.indices, Access::write);
  const Binding values = recorder.bind(pick.result.values, Access::write);
  recorder.dispatch(
      pick_shader(recorder.tuning),
      {word(level.count()), word(pick.k), word(pick.parents ? pick.k : pick_threads),
       word(pick.parents ? 1 : 0), word(pick.is_final() ? 1 : 0), level.if_negative, level.flip,
       in.skip, indices.skip, values.skip},
      {in.bytes, recorder.bind(pick.parents, Access::read).bytes, indices.bytes, values.bytes}, 1,
      level.length);
}

void record_pick_by_sorting(Recorder& recorder, const Pick& pick) {
  const Level& level = pick.level;
  const std::uint64_t listed = pick.parents ? pick.k * chunk_keys : std::max(level.count(), pick.k);
  const gpu::Bytes ranks = recorder.scratch(Scratch::candidates, listed, 0);
  const gpu::Bytes indices = recorder.scratch(Scratch::candidates, listed, 1);
  const Binding in = recorder.bind(level.keys, Access::read);
  recorder.dispatch(
      with_ranks({wgsl::list_candidates}),
      {word(level.count()), word(pick.parents ? 1 : 0), level.if_negative, level.flip, in.skip},
      {in.bytes, recorder.bind(pick.parents, Access::read).bytes, ranks, indices},
      base::divide_up(listed, pick_threads), level.length);
  record(recorder, detail::Sort{.options = {.descending = true}, .keys = ranks, .values = indices},
         ranks);
  const gpu::Bytes best = indices.slice(0, pick.k, 4);
  const gpu::Bytes chosen = pick.result.indices.slice(0, pick.k, 4);
  if (pick.is_final()) {
    recorder.copy(best, chosen);
    record_gather(recorder, {.values = level.keys, .indices = best}, pick.result.values);
  } else {
    // The next level breaks ties by the order of its parents.
    record(recorder, detail::Sort{.keys = best}, chosen);
  }
}

}  // namespace

Shaders shaders(const Tuning& tuning, const detail::TopK& top) {
  if (picks_by_sorting(top)) return {bests_shader(tuning), with_ranks({wgsl::list_candidates})};
  return {bests_shader(tuning), pick_shader(tuning)};
}

void record(Recorder& recorder, const detail::TopK& top, const detail::RankedBytes& output) {
  if (top.k == 0) return;
  // A rehearsal builds a tree even over a short input, to reach every kernel.
  std::vector levels{lowest_level(top)};
  const std::uint64_t most_on_top = std::max<std::uint64_t>(top.k, pick_threads) * chunk_keys;
  while (levels.back().count() > most_on_top ||
         (recorder.rehearsal && levels.size() == 1 && top.input.size > 0))
    levels.push_back(record_level_above(recorder, levels.back(), word(levels.size())));

  std::optional<gpu::Bytes> parents;
  for (std::size_t height = levels.size(); height-- > 0;) {
    Pick pick{levels[height], top.k, parents, output};
    if (height > 0) pick.result = {{}, recorder.scratch(Scratch::chosen, top.k + 1, word(height))};
    (picks_by_sorting(top) ? record_pick_by_sorting : record_pick)(recorder, pick);
    parents = pick.result.indices;
  }
}

}  // namespace primitives

detail::RankedBytes detail::top_k(Target target, const TopK& top) {
  primitives::Call call(target, "top_k");
  call.input("the input", top.input);
  call.input("length", top.length, 1);
  const auto given = [&](Bytes RankedBytes::* part) {
    return top.output ? std::optional((*top.output).*part) : std::nullopt;
  };
  const RankedBytes output{
      call.output("the output for values", given(&RankedBytes::values), top.k),
      call.output("the output for indices", given(&RankedBytes::indices), top.k)};
  record(call, top, output);
  call.finish();
  return top.output.value_or(output);
}

}  // namespace gpuassay
