// A least-significant-digit radix sort. Each pass counts digits, scans the counts and scatters. The
// count reads the keys a second time, but no workgroup has to wait for another.
#include "primitives/sort/sort.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "primitives/algorithms.hpp"
#include "primitives/call.hpp"
#include "primitives/fold.hpp"
#include "primitives/sort/sort_count.wgsl.hpp"
#include "primitives/sort/sort_digit.wgsl.hpp"
#include "primitives/sort/sort_plan.wgsl.hpp"
#include "primitives/sort/sort_repair.wgsl.hpp"
#include "primitives/sort/sort_scatter.wgsl.hpp"

namespace gpuassay {
namespace primitives {
namespace {

using detail::ElementType;
using gpu::word;

/// When there are far more tiles than this, one workgroup counts a group of several tiles. This
/// many groups are enough to fill a large GPU.
constexpr std::uint64_t groups_to_fill_gpu = 2048;
/// The passes' parameters are in one buffer, this many words apart. Any device can bind them there.
constexpr std::uint32_t pass_words = 64;

std::uint64_t key_bytes(const detail::Sort& sort) { return sort.wide ? 8 : 4; }

/// The words of one key with its value.
std::int64_t words_of(const detail::Sort& sort) {
  return (sort.wide ? 2 : 1) + (sort.values ? 1 : 0);
}

Tile tile_of(const Tuning& tuning, const detail::Sort& sort) {
  return tuning.sort.at(static_cast<std::size_t>(words_of(sort) - 1));
}

/// Whether equal keys cannot be told apart, so that only their order matters.
bool has_bare_keys(const detail::Sort& sort) {
  return !sort.values && sort.options.end_bit - sort.options.begin_bit == key_bytes(sort) * 8;
}

gpu::Shader pass_shader(gpu::ShaderTemplate source, const Tuning& tuning,
                        const detail::Sort& sort) {
  return {.source = source,
          .values = {{"threads", tile_of(tuning, sort).threads},
                     {"items", tile_of(tuning, sort).items},
                     {"digits", std::int64_t{1} << tuning.sort_digit_bits},
                     {"wide", sort.wide},
                     {"floats", sort.type == ElementType::f32}},
          .parts = {wgsl::sort_digit}};
}

/// The first pass over bare keys need not be stable, because later passes order them by all their
/// other bits.
gpu::Shader scatter_shader(const Tuning& tuning, const detail::Sort& sort, Ranking ranking,
                           bool first_pass) {
  gpu::Shader shader = pass_shader(wgsl::sort_scatter, tuning, sort);
  const std::int64_t threads = tile_of(tuning, sort).threads;
  if (first_pass && has_bare_keys(sort)) {
    shader.values.insert({{"ranking", "any"}, {"teams", 1}});
  } else if (ranking == Ranking::portable) {
    shader.values.insert({{"ranking", "masks"}, {"teams", threads / 16}});
  } else {
    shader.values.insert({{"ranking", "arrival"}, {"teams", threads / 32}});
    shader.values.emplace("checks", has_bare_keys(sort) && !sort.wide ? "keys" : "indices");
    shader.parts.push_back(wgsl::sort_repair);
  }
  shader.values.insert({{"values", sort.values.has_value()},
                        {"key_words", sort.wide ? std::vector<std::string>{".x", ".y"}
                                                : std::vector<std::string>{""}},
                        {"checks", "nothing"},
                        {"store_groups", (tile_of(tuning, sort).items + 3) / 4},
                        {"partial", "count"}});
  add_workgroup_scan(shader, tuning);
  return shader;
}

/// The width of the digit that starts at `shift`. sort_plan.wgsl follows the same rule.
unsigned digit_bits(const Tuning& tuning, const detail::Sort& sort, unsigned shift) {
  return std::min({word(tuning.sort_digit_bits), sort.options.end_bit - shift, 32 - shift % 32});
}

/// The number of digits if every bit varies.
unsigned most_digits(const Tuning& tuning, const detail::Sort& sort) {
  unsigned digits = 0;
  for (unsigned shift = sort.options.begin_bit; shift < sort.options.end_bit; ++digits)
    shift += digit_bits(tuning, sort, shift);
  return digits;
}

/// The arrays that one pass reads and writes.
struct PassBindings {
  Binding keys;
  Binding sorted;
  Binding values;
  Binding moved;
};

/// Even passes move the keys to the scratch memory, and odd passes move them back.
PassBindings bindings_of(Recorder& recorder, const detail::Sort& sort, const Sorted& sorted,
                         unsigned pass) {
  gpu::Bytes keys = pass == 0 ? sort.keys : sorted.keys;
  gpu::Bytes next_keys = recorder.scratch(Scratch::keys, sort.keys.size / 4);
  std::optional<gpu::Bytes> values = pass > 0 && sorted.values ? sorted.values : sort.values;
  std::optional<gpu::Bytes> next_values;
  if (values) next_values = recorder.scratch(Scratch::values, values->size / 4);
  if (pass % 2 == 1) {
    std::swap(keys, next_keys);
    std::swap(values, next_values);
  }
  return {recorder.bind(keys, Access::read, key_bytes(sort)),
          recorder.bind(next_keys, Access::write, key_bytes(sort)),
          recorder.bind(values, Access::read), recorder.bind(next_values, Access::write)};
}

/// The Parameters of sort_digit.wgsl, with the first pass's digit.
std::vector<std::uint32_t> parameters_of(const Tuning& tuning, const detail::Sort& sort,
                                         const PassBindings& arrays, std::uint32_t group_shift,
                                         bool first_pass, Ranking ranking) {
  const unsigned shift = sort.options.begin_bit;
  const std::uint32_t low_flip = sort.options.descending ? ~0U : 0;
  const std::uint32_t high_flip = (sort.type == ElementType::u32 ? 0 : 0x80000000) ^ low_flip;
  std::vector<std::uint32_t> words{word(sort.keys.size / key_bytes(sort)), shift,
                                   (1U << digit_bits(tuning, sort, shift)) - 1, 0};
  words.insert(words.end(), {low_flip, high_flip});
  words.insert(words.end(),
               {group_shift, word(first_pass ? 1 : 0), word(ranking == Ranking::arrival ? 1 : 0)});
  words.insert(words.end(),
               {arrays.keys.skip, arrays.sorted.skip, arrays.values.skip, arrays.moved.skip});
  words.resize(pass_words);
  return words;
}

}  // namespace

Shaders shaders(const Tuning& tuning, const detail::Sort& sort) {
  const Ranking ranking = tuning.tries_arrival ? Ranking::arrival : Ranking::portable;
  return {scatter_shader(tuning, sort, ranking, false),
          scatter_shader(tuning, sort, ranking, true),
          pass_shader(wgsl::sort_count, tuning, sort),
          {wgsl::sort_plan}};
}

void record_sort(Recorder& recorder, const detail::Sort& sort, const Sorted& sorted,
                 Ranking ranking) {
  const Tuning& tuning = recorder.tuning;
  const std::uint64_t count = sort.keys.size / key_bytes(sort);
  const unsigned digits = most_digits(tuning, sort);
  if (count == 0 || digits == 0) return;
  const std::uint32_t passes = word(base::round_up(digits, 2));
  const std::uint64_t buckets = std::uint64_t{1} << tuning.sort_digit_bits;
  const std::uint64_t tiles = base::divide_up(count, tile_of(tuning, sort).size());
  const std::uint32_t group_shift = std::bit_width(tiles / groups_to_fill_gpu / 2);
  const std::uint64_t groups = base::divide_up(tiles, std::uint64_t{1} << group_shift);
  const gpu::Bytes tile_counts = recorder.scratch(Scratch::tile_counts, tiles * buckets);
  // The scan is fastest on whole tiles, and padding after the counts does not change their offsets.
  const std::uint64_t scanned = base::round_up(groups * buckets, tuning.scan.size() * 4);
  const gpu::Bytes group_counts = recorder.scratch(Scratch::group_counts, scanned);
  const gpu::Bytes group_offsets = recorder.scratch(Scratch::group_offsets, scanned);
  const gpu::Bytes varying_bits = recorder.scratch(Scratch::varying_bits, 2);

  std::vector<PassBindings> arrays;
  std::vector<std::uint32_t> words;
  for (unsigned pass = 0; pass < passes; ++pass) {
    arrays.push_back(bindings_of(recorder, sort, sorted, pass));
    const auto own = parameters_of(tuning, sort, arrays.back(), group_shift, pass == 0, ranking);
    words.insert(words.end(), own.begin(), own.end());
  }
  const gpu::Bytes planned = recorder.uniform(words);
  const std::optional<gpu::Bytes> length = detail::bytes_of(sort.options.length);

  for (unsigned pass = 0; pass < passes; ++pass) {
    const PassBindings& bound = arrays[pass];
    const gpu::Bytes parameters = planned.slice(pass, 1, std::uint64_t{pass_words} * 4);
    if (pass < digits) {
      // The first count comes before the plan, so it has parameters of its own.
      recorder.dispatch_with(
          pass_shader(wgsl::sort_count, tuning, sort),
          pass > 0 ? parameters
                   : recorder.uniform({words.begin(), words.begin() + pass_words}, length),
          {bound.keys.bytes, tile_counts, group_counts, varying_bits}, groups);
      record(recorder, detail::Scan{.input = group_counts}, group_offsets);
    }
    if (pass == 0) {
      recorder.dispatch({wgsl::sort_plan},
                        {word(count), passes, pass_words, word(tuning.sort_digit_bits),
                         sort.options.begin_bit, sort.options.end_bit},
                        {varying_bits, planned}, 1, length);
    }
    std::vector buffers{bound.keys.bytes, tile_counts, group_offsets, bound.sorted.bytes};
    if (sort.values) buffers.insert(buffers.end(), {bound.values.bytes, bound.moved.bytes});
    recorder.dispatch_with(scatter_shader(tuning, sort, ranking, pass == 0), parameters, buffers,
                           tiles);
  }
}

void record(Recorder& recorder, const detail::Sort& sort, const Sorted& sorted) {
  const bool by_arrival =
      recorder.tuning.tries_arrival && sort.keys.size > 0 &&
      (recorder.listed_shaders != nullptr || arrives_in_order(recorder.device(), sort));
  record_sort(recorder, sort, sorted, by_arrival ? Ranking::arrival : Ranking::portable);
}

}  // namespace primitives

void detail::sort(Target target, const Sort& sort) {
  primitives::Call call(target, "sort");
  const std::uint64_t key_bytes = primitives::key_bytes(sort);
  call.require(
      sort.options.begin_bit <= sort.options.end_bit && sort.options.end_bit <= key_bytes * 8,
      fmt::format("the bit range must have begin_bit <= end_bit <= {}", key_bytes * 8));
  const std::uint64_t count = sort.keys.size / key_bytes;
  call.input("length", bytes_of(sort.options.length), 1);
  Sort bound = sort;
  bound.keys = call.output("the keys", sort.keys, count, key_bytes);
  if (sort.values) bound.values = call.output("the values", sort.values, count);
  record(call, bound, bound.keys);
  call.finish();
}

}  // namespace gpuassay
