#include "bench/repeated_passes.hpp"

#include <fmt/format.h>

#include "bench/witness.wgsl.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::bench {
namespace {

constexpr std::int64_t witness_threads = 128;
constexpr std::int64_t witness_tile = witness_threads * 8;
/// Watching every word of a large output would take longer than the passes do.
constexpr std::uint64_t max_watched_words = 1 << 18;

/// Watches one output between passes. See witness.wgsl.
struct Witness {
  Witness(const gpu::Device& device, const gpu::Bytes& output, std::uint64_t passes,
          std::uint32_t poison)
      : log(device.allocate(1 + 2 * passes, 4)) {
    // An odd stride meets every position within a kernel's tiles and vectors.
    const std::uint64_t stride = base::divide_up(output.size / 4, max_watched_words) | 1;
    const std::uint64_t count = base::divide_up(output.size / 4, stride);
    const auto step = [&](std::uint32_t number, std::uint64_t workgroups) {
      return device.prepare(witness_shader(), {number, poison, word(count), word(stride)},
                            {output, log}, workgroups);
    };
    log_and_poison = step(0, base::divide_up(count, witness_tile));
    log_only = step(1, base::divide_up(count, witness_tile));
    next_entry = step(2, 1);
  }

  gpu::Bytes log;
  gpu::Dispatch log_and_poison;
  gpu::Dispatch log_only;
  gpu::Dispatch next_entry;
};

void judge_log(const Words& log, std::size_t passes, PassProof proof) {
  const auto fail = [](const std::string& problem) {
    throw Error(ErrorCode::device_incorrect, problem);
  };
  if (log[0] != passes + 1)
    fail(fmt::format("the device did not run all {} passes of a sample", passes));
  const auto written = [&](std::size_t pass) { return log[1 + 2 * pass]; };
  const auto checksum = [&](std::size_t pass) { return log[2 + 2 * pass]; };
  for (std::size_t pass = 0; pass < passes; ++pass) {
    if (written(pass) != written(passes - 1)) {
      fail(fmt::format("pass {} of a sample wrote {} of the watched words, and pass {} wrote {}",
                       pass + 1, written(pass), passes, written(passes - 1)));
    }
    if (proof == PassProof::same_output && checksum(pass) != checksum(passes - 1))
      fail(fmt::format("passes {} and {} of a sample gave different results", pass + 1, passes));
  }
}

}  // namespace

gpu::Shader witness_shader() {
  return probe_shader(wgsl::witness, "", {{"threads", witness_threads}, {"tile", witness_tile}});
}

RepeatedPasses::RepeatedPasses(const gpu::Commands& pass, std::uint64_t count, gpu::Commands setup)
    : setup_(std::move(setup)), pass_length_(pass.size()), count_(count) {
  for (std::uint64_t i = 0; i < count; ++i) timed_.insert(timed_.end(), pass.begin(), pass.end());
}

measure::Timing RepeatedPasses::time(const Workbench& bench) const {
  return bench.time(timed_, setup_);
}

void RepeatedPasses::run_checked(const Workbench& bench, Verifier& verifier, PassProof proof,
                                 const std::vector<gpu::Bytes>& outputs,
                                 std::uint32_t poison) const {
  gpu::Commands before = setup_;
  std::vector<Witness> witnesses;
  for (const gpu::Bytes& output : outputs) {
    if (proof == PassProof::accumulated) break;
    before.emplace_back(bench.fill_with(output, poison));
    if (count_ > 1) witnesses.emplace_back(bench.device(), output, count_, poison);
  }
  bench.device().submit(before);
  if (count_ == 1) return bench.device().submit(timed_);

  gpu::Commands checked;
  for (std::size_t done = 1; done <= timed_.size(); ++done) {
    checked.push_back(timed_[done - 1]);
    if (done % pass_length_ != 0) continue;
    const bool last = done == timed_.size();
    for (const Witness& witness : witnesses) {
      checked.insert(checked.end(),
                     {last ? witness.log_only : witness.log_and_poison, witness.next_entry});
      // In a sample, equal dispatches follow each other with no witness between. This second step
      // shows that nothing on the way to the device merges such dispatches.
      if (last) checked.emplace_back(witness.next_entry);
    }
  }
  // Submitted through the stopwatch, so that the commands take the same code path as a sample's.
  bench.time(checked);
  for (const Witness& witness : witnesses) {
    verifier.expect(witness.log, [proof, passes = base::host_size(count_)](const Words& log) {
      judge_log(log, passes, proof);
    });
  }
}

}  // namespace gpuassay::bench
