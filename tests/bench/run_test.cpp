#include <set>

#include "primitives/engine.hpp"
#include "support/backends.hpp"
#include "support/benchmarks.hpp"
#include "support/errors.hpp"
#include "support/mutation.hpp"

namespace gpuassay::test {
namespace {

using measure::Status;

class Catalogue : public OnBackend {};
GPUASSAY_ON_BACKENDS(Catalogue);

TEST_P(Catalogue, EveryRowIsVerifiedOrSkippedForAReasonWithinASmallBudget) {
  const Context context(options());
  const auto all = bench::catalogue();
  constexpr std::uint64_t budget = 256 << 20;
  const auto rows = run_quickly(context, all, budget);
  for (std::size_t i = 0; i < all.size(); ++i) {
    const bool supported =
        std::ranges::all_of(all[i].needs, [&](Feature f) { return context.adapter().has(f); });
    const bool fits = !rows[i].reason.starts_with("needs a buffer");
    const auto window = all[i].params.find("working_set_bytes");
    EXPECT_EQ(fits,
              window == all[i].params.end() || std::get<std::int64_t>(window->second) <= 64 << 20)
        << all[i].id;
    EXPECT_EQ(name(rows[i].status), supported && fits ? "ok" : "skipped")
        << all[i].id << ": " << rows[i].reason;
    EXPECT_EQ(rows[i].figures().has_value(), rows[i].reason.empty());
    if (all[i].group == "memory") {
      EXPECT_THAT(rows[i].notes, testing::Contains("working set may fit in cache"));
    }
  }
  EXPECT_LE(context.engine().device().peak_bytes(), budget);
}

TEST(Workloads, LeaveNoScratchMemoryToTheNext) {
  bench::Workbench bench(gpu::Device(), small_budget, 1);
  const auto scratch_after = [&](const std::string& id) {
    benchmark(id).kernels.front().at({{"size", std::int64_t{1} << 14}}).job(bench, 1);
    return bench.context().scratch_bytes();
  };
  EXPECT_GT(scratch_after("layout-grid"), 0);
  EXPECT_EQ(scratch_after("reduce"), 0);
}

/// The arithmetic probes share their shapes, which are slow to compile, so they take them in turn.
TEST(Shapes, AllComputeTheRightAnswer) {
  std::size_t turn = 0;
  const gpu::Device device;
  bench::Workbench bench(device, small_budget, 2);
  for (const bench::Definition& entry : bench::catalogue()) {
    if (!std::ranges::all_of(entry.needs, [&](Feature f) { return device.adapter().has(f); }))
      continue;
    for (const bench::KernelVariant& kernel : std::span(entry.kernels).subspan(1)) {
      if (kernel.shape.contains("chains") && ++turn % 4 != 0) continue;
      EXPECT_NO_THROW(kernel.job(bench, 5).check()) << entry.id;
    }
  }
}

TEST(Entries, AreUniqueAndExplained) {
  std::set<std::pair<std::string, measure::Fields>> ids;
  for (const bench::Definition& entry : bench::catalogue()) {
    EXPECT_TRUE(ids.emplace(entry.id, entry.params).second) << entry.id;
    for (const std::string& text :
         {entry.group, entry.unit, entry.summary, entry.counted, entry.checked}) {
      EXPECT_FALSE(text.empty()) << entry.id;
    }
  }
}

/// A benchmark that claims to take `ns_per_unit`, and calls `check` to check.
bench::KernelVariant pretend(double ns_per_unit, const std::function<void()>& check = [] {}) {
  return {.shape = {{"ns_per_unit", ns_per_unit}},
          .job = [=](bench::Workbench&, std::uint64_t size) {
            const double ns = ns_per_unit * static_cast<double>(size);
            return bench::Job{.work = static_cast<double>(size),
                              .run = [=] { return measure::Timing{ns, ns}; },
                              .check = check};
          }};
}

TEST(Run, KeepsTheFastestShape) {
  const std::vector<bench::Definition> one{
      {.id = "one", .kernels = {pretend(8), pretend(2), pretend(4)}}};
  measure::Row row;
  bench::run(Context(), one, {.memory_budget = small_budget}, measure::Clock::steady(),
             {.finished = [&](std::size_t, const measure::Row& finished) { row = finished; }});
  EXPECT_EQ(row.tuned.at("ns_per_unit"), measure::Field(2.0));
  EXPECT_DOUBLE_EQ(row.figures().value_or(measure::Figures{}).value, 0.5e9);
}

TEST(Run, ChecksAgainAfterTheLastSample) {
  int checks = 0;
  const auto fails_later = [&] {
    if (++checks == 2) throw Error(ErrorCode::device_incorrect, "gone bad");
  };
  const measure::Row row =
      run_quickly(Context(), {{.id = "one", .kernels = {pretend(1, fails_later)}}}).front();
  EXPECT_EQ(row.status, Status::wrong);
  EXPECT_FALSE(row.figures());
}

TEST(Run, AShaderThatDoesNotCompileIsOneRowsError) {
  const Context context({.rewrite_shader = mutate("f32-div", "b /", "b ?")});
  const auto rows = run_quickly(context, {benchmark("f32-div"), benchmark("f32-sqrt")});
  EXPECT_EQ(rows[0].status, Status::error);
  EXPECT_EQ(rows[1].status, Status::ok);
}

TEST(Run, ALostDeviceEndsIt) {
  const auto lose = [] { throw Error(ErrorCode::device_lost, "gone"); };
  EXPECT_THAT([&] { run_quickly(Context(), {{.id = "one", .kernels = {pretend(1, lose)}}}); },
              throws(ErrorCode::device_lost));
}

}  // namespace
}  // namespace gpuassay::test
