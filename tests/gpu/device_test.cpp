#include "gpu/device.hpp"

#include <atomic>
#include <numeric>

#include "gpu/stopwatch.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"

namespace gpuassay::test {
namespace {

using Words = std::vector<std::uint32_t>;

/// Adds one more than its own index to the word of each workgroup.
gpu::Shader numbering(const std::string& plus = "+") {
  return {{"numbering", R"(
    @group(0) @binding(0) var<uniform> count: vec4u;
    @group(0) @binding(1) var<storage, read_write> words: array<u32>;
    @compute @workgroup_size(1)
    fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
      let i = group_index(id, groups);
      if i < count.x { words[i] += i {{ plus }} 1u; }
    })"},
          {{"plus", plus}}};
}

class Device : public OnBackend {};
GPUASSAY_ON_BACKENDS(Device);

TEST_P(Device, BytesOfAnyLengthComeBackUnchanged) {
  const gpu::Device device(options());
  for (const std::size_t size : {0, 1, 4, 4099, (16 << 20) + 7}) {
    std::vector<std::uint8_t> bytes(size);
    for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<std::uint8_t>(i % 251);
    const gpu::Bytes buffer = device.upload(bytes);
    EXPECT_TRUE(device.download<std::uint8_t>(buffer) == bytes) << size;
    if (size < 4) continue;
    EXPECT_TRUE(std::ranges::equal(device.download<std::uint8_t>(buffer.slice(3, size - 3)),
                                   std::span(bytes).subspan(3)));
  }
}

TEST_P(Device, ADispatchPastOneDimensionRunsEachWorkgroupOnce) {
  const gpu::Device device(options());
  for (const std::uint32_t count : {65535, 65536, 200003}) {
    const gpu::Bytes words = device.allocate(count, 4);
    device.submit({device.prepare(numbering(), {count}, {words}, count)});
    Words expected(count);
    std::iota(expected.begin(), expected.end(), 1);
    EXPECT_TRUE(device.download(words) == expected) << count;
  }
}

TEST_P(Device, AShaderIsCompiledOnce) {
  std::atomic<int> compiled = 0;
  const gpu::Device device(
      options([&](std::string_view, const std::string& wgsl) { return ++compiled, wgsl; }));
  device.precompile(std::vector{numbering(), numbering("*"), numbering()}, [] {});
  EXPECT_NE(device.source_hash(numbering()), device.source_hash(numbering("*")));
  EXPECT_EQ(compiled, 2);
}

TEST_P(Device, ABadShaderDoesNotTakeOthersWithIt) {
  const gpu::Device device(options());
  device.precompile(std::vector{numbering(), numbering("plus")}, [] {});
  EXPECT_THAT([&] { device.source_hash(numbering("plus")); },
              throws(ErrorCode::shader_compile, "plus"));
  EXPECT_NO_THROW(device.source_hash(numbering()));
}

TEST_P(Device, MistakesThatWouldAbortThrowAndLeaveItWorking) {
  const gpu::Device device(options());
  const Limits& limits = device.adapter().limits;
  const gpu::Bytes words = device.allocate(256, 4);
  const auto bind = [&](const std::vector<gpu::Bytes>& buffers) {
    return [&, buffers] { device.prepare(numbering(), {1}, buffers, 1); };
  };
  const auto invalid = [](const char* text) { return throws(ErrorCode::invalid_argument, text); };

  EXPECT_THAT(bind({}), invalid("binding"));
  EXPECT_THAT(bind({words, words}), invalid("binding"));
  EXPECT_THAT(bind({words.slice(0, 0)}), invalid("empty"));
  EXPECT_THAT(bind({words.slice(1, 4)}), invalid("multiple"));
  EXPECT_THAT(bind({{nullptr, 0, 4}}), invalid("never allocated"));
  EXPECT_THAT([&] { words.slice(1000, 25); }, invalid("does not fit"));
  EXPECT_THAT([&] { device.submit({gpu::Copy{words, words}}); }, invalid("recording"));
  EXPECT_THAT([&] { device.submit({gpu::Copy{words, device.allocate(4)}}); },
              invalid("cannot copy"));
  EXPECT_THAT([&] { device.submit({gpu::Dispatch{}}); }, invalid("not prepared"));
  EXPECT_THAT([&] { device.allocate(limits.buffer_bytes + 1); }, throws(ErrorCode::too_large));
  EXPECT_THAT([&] { device.allocate(1ULL << 62, 8); }, throws(ErrorCode::too_large));
  EXPECT_THAT([&] { device.prepare(numbering(), {1}, {words}, 1ULL << 40); },
              throws(ErrorCode::too_large));

  device.submit({device.prepare(numbering(), {2}, {words}, 2)});
  EXPECT_EQ(device.download(words.slice(0, 3, 4)), (Words{1, 2, 0}));
}

TEST(Devices, RefuseEachOthersBuffers) {
  const gpu::Device first;
  const gpu::Device second;
  EXPECT_THAT([&] { second.download(first.allocate(4)); },
              throws(ErrorCode::invalid_argument, "another device"));
}

TEST_P(Device, WorkOutlivesTheHandlesThatItUses) {
  std::optional<gpu::Device> opened(options());
  const gpu::Device device = *opened;
  const gpu::Bytes to = device.allocate(8);
  const gpu::Commands commands{gpu::Copy{device.upload(Words{5, 6}), to}};
  opened.reset();
  device.submit(commands);
  EXPECT_EQ(device.download(to), (Words{5, 6}));
}

TEST_P(Device, TheStopwatchWaitsForTheWorkAndStampsOnlyDispatches) {
  const gpu::Device device(options());
  const gpu::Stopwatch stopwatch(device);
  const gpu::Bytes words = device.allocate(1000, 4);
  const gpu::Elapsed elapsed =
      stopwatch.time(gpu::Commands(3, device.prepare(numbering(), {1000}, {words}, 1000)));
  EXPECT_GT(elapsed.wall_ns, 0);
  EXPECT_EQ(elapsed.timestamp_ns.has_value(), device.adapter().has(Feature::timestamps));
  EXPECT_EQ(device.download(words).back(), 3000U);
  EXPECT_FALSE(stopwatch.time({gpu::Copy{words, device.allocate(4000)}}).timestamp_ns);
}

}  // namespace
}  // namespace gpuassay::test
