// Whether threads and dispatches see each other's work as WebGPU says that they do.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "check/execution.wgsl.hpp"
#include "check/tools.hpp"

namespace gpuassay::checks {
namespace {

constexpr std::uint32_t threads = 256;
/// More threads than any GPU runs at once, so that workgroups follow each other on a
/// multiprocessor.
constexpr std::uint32_t many_threads = 2048 * threads;

gpu::Shader shader_of(const std::string& id) { return {wgsl::execution, {{"test", id}}, id}; }

/// Runs the test `id` of execution.wgsl with one thread for each word of the input.
Words run_test(const gpu::Device& device, const std::string& id, std::uint32_t count,
               const Words& input, std::uint64_t output_words) {
  const gpu::Bytes output = poisoned(device, output_words);
  device.submit({device.prepare(shader_of(id), {count}, {output, device.upload(input)},
                                input.size() / threads)});
  return device.download(output);
}

Check barriers(const gpu::Device& device) {
  constexpr std::uint32_t rounds = 32;
  Words values = random_words(many_threads, 1);
  const Words found = run_test(device, "barriers", rounds, values, many_threads);
  for (std::uint32_t round = 0; round < rounds; ++round) {
    const Words before = values;
    for (std::uint32_t i = 0; i < many_threads; ++i) {
      values[i ^ (threads - 1)] =
          before[i] * 5 + before[i - i % threads + (i * 37 + 101) % threads];
    }
  }
  return judge(difference("the exchanged values", found, values),
               fmt::format("{} threads exchange values {} times", many_threads, 2 * rounds));
}

Check atomics(const gpu::Device& device) {
  const Words values = random_words(many_threads, 2);
  Words expected(6 + many_threads, gpu::poison + 1);
  const std::uint32_t sum = std::reduce(values.begin(), values.end());
  expected[0] = gpu::poison + sum;
  expected[1] = gpu::poison - sum;
  expected[2] = std::max(gpu::poison, std::ranges::max(values));
  expected[3] = std::min(gpu::poison, std::ranges::min(values));
  expected[4] = std::reduce(values.begin(), values.end(), gpu::poison, std::bit_xor{});
  expected[5] = gpu::poison + many_threads;
  return judge(
      difference("the counters", run_test(device, "atomics", gpu::poison, values, expected.size()),
                 expected),
      fmt::format("{} threads lose no update, and draw a ticket each", many_threads));
}

Check dispatch_visibility(const gpu::Device& device) {
  constexpr int steps = 32;
  Words values = random_words(many_threads, 3);
  gpu::Bytes from = device.upload(values);
  gpu::Bytes to = poisoned(device, many_threads);
  gpu::Commands commands;
  for (int step = 0; step < steps; ++step) {
    commands.emplace_back(device.prepare(shader_of("dispatch-visibility"), {many_threads},
                                         {to, from}, many_threads / threads));
    // Most dispatches share a pass; a copy ends it.
    if (step % 8 == 7) {
      commands.emplace_back(gpu::Copy{to, from});
    } else {
      std::swap(from, to);
    }
    const Words before = values;
    for (std::uint32_t i = 0; i < many_threads; ++i)
      values[i] = before[i] * 5 + before[(i * 257 + 40001) % many_threads];
  }
  device.submit(commands);
  return judge(difference("the last output", device.download(from), values),
               fmt::format("each of {} dispatches reads what the one before wrote", steps));
}

Check subgroups(const gpu::Device& device) {
  const Words values = random_words(std::size_t{64} * threads, 4);
  const Words found = run_test(device, "subgroups", 0, values, values.size() * 8);
  std::map<std::uint32_t, std::map<std::uint32_t, std::size_t>> teams;
  for (std::size_t i = 0; i < values.size(); ++i) teams[found[i * 8]][found[i * 8 + 1]] = i;

  Words expected(found.size());
  for (const auto& [leader, team] : teams) {
    std::uint32_t sum = 0;
    std::uint32_t highest = 0;
    std::uint32_t odd = 0;
    for (const auto& [place, i] : team) {
      expected[i * 8 + 4] = std::exchange(sum, sum + values[i]);
      highest = std::max(highest, values[i]);
      odd += values[i] % 2;
    }
    for (const auto& [place, i] : team) {
      // A subgroup may have fewer threads than its size, which is a power of two.
      const std::uint32_t size = std::clamp(
          std::bit_ceil(std::max(found[2] % 256, team.rbegin()->first % 128 + 1)), 4U, 128U);
      const auto partner = team.find(place ^ 1);
      const Words row{word(team.begin()->second),
                      place % 128,
                      size,
                      sum,
                      expected[i * 8 + 4],
                      highest,
                      partner == team.end() ? found[i * 8 + 6] : values[partner->second],
                      odd};
      std::ranges::copy(row, &expected[i * 8]);
    }
  }
  return judge(difference("the results", found, expected),
               fmt::format("sum, prefix sum, maximum, shuffle and ballot over {} lanes", found[2]));
}

Check long_loop(const gpu::Device& device) {
  constexpr std::uint32_t trips = 300000;
  const Words values = random_words(threads, 5);
  const Words found = run_test(device, "long-loop", trips, values, values.size() * 2);
  // If the loop ends early but its values are right so far, the driver caps loops. The arithmetic
  // itself is not at fault.
  const std::uint32_t done = std::min(found[0], trips);
  Words states = values;
  for (std::uint32_t trip = 0; trip < done; ++trip) {
    for (std::uint32_t& state : states) state = (state ^ (state >> 7)) * 5 + 1;
  }
  Words expected;
  for (const std::uint32_t state : states) expected.insert(expected.end(), {done, state});
  Check check = judge(difference("the trip counts and values", found, expected),
                      fmt::format("a loop runs all its {} iterations", trips));
  if (check.status == Verdict::fail || done == trips) return check;
  // The library's own loops stay under 32,768 iterations, so a higher cap is only a deviation.
  check.status = done >= 32768 ? Verdict::deviation : Verdict::fail;
  check.found = fmt::format("it ended after {} iterations, with no error", done);
  return check;
}

/// Metal is reported to miscompile this pattern (gfx-rs/wgpu#4500).
Check workgroup_broadcast(const gpu::Device& device) {
  const Words values = random_words(many_threads, 7);
  const Words found = run_test(device, "workgroup-broadcast", 1, values, many_threads);
  Words expected(many_threads);
  for (std::uint32_t i = 0; i < many_threads; ++i) expected[i] = values[i - i % threads] + 1;
  Check check = judge(difference("what the threads loaded", found, expected),
                      "every thread loads what one thread of its workgroup stored");
  // Our own kernels zero such a variable first, which avoids the fault.
  if (check.status == Verdict::fail && std::ranges::count(found, gpu::poison) == 0)
    check.status = Verdict::deviation;
  return check;
}

Check workgroup_zero_init(const gpu::Device& device) {
  const Words values = random_words(many_threads, 6);
  const Words found = run_test(device, "workgroup-zero-init", 2048, values, values.size() * 2);
  Words expected(found.size());
  std::size_t nonzero_reads = 0;
  for (std::size_t i = 0; i < many_threads; ++i) {
    if (found[i * 2] != gpu::poison) expected[i * 2] = found[i * 2];
    expected[i * 2 + 1] = values[i ^ (threads - 1)];
    nonzero_reads += found[i * 2] != 0 ? 1 : 0;
  }
  Check check =
      judge(difference("what was read back", found, expected), "workgroup memory starts as zeros");
  if (check.status == Verdict::fail || nonzero_reads == 0) return check;
  check.status = Verdict::deviation;
  check.found =
      fmt::format("{} of {} threads read a value other than zero", nonzero_reads, many_threads);
  return check;
}

}  // namespace

std::vector<Definition> execution_checks() {
  return {
      {"barriers", "execution",
       "Kernels that share data within a workgroup can give wrong answers.", barriers},
      {"atomics", "execution", "Counters, histograms and queues can lose updates.", atomics},
      {"dispatch-visibility", "execution", "A dispatch can read stale data from the one before it.",
       dispatch_visibility},
      {"subgroups",
       "execution",
       "Use workgroup memory in place of subgroup operations on this device.",
       subgroups,
       {Feature::subgroups}},
      // A runtime's own guard against endless loops allows 2^64 iterations.
      {"long-loop",
       "execution",
       "A long loop gives a wrong answer silently. Split such work among threads or dispatches.",
       long_loop,
       {},
       Culprit::driver},
      {"workgroup-broadcast", "execution",
       "workgroupUniformLoad can miss what one thread has just stored. Zero the variable and call "
       "workgroupBarrier() before that store.",
       workgroup_broadcast},
      // No graphics API zeroes this memory unless the runtime sees to it.
      {"workgroup-zero-init",
       "execution",
       "Write every var<workgroup> before reading it. A shader that counts on zeros is valid "
       "WGSL, but gives wrong answers here.",
       workgroup_zero_init,
       {},
       Culprit::runtime}};
}

}  // namespace gpuassay::checks
