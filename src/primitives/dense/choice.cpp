// Choosing the kernel of a matrix product. What is learned about a kernel is kept on the device.
#include <algorithm>
#include <cmath>
#include <limits>

#include "gpu/stopwatch.hpp"
#include "primitives/dense/product.hpp"

namespace gpuassay::primitives {
namespace {

/// With fewer tiles than this, a part of a large GPU stays idle.
constexpr std::uint64_t min_tiles_to_fill_gpu = 192;
/// A product with fewer multiply-adds than this is over too soon for timing to pay.
constexpr double min_timed_work = 1 << 28;
/// A run this long hides the cost of starting it, and spans many steps of a coarse clock.
constexpr double min_timed_ns = 1e6;

/// The nanoseconds that each candidate takes. They take turns, so that a device whose clocks are
/// still rising favours none.
std::vector<double> times_of(const gpu::Device& device,
                             const std::vector<gpu::Commands>& candidates, int rounds) {
  const gpu::Stopwatch stopwatch(device);
  const auto time = [&](const gpu::Commands& once, int repeats) {
    gpu::Commands all;
    for (int i = 0; i < repeats; ++i) all.insert(all.end(), once.begin(), once.end());
    const gpu::Elapsed elapsed = stopwatch.time(all);
    const double stamp = elapsed.timestamp_ns.value_or(0);
    return stamp > 0 ? stamp : elapsed.wall_ns;
  };
  // Some drivers compile a shader only when it first runs.
  for (const gpu::Commands& candidate : candidates) device.submit(candidate);
  const double enough_ns = min_timed_ns + 4 * device.runtime_delay_ns(1);
  int repeats = 1;
  while (repeats < 256 && time(candidates.front(), repeats) < enough_ns) repeats *= 4;
  std::vector best(candidates.size(), std::numeric_limits<double>::infinity());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < candidates.size(); ++i)
      best[i] = std::min(best[i], time(candidates[i], repeats) / repeats);
  }
  return best;
}

std::vector<double> times_of(const gpu::Device& device, std::span<const ProductKernel> kernels,
                             const detail::Matmul& matmul, int rounds = 3) {
  const gpu::Bytes output =
      device.allocate(std::uint64_t{matmul.shape.m} * matmul.shape.n * matmul.batches, 4);
  ScratchPool scratch;
  std::vector<gpu::Commands> candidates;
  for (const ProductKernel& kernel : kernels) {
    Recorder recorder(device, scratch);
    record(recorder, kernel, matmul, output);
    candidates.push_back(std::move(recorder.commands));
  }
  return times_of(device, candidates, rounds);
}

void precompile(const gpu::Device& device, const ProductKernels& kernels) {
  Shaders all;
  for (const ProductKernel& kernel : kernels) all.push_back(kernel.shader());
  device.precompile(all);
}

/// Checks each of the kernels on matrix units that has not been checked. After one fault, none is
/// trusted with that type of operand.
bool are_sound(const gpu::Device& device, const ProductKernels& kernels) {
  if (kernels.empty()) return false;
  const std::string distrusted = "distrusted " + std::string(wgsl_name(kernels.front().operands));
  if (device.recall(distrusted)) return false;
  ProductKernels unchecked = kernels;
  std::erase_if(unchecked, [&](const ProductKernel& kernel) {
    return device.recall("sound " + kernel.key());
  });
  precompile(device, unchecked);
  return std::ranges::all_of(unchecked, [&](const ProductKernel& kernel) {
    const bool sound = !fault_of(device, kernel);
    device.remember(sound ? "sound " + kernel.key() : distrusted, 1);
    return sound;
  });
}

