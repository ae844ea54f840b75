// Memory must not grow with use, and an object that was moved from must not crash.
#include <unistd.h>

#include <fstream>

#include "properties.hpp"

namespace gpuassay::test {
namespace {

/// On a software device, this includes the device's memory.
double resident_mebibytes() {
  double total = 0;
  double resident = 0;
  std::ifstream("/proc/self/statm") >> total >> resident;
  return resident * static_cast<double>(getpagesize()) / (1 << 20);
}

class Memory : public OnBackend {
 protected:
  void SetUp() override {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "AddressSanitizer holds on to freed memory";
#endif
    OnBackend::SetUp();
  }
};
GPUASSAY_ON_BACKENDS(Memory);

// wgpu holds at most 16 MiB of writes, and as much again in their buffers. If it held all, each
// size here would take over 600 MiB.
TEST_P(Memory, StaysFlatOverUploadsWithNoSubmit) {
  const Context context(options());
  for (const auto& [words, uploads] : {std::pair{1000, 100000}, {250000, 1000}}) {
    const Words values(words, 1);
    for (int i = 0; i < uploads / 10; ++i) context.upload(values);
    const double before = resident_mebibytes();
    for (int i = 0; i < uploads; ++i) context.upload(values);
    EXPECT_LT(resident_mebibytes() - before, 64) << words << " words";
  }
}

TEST(Kernels, KeepOnlyTheMostRecentlyUsed) {
  int compiled = 0;
  const Context context({.rewrite_shader = [&](std::string_view name, const std::string& wgsl) {
    return compiled += name == "kernel" ? 1 : 0, wgsl;
  }});
  const auto kernel = [&](int constant) {
    return Kernel<std::int32_t>(
        context, {.shape = {1}, .constants = {{"c", constant}}, .body = "return c;"});
  };
  const auto output = context.allocate<std::int32_t>(1);
  Batch waiting(context);
  kernel(-1).into(waiting, output);
  Batch dropped(context);
  for (int constant = 0; constant < 256; ++constant) {
    kernel(0).into(dropped, output);
    kernel(constant).into(dropped, output);
  }
  EXPECT_EQ(compiled, 257);
  // Recorded work keeps a pipeline that the cache has let go.
  waiting.submit();
  EXPECT_EQ(context.download(output).front(), -1);
  kernel(0)();
  EXPECT_EQ(compiled, 257);
  kernel(-1)();
  EXPECT_EQ(compiled, 258);
}

template <class T, class Use>
void expect_refusal_after_move(T object, const Use& use) {
  const T moved = std::move(object);
  // NOLINTNEXTLINE(bugprone-use-after-move,clang-analyzer-cplusplus.Move): that is the test.
  EXPECT_THAT([&] { use(object); }, throws(ErrorCode::invalid_argument, "moved from"));
}

TEST(MovedFromObjects, ThrowAndDoNotCrash) {
  const Context context;
  const auto words = context.upload(Words{0, 0});
  expect_refusal_after_move(Batch(context), [](Batch& batch) { batch.submit(); });
  expect_refusal_after_move(Batch(context), [](Batch& batch) { batch.replay(); });
  expect_refusal_after_move(Batch(context), [&](Batch& batch) { sort(batch, words); });
  expect_refusal_after_move(context, [](const Context& gpu) { gpu.wait(); });
  expect_refusal_after_move(context, [&](const Context& gpu) { reduce(gpu, words); });
  expect_refusal_after_move(words, [&](const auto& buffer) { reduce(context, buffer); });
  expect_refusal_after_move(words, [&](const auto& buffer) { copy(context, words, buffer); });
  expect_refusal_after_move(words, [&](const auto& buffer) { context.download(buffer); });
  expect_refusal_after_move(SparseMatrix(context, {1, words, {}}),
                            [](const SparseMatrix& matrix) { matrix.rows(); });
  expect_refusal_after_move(QuantizedMatrix(context, {}, Quantization::q8_0, {0, 32}),
                            [](const QuantizedMatrix& matrix) { matrix.shape(); });
  expect_refusal_after_move(Kernel(context, {.shape = {1}, .body = "return 1;"}),
                            [](const Kernel<float>& kernel) { kernel(); });

  Batch batch(context);
  const Batch moved = std::move(batch);
  batch = Batch(context);
  EXPECT_NO_THROW(batch.submit());
}

}  // namespace
}  // namespace gpuassay::test
