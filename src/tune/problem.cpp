#include "tune/problem.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gpuassay/error.hpp"
#include "tune/npy.hpp"

namespace gpuassay::tune {

Problem::Problem(const bench::Workbench& bench, const Spec& spec, const Configuration& first)
    : bench_(bench), spec_(spec) {
  for (std::size_t i = 0; i < spec.buffers.size(); ++i) {
    const Array& array = first.arrays[i];
    if (spec.buffers[i].role != Role::scratch) data_bytes_ += storage(first, i).bytes.size;
    if (!array.expected.empty())
      expected_[i] = read_npy(spec_.files, array.expected, *spec.buffers[i].type, array.shape);
  }
  if (first.reference) run_reference(*first.reference);
}

void Problem::run_reference(const Configuration& reference) {
  const gpu::Commands commands = passes(reference);
  for (std::size_t i = 0; i < spec_.buffers.size(); ++i) {
    const BufferSpec& buffer = spec_.buffers[i];
    if (!buffer.is_result() || expected_.contains(i)) continue;
    run_clean(reference, commands, poison);
    const std::string& answer = expected_[i] = download(reference, i);
    if (buffer.role != Role::output || answer.find("\xed\x7f") == std::string::npos) continue;
    // An element that the reference leaves poisoned would match a kernel that also fails to write
    // it. A second run with another filling shows whether the element was written.
    run_clean(reference, commands, ~poison);
    const std::string again = download(reference, i);
    for (std::size_t at = 0; at < answer.size(); at += buffer.type->size) {
      if (answer.compare(at, 2, "\xed\x7f") != 0 || again.compare(at, 2, "\x12\x80") != 0) continue;
      throw Error(
          ErrorCode::invalid_argument,
          fmt::format(
              R"(the reference never writes {}[{}]; an output that is written in part needs role = "inout")",
              buffer.name, at / buffer.type->size));
    }
  }
}

Problem::Storage& Problem::storage(const Configuration& configuration, std::size_t buffer) {
  const Array& array = configuration.arrays[buffer];
  const BufferSpec& spec = spec_.buffers[buffer];
  Storage& held = storage_[{buffer, array.count, array.low}];
  if (held.bytes.size > 0) return held;
  const std::uint64_t size = base::divide_up(array.count * spec.type->size, 4) * 4;
  if (const std::uint64_t max_bytes = bench_.device().adapter().limits.storage_binding_bytes;
      size > max_bytes) {
    throw Error(ErrorCode::too_large,
                fmt::format("buffer {} takes {} bytes, and this device can bind {}", spec.name,
                            size, max_bytes));
  }
  held.bytes = bench_.device().allocate(size);
  if (spec.has_contents()) {
    std::string contents = array.file.empty()
                               ? random_numbers(*spec.type, array.count, array.low, array.high,
                                                (std::uint64_t{bench_.seed()} << 32) + buffer)
                               : read_npy(spec_.files, array.file, *spec.type, array.shape);
    contents.resize(base::host_size(size));
    bench_.device().write(held.bytes, std::as_bytes(std::span(contents)));
  }
  return held;
}

gpu::Commands Problem::passes(const Configuration& configuration) {
  const gpu::Device& device = bench_.device();
  gpu::Commands commands;
  for (const Launch& launch : configuration.passes) {
    std::vector<gpu::Bytes> buffers;
    for (const std::size_t i : launch.resources) {
      const std::size_t count = spec_.buffers.size();
      buffers.push_back(i < count ? storage(configuration, i).bytes
                                  : device.uniform(configuration.uniforms[i - count]));
    }
    commands.emplace_back(device.prepare_user(launch.shader, buffers, launch.workgroups));
  }
  return commands;
}

gpu::Commands Problem::restoring(const Configuration& configuration) {
  for (const std::size_t i : configuration.written) {
    Storage& held = storage(configuration, i);
    if (!spec_.buffers[i].has_contents() || held.original.size > 0) continue;
    held.original = bench_.device().allocate(held.bytes.size);
    bench_.device().submit({gpu::Copy{held.bytes, held.original}});
  }
  gpu::Commands commands;
  for (std::size_t i = 0; i < spec_.buffers.size(); ++i) {
    const Storage& held = storage(configuration, i);
    if (held.original.size > 0) commands.emplace_back(gpu::Copy{held.original, held.bytes});
  }
  return commands;
}

void Problem::run_clean(const Configuration& configuration, const gpu::Commands& commands,
                        std::uint32_t filling) {
  gpu::Commands before = restoring(configuration);
  for (std::size_t i = 0; i < spec_.buffers.size(); ++i) {
    if (!spec_.buffers[i].has_contents())
      before.emplace_back(bench_.fill_with(storage(configuration, i).bytes, filling));
  }
  bench_.device().submit(before);
  bench_.device().submit(commands);
}

std::string Problem::download(const Configuration& configuration, std::size_t buffer) {
  const gpu::Bytes& bytes = storage(configuration, buffer).bytes;
  std::string found(base::host_size(bytes.size), '\0');
  bench_.device().read(bytes, std::as_writable_bytes(std::span(found)));
  found.resize(
      base::host_size(configuration.arrays[buffer].count * spec_.buffers[buffer].type->size));
  return found;
}

void Problem::check(bench::Verifier& verifier, const Configuration& configuration,
                    const bench::RepeatedPasses& runs) {
  run_clean(configuration, {}, poison);
  std::vector<gpu::Bytes> outputs;
  for (std::size_t i = 0; i < spec_.buffers.size(); ++i) {
    if (spec_.buffers[i].role == Role::output) outputs.push_back(storage(configuration, i).bytes);
  }
  runs.run_checked(bench_, verifier, bench::PassProof::rewritten_output, outputs, poison);
  for (const auto& [i, expected] : expected_) {
    const BufferSpec& buffer = spec_.buffers[i];
    if (const auto difference =
            first_difference(*buffer.type, download(configuration, i), expected, spec_.tolerance)) {
      throw Error(ErrorCode::device_incorrect,
                  buffer.name + *difference +
                      (configuration.uses_workgroup_memory &&
                               !gpu::backend::runtime().zeroes_workgroup_memory
                           ? ". It uses workgroup memory, which browsers zero and wgpu-native does "
                             "not; gpuassay's Node command runs it as a browser would"
                           : ""));
    }
  }
}

}  // namespace gpuassay::tune
