// A row is credited with every pass of a sample, so a device that drops passes must be caught.
#include "support/benchmarks.hpp"
#include "support/errors.hpp"
#include "support/wrapped_backend.hpp"

namespace gpuassay::test {
namespace {

/// A small job of the benchmark, whose sample has three passes.
bench::Job job_of_three_passes(bench::Workbench& bench, const std::string& id) {
  const bench::KernelVariant kernel = benchmark(id).kernels.front();
  if (id == "dispatch-overhead") return kernel.job(bench, 3);
  // The `size` of these is a window. Their jobs count blocks, up to those of 4,096 passes.
  if (id.ends_with("-16kb") || id == "read-strided" || id == "cache-bandwidth")
    return kernel.job(bench, kernel.sizes(bench).max_size / 4096 * 3);
  const std::int64_t size = id.starts_with("matmul") ? 128 : id == "layout-exact" ? 1024 : 1 << 18;
  return kernel.at({{"size", size}}).job(bench, 3);
}

class RepeatedPass : public testing::TestWithParam<std::string> {};

TEST_P(RepeatedPass, IsMissedWhenDropped) {
  bool drops = false;
  const gpu::Device device(
      std::make_unique<DroppingBackend>([&](const std::string& shader, bool repeat) {
        return drops && repeat && shader != "witness";
      }),
      {});
  // `read-strided` reads a window of 64 MiB.
  bench::Workbench bench(device, GetParam() == "read-strided" ? 4 * small_budget : small_budget, 1);
  const bench::Job job = job_of_three_passes(bench, GetParam());
  job.check();
  drops = true;
  EXPECT_THAT(job.check, throws(ErrorCode::device_incorrect));
}

INSTANTIATE_TEST_SUITE_P(Of, RepeatedPass,
                         testing::Values("read-linear", "write-linear", "copy-linear",
                                         "read-gather-16kb", "write-scatter-16kb", "read-strided",
                                         "cache-bandwidth", "texture-read", "atomic-direct",
                                         "reduction-workgroup", "workgroup-64", "layout-aos",
                                         "tile-shared", "upload", "download", "dispatch-overhead",
                                         "scan", "reduce", "histogram", "sort", "select",
                                         "reduce-by-key", "top-k", "matmul", "matmul-i8",
                                         "matvec-q4", "spmv-uniform", "pagerank", "layout-exact"),
                         [](const auto& test) { return test_name(test.param); });

TEST(RepeatedPasses, ThatAreDroppedMakeTheRowWrong) {
  for (const char* id : {"copy-linear", "upload"}) {
    bench::Definition definition = benchmark(id);
    definition.kernels.front().sizes = [](const auto&) {
      return measure::SizeRange{.max_size = 1};
    };
    definition.kernels.front().job = [id](bench::Workbench& bench, std::uint64_t) {
      return job_of_three_passes(bench, id);
    };
    const measure::Row row = run_quickly(context_that_runs_one_pass(), {definition}).front();
    EXPECT_EQ(name(row.status), "wrong") << id;
    EXPECT_FALSE(row.figures());
  }
}

TEST(RepeatedPasses, AreMissedEvenIfTheWitnessIsDroppedToo) {
  const gpu::Device device(
      std::make_unique<DroppingBackend>([](const std::string&, bool repeat) { return repeat; }),
      {});
  bench::Workbench bench(device, small_budget, 1);
  EXPECT_THAT(job_of_three_passes(bench, "read-linear").check,
              throws(ErrorCode::device_incorrect, "did not run all 3 passes"));
}

/// Flips one bit in whatever the host has put into upload memory.
class DamagingBackend : public WrappedBackend {
 public:
  std::unique_ptr<backend::Buffer> create_buffer(std::uint64_t size, backend::Usage usage,
                                                 std::span<const std::byte> initial) override {
    auto buffer = WrappedBackend::create_buffer(size, usage, initial);
    if (usage == backend::Usage::upload) upload_ = buffer.get();
    return buffer;
  }

  void map(const backend::Range& range,
           const std::function<void(std::span<std::byte>)>& use) override {
    WrappedBackend::map(range, [&](std::span<std::byte> bytes) {
      use(bytes);
      if (range.buffer == upload_) bytes[200000] ^= std::byte{1};
    });
  }

 private:
  const backend::Buffer* upload_ = nullptr;
};

TEST(Upload, OfOneWrongBitIsWrong) {
  const measure::Row row =
      run_quickly(context_on(std::make_unique<DamagingBackend>()), {benchmark("upload")}).front();
  EXPECT_EQ(name(row.status), "wrong");
  EXPECT_THAT(row.reason, testing::HasSubstr("output 50000 has a wrong value"));
}

}  // namespace
}  // namespace gpuassay::test
