// The fixed cost of a dispatch, a round trip and a new pipeline, however little work they do.
#include <chrono>
#include <memory>
#include <random>

#include "bench/families.hpp"
#include "bench/host/advance.wgsl.hpp"
#include "gpu/staging.hpp"

namespace gpuassay::bench {
namespace {

struct Advance {
  std::string label;
  std::int64_t steps = 1;
  std::uint32_t salt = 1;

  gpu::Shader shader() const { return {wgsl::advance, {{"steps", steps}, {"salt", salt}}, label}; }

  gpu::Dispatch dispatch(const Workbench& bench) const {
    return bench.device().prepare(shader(), {}, {state(bench)}, 1);
  }

  /// What the poison word becomes after `dispatches`.
  std::uint32_t result(std::uint64_t dispatches) const {
    std::uint32_t x = gpu::poison;
    for (std::uint64_t i = 0; i < dispatches * steps; ++i) x = (x ^ (x >> 15)) * 0x2c1b3c6dU + salt;
    return x;
  }

  /// The generator must end where it does after `count` dispatches.
  void verify(const Workbench& bench, Verifier& verifier, const gpu::Commands& commands,
              std::uint64_t count) const {
    verifier.run_poisoned(commands, state(bench));
    verifier.expect_equal(state(bench), {result(count)});
  }

  static gpu::Bytes state(const Workbench& bench) { return bench.target().slice(0, 4); }
};

measure::Timing on_host(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return {.wall_ns =
              std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
                  .count()};
}

Job dispatches(Workbench& bench, const Advance& advance, std::uint64_t count) {
  const gpu::Commands commands(base::host_size(count), advance.dispatch(bench));
  return {.work = static_cast<double>(count),
          .run = bench.timed(commands),
          .check = bench.check_with([=, &bench](Verifier& verifier) {
            advance.verify(bench, verifier, commands, count);
          })};
}

Job round_trips(Workbench& bench, const Advance& advance, std::uint64_t count) {
  const gpu::Bytes staging = gpu::make_staging(bench.device(), 4, gpu::Direction::download);
  const gpu::Commands commands{advance.dispatch(bench), gpu::Copy{Advance::state(bench), staging}};
  const auto go = [=, &bench] {
    Words last(1);
    for (std::uint64_t i = 0; i < count; ++i) {
      bench.device().submit(commands);
      gpu::read_staging(staging, [&](std::span<std::byte> mapped) {
        std::ranges::copy(mapped, std::as_writable_bytes(std::span(last)).begin());
      });
    }
    return last;
  };
  return {.work = static_cast<double>(count),
          .run = [=] { return on_host(go); },
          .check =
              [=, &bench] {
                bench.device().submit({bench.fill_with(Advance::state(bench), gpu::poison)});
                expect_words(go(), Words{advance.result(count)});
              },
          .first_check = bench.check_with(
              [=, &bench](Verifier& verifier) { advance.verify(bench, verifier, commands, 1); }),
          .host_bound = true};
}

Job compilations(Workbench& bench, const Advance& advance, std::uint64_t /*size*/) {
  // The salt is random rather than the run's seed, because a shader that had ever been compiled
  // before would come from the driver's cache.
  const auto latest = std::make_shared<Advance>(advance);
  const auto compile = [=, &bench] {
    latest->salt = std::random_device{}();
    bench.device().submit({latest->dispatch(bench)});
    bench.device().wait();
  };
  return {.work = 1,
          .run = [=] { return on_host(compile); },
          .check = bench.check_with([=, &bench](Verifier& verifier) {
            latest->verify(bench, verifier, {latest->dispatch(bench)}, 1);
          }),
          .host_bound = true};
}

Definition fixed_cost(const Advance& advance, std::string summary, std::string counted,
                      std::uint64_t max_size,
                      Job (*job)(Workbench&, const Advance&, std::uint64_t)) {
  return {
      .id = advance.label,
      .group = "fixed-cost",
      .unit = "s",
      .better = measure::Better::lower,
      .summary = std::move(summary),
      .counted = std::move(counted),
      .checked =
          "Each dispatch advances a random number generator, which must end where the host's does.",
      .kernels = {
          {.shader = advance.shader(),
           .sizes = [=](const Workbench&) { return measure::SizeRange{.max_size = max_size}; },
           .job = [=](Workbench& bench,
                      std::uint64_t size) { return job(bench, advance, size); }}}};
}

}  // namespace

std::vector<Definition> fixed_cost_probes() {
  return {
      fixed_cost({"dispatch-overhead"}, "The cost of one more dispatch in a compute pass",
                 "The device's time for a dispatch of one thread that waits for the previous "
                 "dispatch. Recording the dispatch on the host is not counted.",
                 4096, dispatches),
      fixed_cost({"submit-roundtrip"}, "The time from recording a dispatch to reading its result",
                 "The host's time to record and submit a dispatch of one thread and a copy, "
                 "and to map the word that it wrote.",
                 4096, round_trips),
      fixed_cost({"pipeline-compile", 64}, "The time from new WGSL to its first result",
                 "The host's time to compile a shader of 64 statements that no cache has seen, "
                 "and to run it once, since some drivers compile only then.",
                 1, compilations)};
}

}  // namespace gpuassay::bench
