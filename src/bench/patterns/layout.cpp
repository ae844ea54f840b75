// One particle update in three data layouts.
#include <algorithm>

#include "bench/families.hpp"
#include "bench/patterns/layout.wgsl.hpp"
#include "bench/streaming.hpp"

namespace gpuassay::bench {
namespace {

constexpr std::uint64_t field_count = 8;
constexpr std::uint32_t dt = 3;

/// Checks the `count` words from `first` on, which repeat after `period`.
void verify_range(const Workbench& bench, Verifier& verifier, std::uint64_t passes,
                  std::uint64_t run, std::uint64_t first, std::uint64_t count,
                  std::uint64_t period) {
  Words expected(base::host_size(std::min(period, count)));
  for (std::uint64_t i = first; i < first + expected.size(); ++i) {
    const bool is_position = i / run % field_count < 3;
    expected[base::host_size(i - first)] =
        bench.source_word(i) +
        (is_position ? bench.source_word(i + 3 * run) * dt * word(passes) : 0);
  }
  verifier.expect_equal(bench.target().slice(first, count, 4), expected);
}

/// Particles are stored field by field in runs of `run` particles. 0 puts all particles in one run.
Definition layout(const std::string& id, std::string summary, std::int64_t run) {
  const auto pass = [=](Workbench& bench, const gpu::Shader& shader, std::uint64_t bytes) {
    const std::uint64_t count = bytes / 4 / field_count;
    const gpu::Bytes fields = bench.target().slice(0, bytes);
    const auto verify = [=, &bench](Verifier& verifier, std::uint64_t passes) {
      if (run > 0)
        return verify_range(bench, verifier, passes, run, 0, bytes / 4,
                            run * field_count * pattern_period);
      for (std::uint64_t field = 0; field < field_count; ++field) {
        verify_range(bench, verifier, passes, count, field * count, count, 4 * pattern_period);
      }
    };
    return Pass{.commands = {bench.device().prepare(shader, {word(count), word(count), dt},
                                                    {fields}, count / 256)},
                .work = static_cast<double>(count),
                .working_set = bytes,
                .output = fields,
                .proof = PassProof::accumulated,
                .setup = {bench.fill_with_pattern(fields)},
                .verify = verify};
  };
  return {
      .id = id,
      .group = "layout",
      .unit = "particle/s",
      .summary = std::move(summary),
      .counted =
          "Particles updated in place. Each has eight words, of which six are read and three "
          "written.",
      .checked =
          "The particles are restored before each sample, outside the timed span. After all its "
          "updates, "
          "every field must equal the host's.",
      .kernels = {streaming_kernel({.shader = {wgsl::layout, {{"run", run}}, id}, .pass = pass})}};
}

}  // namespace

std::vector<Definition> layout_probes() {
  return {layout("layout-aos", "A particle update on an array of structures", 1),
          layout("layout-soa", "A particle update on a structure of arrays", 0),
          layout("layout-aosoa", "A particle update on structures of 32-element arrays", 32)};
}

}  // namespace gpuassay::bench
