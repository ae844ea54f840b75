#include "properties.hpp"

namespace gpuassay::test {
namespace {

/// Scatters into two outputs, and has its bindings in two groups.
RawKernel tally() {
  return RawKernel({.source = R"(
    struct Settings { count: u32, bins: u32 }
    override weight: u32;
    @group(1) @binding(3) var<uniform> settings: Settings;
    @group(0) @binding(0) var<storage, read> items: array<u32>;
    @group(0) @binding(1) var<storage, read_write> tallies: array<atomic<u32>>;
    @group(0) @binding(2) var<storage, read_write> reversed: array<u32>;

    @compute @workgroup_size(64)
    fn run(@builtin(global_invocation_id) id: vec3u) {
      if id.x >= settings.count { return; }
      atomicAdd(&tallies[items[id.x] % settings.bins], weight);
      reversed[settings.count - 1u - id.x] = items[id.x];
    })",
                    .entry = "run",
                    .overrides = {{"weight", 3}}});
}

void tally_matches_host(const Context& context) {
  const Words items = any_words(any_length(5000));
  const std::array<std::uint32_t, 2> settings{static_cast<std::uint32_t>(items.size()), 7};
  Words expected(7, 100);
  const Guarded tallies(context, expected);
  for (const std::uint32_t item : items) expected[item % 7] += 3;

  // The items and their reversal may be the two halves of one buffer.
  Words both = items;
  both.resize(2 * items.size());
  const Guarded halves(context, both);
  const auto on_device = Guarded(context, Words(settings.begin(), settings.end())).buffer();
  const Bindings bindings{{"settings", any_flag() ? Binding::value(settings) : on_device},
                          {"items", any_flag() ? halves.buffer().slice(0, items.size())
                                               : Guarded(context, items).buffer()},
                          {"tallies", tallies.buffer()},
                          {"reversed", halves.buffer().slice(items.size(), items.size())}};
  if (any_flag()) {
    tally().dispatch(context, bindings, {(settings[0] + 63) / 64});
  } else {
    tally().dispatch_indirect(context, bindings, {on_device.slice(0, 1), 64});
  }
  std::ranges::reverse_copy(items, both.begin() + std::ssize(items));
  RC_ASSERT(tallies.read() == expected);
  RC_ASSERT(same_bits(halves.read(), both));
}

class RawKernels : public OnBackend {};
GPUASSAY_ON_BACKENDS(RawKernels);

TEST_P(RawKernels, MatchTheHost) {
  const Context context(options());
  holds(40, [&] { tally_matches_host(context); });
}

TEST_P(RawKernels, ReadTheirGridWhenTheyRunAndMayChangeIt) {
  const Context context(options());
  const RawKernel grow({R"(
    @group(0) @binding(0) var<storage, read_write> grid: array<atomic<u32>>;
    @compute @workgroup_size(1) fn main() { atomicAdd(&grid[0], 1u); })"});
  const auto grid = context.upload(Words{1, 2, 3});
  Batch batch(context);
  grow.dispatch_indirect(batch, {{"grid", grid}}, {grid});
  batch.replay();
  batch.replay();
  EXPECT_EQ(context.download(grid), (Words{7 + 7 * 6, 2, 3}));
}

TEST_P(RawKernels, NeedOnlyTheBindingsThatTheirEntryPointUses) {
  const Context context(options());
  const auto words = context.allocate<std::uint32_t>(1);
  const RawKernel kernel({R"(
    const first = 2;
    @group(0) @binding(first + 1) var unused: texture_2d<f32>;
    @group(0) @binding(first + 1) var<storage, read_write> out: u32;
    @compute @workgroup_size(1) fn main() { out = 7u; })"});
  kernel.dispatch(context, {{"out", words}}, {});
  EXPECT_EQ(context.download(words), Words{7});
}

TEST_P(RawKernels, NameEachMistake) {
  const Context context(options());
  const auto words = context.allocate<std::uint32_t>(8);
  const Bindings right{{"settings", Binding::value(std::array{0U, 1U})},
                       {"items", words},
                       {"tallies", context.allocate<std::uint32_t>(1)},
                       {"reversed", context.allocate<std::uint32_t>(8)}};
  const auto with = [&](const std::string& name, const std::optional<Binding>& binding) {
    return [=] {
      Bindings bindings = right;
      bindings.erase(name);
      if (binding) bindings.emplace(name, *binding);
      tally().dispatch(context, bindings, {});
    };
  };
  const auto invalid = [](const char* text) { return throws(ErrorCode::invalid_argument, text); };
  EXPECT_THAT(with("items", std::nullopt), invalid("nothing is bound to items"));
  EXPECT_THAT(with("itmes", words), invalid("no binding named itmes"));
  EXPECT_THAT(with("reversed", words), invalid("reversed overlaps items"));
  EXPECT_THAT(with("tallies", Binding::value(0U)), invalid("needs a buffer"));
  EXPECT_THAT(with("items", context.allocate<Half>(3)), invalid("whole 4-byte words"));
  EXPECT_THAT([&] { tally().dispatch(context, right, {~0U}); }, throws(ErrorCode::too_large));
  EXPECT_THAT([&] { tally().dispatch_indirect(context, right, {words}); }, invalid("one to three"));
  EXPECT_THAT([&] { RawKernel({"fn other() {}"}).dispatch(context, {}, {}); },
              invalid("no function named main"));
  EXPECT_THAT([&] { RawKernel({"fn main() {}", "main", {{"n", 1}}}).dispatch(context, {}, {}); },
              invalid("no override named n"));
  EXPECT_THAT([&] { RawKernel({"fn main() {\n  let a = b;\n}"}).dispatch(context, {}, {}); },
              throws(ErrorCode::shader_compile, "source:2:11"));
}

}  // namespace
}  // namespace gpuassay::test
