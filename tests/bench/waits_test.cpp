// A wait can cost 100 ms in a browser, so how many there are is part of the design.
#include <gmock/gmock.h>

#include "gpuassay/gpuassay.hpp"
#include "support/benchmarks.hpp"
#include "support/errors.hpp"
#include "support/wrapped_backend.hpp"

namespace gpuassay::test {
namespace {

/// Counts the waits. As in a browser, an error can be kept for the next wait.
class CountingBackend : public WrappedBackend {
 public:
  std::vector<backend::Compiled> compile(std::span<const backend::PipelineSource> sources,
                                         const std::function<void()>& on_compiled) override {
    ++compiles;
    return WrappedBackend::compile(sources, on_compiled);
  }
  void map(const backend::Range& range,
           const std::function<void(std::span<std::byte>)>& use) override {
    count_wait();
    WrappedBackend::map(range, use);
  }
  void wait() override {
    count_wait();
    WrappedBackend::wait();
  }

  int waits = 0;
  int compiles = 0;
  std::optional<Error> kept_error;

 private:
  void count_wait() {
    ++waits;
    if (const auto error = std::exchange(kept_error, std::nullopt)) throw Error(*error);
  }
};

class Waits : public testing::Test {
 protected:
  std::unique_ptr<CountingBackend> owned = std::make_unique<CountingBackend>();
  CountingBackend& counter = *owned;
  Context gpu = context_on(std::move(owned));
};

TEST_F(Waits, NoneIsNeededToRecordAndSubmit) {
  const auto work = [&] {
    const auto keys = gpu.upload(std::vector<std::uint32_t>{3, 1, 2});
    sort(gpu, keys);
    return reduce(gpu, exclusive_scan(gpu, keys));
  };
  work();
  counter.waits = counter.compiles = 0;
  const auto sum = work();
  EXPECT_EQ(counter.waits + counter.compiles, 0);
  EXPECT_THAT(gpu.download(sum), testing::ElementsAre(4));
  EXPECT_EQ(counter.waits, 1);
}

TEST_F(Waits, ASampleTakesOneAndSoDoesACheck) {
  bench::Workbench bench(gpu.engine().device(), small_budget, 1);
  const bench::Job job = benchmark("f32-fma-scalar").kernels.front().job(bench, 4);
  job.check();
  for (const auto& step : std::vector<std::function<void()>>{job.run, job.check}) {
    counter.waits = 0;
    step();
    EXPECT_EQ(counter.waits, 1);
  }
}

TEST_F(Waits, ARunCompilesAllItsShadersInOneCall) {
  const auto compiles_of = [&](const std::vector<bench::Definition>& benchmarks) {
    counter.compiles = 0;
    run_quickly(gpu, benchmarks);
    return counter.compiles;
  };
  compiles_of({benchmark("write-linear")});
  EXPECT_EQ(compiles_of({benchmark("f32-sqrt"), benchmark("read-linear"), benchmark("reduce")}), 1);
}

TEST_F(Waits, RaiseAnErrorThatTheBackEndKept) {
  const auto sum = reduce(gpu, gpu.upload(std::vector{1.0F}));
  counter.kept_error = Error(ErrorCode::out_of_memory, "allocating");
  EXPECT_THAT([&] { gpu.download(sum); }, throws(ErrorCode::out_of_memory, "allocating"));
  EXPECT_THAT(gpu.download(sum), testing::ElementsAre(1));
}

}  // namespace
}  // namespace gpuassay::test
