// A least-significant-digit radix sort. Each pass counts digits, scans the counts and scatters. The
// count reads the keys a second time, but ranking is what takes the time, and no workgroup has to
// wait for another.
#include <algorithm>
#include <bit>

#include "primitives/algorithms.hpp"
#include "primitives/call.hpp"
#include "primitives/sort_count.wgsl.hpp"
#include "primitives/sort_digit.wgsl.hpp"
#include "primitives/sort_scatter.wgsl.hpp"
#include "primitives/workgroup_scan.wgsl.hpp"

namespace gpuassay {
namespace primitives {
namespace {

using detail::ElementType;
using gpu::word;

/// When there are far more tiles than this, one workgroup counts a group of several tiles. This
/// many groups are enough to fill a large GPU.
constexpr std::uint64_t groups_to_fill_gpu = 2048;

gpu::Shader pass_shader(gpu::ShaderTemplate source, const Tuning& tuning,
                        const detail::Sort& sort) {
  return {.source = source,
          .values = {{"threads", tuning.sort.threads},
                     {"items", tuning.sort.items},
                     {"digits", std::int64_t{1} << tuning.sort_digit_bits},
                     {"floats", sort.type == ElementType::f32}},
          .parts = {wgsl::sort_digit}};
}

/// The first pass need not be stable when there are no values and all 32 bits are compared, because
/// equal keys then cannot be told apart.
gpu::Shader scatter_shader(const Tuning& tuning, const detail::Sort& sort, bool first_pass) {
  const bool stable =
      !first_pass || sort.values || sort.options.end_bit - sort.options.begin_bit < 32;
  gpu::Shader shader = pass_shader(wgsl::sort_scatter, tuning, sort);
  shader.values.insert({{"stable", stable},
                        {"teams", stable ? tuning.sort.threads / 16 : 1},
                        {"values", sort.values.has_value()}});
  shader.parts.push_back(wgsl::workgroup_scan);
  return shader;
}

struct Arrays {
  gpu::Bytes keys;
  std::optional<gpu::Bytes> values;
};

void record_pass(Recorder& recorder, const detail::Sort& sort, unsigned shift, const Arrays& from,
                 const Arrays& to) {
  const Tuning& tuning = recorder.tuning;
  const std::uint64_t count = sort.keys.size / 4;
  const std::uint64_t digits = std::uint64_t{1} << tuning.sort_digit_bits;
  const std::uint64_t tiles = base::divide_up(count, tuning.sort.size());
  const std::uint32_t group_shift = std::bit_width(tiles / groups_to_fill_gpu / 2);
  const std::uint64_t groups = base::divide_up(tiles, std::uint64_t{1} << group_shift);
  const gpu::Bytes tile_counts = recorder.scratch(Scratch::tile_counts, tiles * digits);
  // The scan is fastest on whole tiles, and padding after the counts does not change their offsets.
  const std::uint64_t scan_tile = tuning.scan.size() * 4;
  const std::uint64_t scanned = base::divide_up(groups * digits, scan_tile) * scan_tile;
  const gpu::Bytes group_counts = recorder.scratch(Scratch::group_counts, scanned);
  const gpu::Bytes group_offsets = recorder.scratch(Scratch::group_offsets, scanned);

  const std::uint32_t mask =
      word(std::min(digits, std::uint64_t{1} << (sort.options.end_bit - shift)) - 1);
  const std::uint32_t flip =
      (sort.type == ElementType::u32 ? 0 : 0x80000000) ^ (sort.options.descending ? ~0U : 0);
  const std::uint32_t last_key =
      sort.type == ElementType::f32 && sort.options.descending ? ~0U : ~flip;
  const Binding keys = recorder.bind(from.keys, Access::read);
  const Binding sorted = recorder.bind(to.keys, Access::write);
  const Binding values = recorder.bind(from.values, Access::read);
  const Binding moved = recorder.bind(to.values, Access::write);
  const std::vector parameters{word(count), word(tiles), group_shift,   word(groups),
                               shift,       mask,        flip >> shift, last_key,
                               keys.skip,   sorted.skip, values.skip,   moved.skip};

  recorder.dispatch(pass_shader(wgsl::sort_count, tuning, sort), parameters,
                    {keys.bytes, tile_counts, group_counts}, groups);
  record(recorder, detail::Scan{.input = group_counts}, group_offsets);
  std::vector buffers{keys.bytes, tile_counts, group_offsets, sorted.bytes};
  if (sort.values) buffers.insert(buffers.end(), {values.bytes, moved.bytes});
  recorder.dispatch(scatter_shader(tuning, sort, shift == sort.options.begin_bit), parameters,
                    buffers, tiles);
}

}  // namespace

Shaders shaders(const Tuning& tuning, const detail::Sort& sort) {
  return {scatter_shader(tuning, sort, false), scatter_shader(tuning, sort, true),
          pass_shader(wgsl::sort_count, tuning, sort)};
}

void record(Recorder& recorder, const detail::Sort& sort, const gpu::Bytes& sorted) {
  const std::uint64_t count = sort.keys.size / 4;
  if (count == 0) return;
  Arrays next{recorder.scratch(Scratch::keys, count)};
  if (sort.values) next.values = recorder.scratch(Scratch::values, count);
  Arrays after_next{sorted, sort.values};
  Arrays current{sort.keys, sort.values};
  int passes = 0;
  for (unsigned shift = sort.options.begin_bit; shift < sort.options.end_bit;
       shift += word(recorder.tuning.sort_digit_bits), ++passes) {
    record_pass(recorder, sort, shift, current, next);
    current = next;
    std::swap(next, after_next);
  }
  if (passes % 2 == 0) return;
  recorder.copy(current.keys, sorted);
  if (current.values && sort.values) recorder.copy(*current.values, *sort.values);
}

}  // namespace primitives

void detail::sort(Target target, const Sort& sort) {
  primitives::Call call(target, "sort");
  call.require(sort.options.begin_bit <= sort.options.end_bit && sort.options.end_bit <= 32,
               "the bit range must have begin_bit <= end_bit <= 32");
  call.output("the keys", sort.keys, sort.keys.size / 4);
  Sort bound = sort;
  if (sort.values) bound.values = call.output("the values", sort.values, sort.keys.size / 4);
  record(call, bound, sort.keys);
  call.finish();
}

}  // namespace gpuassay