/// The times of the kernels on one product that is large for this device.
std::vector<double> usual_times(const gpu::Device& device, const ProductKernels& kernels) {
  std::vector<double> times;
  for (const ProductKernel& kernel : kernels) {
    if (const auto time = device.recall("time " + kernel.key())) times.push_back(*time);
  }
  if (times.size() == kernels.size()) return times;

  precompile(device, kernels);
  const ProductKernel& first = kernels.front();
  const auto zeros = [&](std::uint32_t side) {
    const gpu::Bytes both = device.allocate(side * side / 2, operand_bytes(first.operands));
    return detail::Matmul{.operands = first.operands,
                          .shape = {side, side, side / 2},
                          .a = both,
                          .b = both,
                          .transpose_a = !first.along_k[0],
                          .transpose_b = first.along_k[1]};
  };
  std::uint32_t side = 256;
  while (side < 4096 && times_of(device, {&first, 1}, zeros(side), 1).front() < min_timed_ns)
    side *= 2;
  times = times_of(device, kernels, zeros(side));
  for (std::size_t i = 0; i < kernels.size(); ++i)
    device.remember("time " + kernels[i].key(), times[i]);
  return times;
}

bool is_large(const detail::Matmul& matmul) {
  const auto [m, n, k] = matmul.shape;
  return static_cast<double>(m) * n * k * matmul.batches >= min_timed_work;
}

const ProductKernel& best_of(const gpu::Device& device, const ProductKernels& kernels,
                             const detail::Matmul& matmul) {
  if (!is_large(matmul)) {
    return *std::find_if(kernels.begin(), kernels.end() - 1, [&](const ProductKernel& kernel) {
      return kernel.tiles_of(matmul) >= min_tiles_to_fill_gpu;
    });
  }
  // A large tile is faster for its area, but overhangs the edges more and may leave the GPU idle.
  std::vector<double> costs = usual_times(device, kernels);
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    costs[i] *= static_cast<double>(std::max(kernels[i].tiles_of(matmul), min_tiles_to_fill_gpu) *
                                    kernels[i].tile.rows * kernels[i].tile.columns);
  }
  return kernels[static_cast<std::size_t>(std::ranges::min_element(costs) - costs.begin())];
}

/// The kernels on matrix units that can compute this very product.
ProductKernels fitting_kernels(const Recorder& recorder, const detail::Matmul& matmul) {
  ProductKernels kernels = matrix_kernels(recorder.tuning, matmul);
  std::erase_if(kernels, [&](const ProductKernel& kernel) {
    return matmul.shape.k == 0 || !has_room(recorder, kernel, matmul);
  });
  return kernels;
}

std::optional<ProductKernel> named(const ProductKernels& kernels, const std::string& name) {
  if (name.empty()) return std::nullopt;
  const auto found = std::ranges::find(kernels, name, &ProductKernel::name);
  return found == kernels.end() ? std::nullopt : std::optional(*found);
}

}  // namespace

ProductKernel choose_kernel(const Recorder& recorder, const detail::Matmul& matmul) {
  const gpu::Device& device = recorder.device();
  const ProductKernels plain = plain_kernels(recorder.tuning, matmul);
  const ProductKernels matrix = fitting_kernels(recorder, matmul);
  if (const auto kernel = named(plain, matmul.tile)) return *kernel;
  if (const auto kernel = named(matrix, matmul.tile); kernel && are_sound(device, {*kernel}))
    return *kernel;

  // A rehearsal learns all that a product of any other size will need.
  const bool uses_all = is_large(matmul) || recorder.rehearsal;
  const bool on_units =
      !matrix.empty() &&
      are_sound(device, uses_all ? matrix : ProductKernels{best_of(device, matrix, matmul)});
  const ProductKernels& kernels = on_units ? matrix : plain;
  if (recorder.rehearsal) {
    usual_times(device, kernels);
    for (const ProductKernel& kernel : kernels) recorder.compile(kernel.shader());
    // A product with k = 0 is always plain.
    for (const ProductKernel& kernel : plain) recorder.compile(kernel.shader(false));
  }
  return best_of(device, kernels, matmul);
}

ProductKernel fastest_kernel(const Recorder& recorder, const detail::Matmul& matmul) {
  const gpu::Device& device = recorder.device();
  ProductKernels kernels = fitting_kernels(recorder, matmul);
  if (!are_sound(device, kernels)) kernels.clear();
  std::ranges::copy(plain_kernels(recorder.tuning, matmul), std::back_inserter(kernels));
  const std::vector<double> times = times_of(device, kernels, matmul);
  return kernels[static_cast<std::size_t>(std::ranges::min_element(times) - times.begin())];
}

}  // namespace gpuassay::primitives
