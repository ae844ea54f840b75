#include "tune/run/inquiries.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tune/run/loop_limit.wgsl.hpp"
#include "tune/source/probes.hpp"

namespace gpuassay::tune {
namespace {

/// After how many turns the device ends a loop, or 0 if it runs a loop past Mesa's limit.
std::uint32_t loop_limit(const gpu::Device& device) {
  constexpr std::uint32_t turns = 100'000;
  const std::string key = "loop limit";
  if (!device.recall(key)) {
    const gpu::Bytes output = device.allocate(2, 4);
    device.submit({device.prepare({wgsl::loop_limit}, {turns}, {output}, 1)});
    device.remember(key, device.download(output)[0] % turns);
  }
  return static_cast<std::uint32_t>(device.recall(key).value_or(0));
}

}  // namespace

std::optional<std::string> store_past_the_end(const gpu::Device& device, const Spec& spec,
                                              DeviceData& data,
                                              const Configuration& configuration) {
  std::set<std::size_t> filled;
  std::set<std::size_t> watched;
  const auto with_room = [&](const Step& step, std::vector<gpu::Resource>& resources) {
    const Program& program = configuration.programs[step.pass];
    for (std::size_t v = 0; v < resources.size(); ++v) {
      if (program.room[v] > 0 && data.room(configuration, step.bound[v].resource).bytes.size == 0)
        return program.shader;
    }
    for (std::size_t v = 0; v < resources.size(); ++v) {
      if (program.room[v] == 0) continue;
      std::get<gpu::Bytes>(resources[v]).size += program.room[v];
      filled.insert(step.bound[v].resource);
      if (step.bound[v].may_write) watched.insert(step.bound[v].resource);
    }
    return program.roomy_shader;
  };
  const gpu::Commands commands = data.passes(configuration, with_room);
  if (watched.empty()) return std::nullopt;
  for (const std::size_t i : filled) {
    const auto& [bytes, filling] = data.room(configuration, i);
    device.write(bytes, std::as_bytes(std::span(filling)));
  }
  data.run_clean(configuration, commands);
  for (const std::size_t i : watched) {
    const auto& [bytes, filling] = data.room(configuration, i);
    if (std::ranges::equal(device.download<char>(bytes), filling)) continue;
    return fmt::format(
        "a store goes past the end of {}; WGSL lets such a store land anywhere in the buffer, so "
        "guard it with the length",
        spec.resources[i].name);
  }
  return std::nullopt;
}

std::optional<std::string> cut_loops(const gpu::Device& device, DeviceData& data,
                                     const Configuration& configuration) {
  if (std::ranges::none_of(configuration.programs, &Program::has_loops)) return std::nullopt;
  const std::uint32_t limit = loop_limit(device);
  if (limit == 0) return std::nullopt;
  // Mesa counts all the loops of a group of threads together, and one thread sees only its own.
  const std::uint32_t turns = limit / 2;
  const gpu::Bytes alarm = device.allocate(1, 4);
  const auto with_alarm = [&](const Step& step, std::vector<gpu::Resource>& resources) {
    resources.emplace_back(alarm);
    return with_loop_alarm(configuration.programs[step.pass].shader, turns);
  };
  std::string finding = fmt::format("a thread's loops take over {} turns", turns);
  try {
    data.run_clean(configuration, data.passes(configuration, with_alarm));
    if (device.download(alarm)[0] == 0) return std::nullopt;
  } catch (const Error& error) {
    // The shader may have no binding to spare.
    if (error.code() != ErrorCode::shader_compile) throw;
    finding = "the turns of the loops could not be counted";
  }
  return fmt::format("{}, and this device silently cuts loops short after {}", finding, limit);
}

void require_ending_loops(const gpu::Device& device, DeviceData& data,
                          const Configuration& configuration, measure::Seconds patience) {
  constexpr std::uint32_t growth = 4;
  if (std::ranges::none_of(configuration.programs, &Program::has_loops)) return;
  // A mistake in a shader is reported from its own text.
  data.passes(configuration);
  std::vector<gpu::Shader> bounded;
  for (const Program& program : configuration.programs)
    bounded.push_back(with_bounded_loops(program.shader));
  device.precompile(bounded);
  // The shader may have no binding to spare.
  if (!std::ranges::all_of(bounded,
                           [&](const gpu::Shader& one) { return device.has_compiled(one); }))
    return;

  const std::uint64_t pitch = device.adapter().limits.storage_offset_alignment;
  measure::Seconds last = measure::Seconds::max();
  for (std::uint32_t turns = 16;; turns *= growth) {
    const gpu::Bytes marks = device.allocate(bounded.size(), pitch);
    const gpu::Commands commands =
        data.passes(configuration, [&](const Step& step, std::vector<gpu::Resource>& resources) {
          resources.insert(resources.end(),
                           {device.uniform({&turns, 1}), marks.slice(step.pass * pitch, 4)});
          return bounded[step.pass];
        });
    const auto start = std::chrono::steady_clock::now();
    data.run_clean(configuration, commands);
    const std::vector<std::uint32_t> words = device.download(marks);
    const measure::Seconds time = std::chrono::steady_clock::now() - start;
    const auto mark = std::ranges::find_if(words, [](std::uint32_t word) { return word != 0; });
    if (mark == words.end()) return;
    // The first run's time says nothing, since some drivers compile a shader only when it runs.
    // Loops that call loops grow faster than their bounds do.
    const bool is_first = last == measure::Seconds::max();
    const measure::Seconds next =
        time * std::clamp<double>(time / std::exchange(last, time), growth, growth * growth);
    if (is_first || (next < patience && turns < (1U << 30))) continue;
    const Program& program =
        configuration.programs[static_cast<std::size_t>((mark - words.begin()) * 4 / pitch)];
    refuse_loop(
        program.shader.user.value_or(gpu::UserCode()), *mark,
        fmt::format("this loop may never end: it was stopped after {} turns, which took {:.1f} s",
                    turns, time.count()));
  }
}

bool lacks_zeroed_memory(const Configuration& configuration) {
  return configuration.cautions.empty() &&
         std::ranges::any_of(configuration.programs,
                             [](const Program& program) { return program.workgroup_bytes > 0; }) &&
         !gpu::backend::runtime().zeroes_workgroup_memory;
}

gpu::Commands passes_with_zeroed_memory(DeviceData& data, const Configuration& configuration) {
  return data.passes(configuration, [&](const Step& step, std::vector<gpu::Resource>&) {
    const Program& program = configuration.programs[step.pass];
    return program.workgroup_bytes > 0 ? with_zeroed_memory(program.shader) : program.shader;
  });
}

}  // namespace gpuassay::tune
