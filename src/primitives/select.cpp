// select, partition and unique.
#include <fmt/format.h>

#include "primitives/algorithms.hpp"
#include "primitives/call.hpp"
#include "primitives/fold.hpp"
#include "primitives/scalars.hpp"
#include "primitives/select.wgsl.hpp"

namespace gpuassay {
namespace primitives {
namespace {

using gpu::word;

/// A thread has one element for each bit of a word.
constexpr std::int64_t select_items = 32;

const Predicate* predicate_of(const detail::Select& select) {
  return select.criterion ? std::get_if<Predicate>(&*select.criterion) : nullptr;
}

std::optional<gpu::Bytes> flags_of(const detail::Select& select) {
  if (!select.criterion || predicate_of(select) != nullptr) return std::nullopt;
  return std::get<Buffer<std::uint32_t>>(*select.criterion).bytes();
}

/// A partition must know how many elements are kept before it can place the others.
bool selects_in_one_pass(const Tuning& tuning, const detail::Select& select) {
  return tuning.single_pass_scan && !select.partitions;
}

gpu::Shader select_shader(const Tuning& tuning, const detail::Select& select,
                          const std::string& phase) {
  gpu::Shader shader{wgsl::select,
                     {{"threads", tuning.select_threads},
                      {"items", select_items},
                      {"phase", phase},
                      {"test", select.criterion ? "flags" : "runs"},
                      {"partitions", select.partitions},
                      {"indices", select.indices.has_value()},
                      {"partial", "count"}}};
  std::vector<std::string> names;
  std::vector<std::string> types;
  if (const Predicate* const predicate = predicate_of(select)) {
    shader.values["test"] = "predicate";
    shader.values.insert({{"type", std::string(wgsl_name(select.type))},
                          {"condition", predicate->condition},
                          {"declarations", predicate->declarations}});
    shader.evictable = true;
    for (const auto& [name, value] : predicate->parameters) {
      names.push_back(name);
      types.emplace_back(wgsl_name(value.type()));
    }
  }
  shader.values.insert({{"names", names}, {"types", types}});
  add_workgroup_scan(shader, tuning);
  if (phase == "single") add_look_back(shader);
  return shader;
}

}  // namespace

Shaders shaders(const Tuning& tuning, const detail::Select& select) {
  if (selects_in_one_pass(tuning, select)) return {select_shader(tuning, select, "single")};
  return {select_shader(tuning, select, "write"), select_shader(tuning, select, "count")};
}

void record(Recorder& recorder, const detail::Select& select, const gpu::Bytes& output) {
  const Tuning& tuning = recorder.tuning;
  const std::uint64_t count = select.input.size / 4;
  const std::uint64_t tiles =
      std::max<std::uint64_t>(1, base::divide_up(count, tuning.select_threads * select_items));
  const Binding input = recorder.bind(select.input, Access::read);
  const Binding flags =
      flags_of(select) ? recorder.bind(flags_of(select), Access::read) : Binding{};
  const Binding out = recorder.bind(output, Access::write);
  const Binding total = recorder.bind(select.count, Access::write);
  const Binding indices = select.indices ? recorder.bind(select.indices, Access::write) : Binding{};
  std::vector words{word(count), word(select_items), input.skip,  flags.skip,
                    out.skip,    total.skip,         indices.skip};
  if (const Predicate* const predicate = predicate_of(select)) {
    for (const auto& [name, value] : predicate->parameters) words.push_back(bits_of(name, value));
  }
  const gpu::Bytes parameters = recorder.uniform(words, select.length);

  const Shaders phases = shaders(tuning, select);
  gpu::Bytes earlier_tiles;
  if (selects_in_one_pass(tuning, select)) {
    earlier_tiles = tile_states(recorder, tiles);
  } else {
    // A tile past the end keeps nothing, and its prefix is the total.
    const gpu::Bytes counts = recorder.scratch(Scratch::group_counts, tiles + 1);
    earlier_tiles = recorder.scratch(Scratch::group_offsets, tiles + 1);
    recorder.dispatch_with(phases.back(), parameters,
                           {flags_of(select) ? gpu::Bytes() : input.bytes, flags.bytes, counts},
                           tiles + 1);
    record(recorder, detail::Scan{.input = counts}, earlier_tiles);
  }
  recorder.dispatch_with(
      phases.front(), parameters,
      {input.bytes, flags.bytes, out.bytes, earlier_tiles, total.bytes, indices.bytes}, tiles);
}

}  // namespace primitives

std::pair<detail::Bytes, detail::Bytes> detail::select(Target target, const Select& select) {
  const bool finds_runs = !select.criterion;
  primitives::Call call(target,
                        finds_runs ? "unique" : (select.partitions ? "partition" : "select"));
  if (const Predicate* const predicate = primitives::predicate_of(select)) {
    for (const char* taken : {"x", "i"}) {
      call.require(!predicate->parameters.contains(taken),
                   fmt::format("a parameter cannot be named {}, because x is the element and i is "
                               "its index",
                               taken));
    }
  }
  const std::uint64_t count = select.input.size / 4;
  call.input("the input", select.input);
  call.input("the array of flags", primitives::flags_of(select), count);
  call.input("length", select.length, 1);
  const Bytes output = call.output("the output", select.output, count);
  Select bound = select;
  const Bytes total = bound.count.emplace(call.output("count", select.count, 1));
  if (select.indices) {
    bound.indices = finds_runs ? call.output("offsets", select.indices, count + 1)
                               : call.output("indices", select.indices, count);
  }
  record(call, bound, output);
  call.finish();
  return {select.output.value_or(output), select.count.value_or(total)};
}

}  // namespace gpuassay
