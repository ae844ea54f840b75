#include "gpuassay/gpuassay.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"

namespace gpuassay::test {
namespace {

using testing::ElementsAre;

class OneCallKernel : public OnBackend {};
GPUASSAY_ON_BACKENDS(OneCallKernel);

TEST_P(OneCallKernel, CellsAreRowMajorInThreeDimensions) {
  const Context gpu(options());
  const Kernel<std::uint32_t> place(
      gpu, {.shape = {3, 70, 11}, .body = "return (i * 70 + j) * 11 + k;"});
  EXPECT_TRUE(std::ranges::equal(gpu.download(place()), std::views::iota(0U, 3U * 70 * 11)));
}

TEST_P(OneCallKernel, TakesRangesAndItsOwnResult) {
  const Context gpu(options());
  const Kernel<float> axpy(gpu, {.inputs = {"x", "y"},
                                 .shape = {3},
                                 .constants = {{"a", -0.5}},
                                 .body = "return a * f32(x[i]) + y[i];"});
  const std::vector<std::int32_t> x{2, -4, 6};
  EXPECT_THAT(gpu.download(axpy(x, axpy(x, std::vector<float>{1, 1, 1}))), ElementsAre(-1, 5, -5));
}

TEST_P(OneCallKernel, MistakesAreNamed) {
  const Context gpu(options());
  EXPECT_THAT([&] { Kernel(gpu, {.shape = {3}, .body = "let a = 1.0;\nreturn b;"})(); },
              throws(ErrorCode::shader_compile, ":2:8"));
  EXPECT_THAT([&] { Kernel(gpu, {.inputs = {"x"}, .shape = {3}, .body = "return x[i];"})(); },
              throws(ErrorCode::invalid_argument));
  EXPECT_THAT([&] { Kernel(gpu, {.shape = {1, 1, 1, 1}, .body = "return 1;"})(); },
              throws(ErrorCode::invalid_argument));
}

}  // namespace
}  // namespace gpuassay::test
