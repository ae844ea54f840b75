#include "properties.hpp"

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

TEST_P(OneCallKernel, ParametersChangeWithNoNewCompile) {
  int compiled = 0;
  const Context gpu(options([&](std::string_view name, const std::string& wgsl) {
    return compiled += name == "kernel" ? 1 : 0, wgsl;
  }));
  holds(20, [&] {
    const Floats x = any_floats(any_length(3000));
    const AnyLength length(gpu, x.size());
    const Kernel<float> line(gpu,
                             {.inputs = {"x"},
                              .shape = {x.size()},
                              .body = "return user_scaled(x[i]) + f32(offset) + f32(i % period);",
                              .declarations = "fn user_scaled(v: f32) -> f32 { return slope * v; }",
                              .parameters = {{"slope", 1.0}, {"offset", 0}, {"period", 5U}},
                              .length = length.option});
    const int slope = any_from(-9, 9);
    const int offset = any_from(-9, 9);
    Floats expected(x.size(), 99);
    const Guarded output(gpu, expected);
    for (std::size_t i = 0; i < length.used; ++i)
      expected[i] =
          static_cast<float>(slope) * x[i] + static_cast<float>(offset + static_cast<int>(i % 5));
    line.with({{"slope", slope}, {"offset", offset}}).into(gpu, output.buffer(), x);
    RC_ASSERT(std::ranges::equal(output.read(), expected));
  });
  EXPECT_EQ(compiled, 1);
}

TEST_P(OneCallKernel, InPlaceEveryCellSeesTheOldElements) {
  const Context gpu(options());
  holds(40, [&] {
    const Words old = any_words(any_length(3000));
    const auto [body, reverses] = *rc::gen::element(
        std::pair{"return x[i] + 2u * y[i];", false},
        std::pair{"return x[i] + 2u * y[last - i];", true},
        std::pair{
            "let own = x[i]; let other = last - i; { let i = other; return own + 2u * y[i]; }",
            true});
    const Kernel<std::uint32_t> kernel(
        gpu, {.inputs = {"x", "y"},
              .shape = {old.size()},
              .body = body,
              .parameters = {{"last", std::max<std::size_t>(old.size(), 1) - 1}}});
    Words expected(old.size());
    for (std::size_t i = 0; i < old.size(); ++i)
      expected[i] = old[i] + 2 * old[reverses ? old.size() - 1 - i : i];
    const Guarded y(gpu, old);
    kernel.into(gpu, y.buffer(), any_flag() ? y.buffer() : gpu.upload(old), y.buffer());
    RC_ASSERT(same_bits(y.read(), expected));
  });
}

TEST(OneCallKernels, RefuseOnlyTheNamesThatAnIndexWouldHide) {
  const Context gpu;
  const auto hidden = [](const std::string& name) {
    return throws(ErrorCode::invalid_argument, "cannot be named " + name);
  };
  const auto run = [&](KernelOptions options) {
    options.body = "return k;";
    return gpu.download(Kernel<std::uint32_t>(gpu, options)());
  };
  EXPECT_THAT([&] { run({.shape = {1}, .constants = {{"i", 2}}}); }, hidden("i"));
  EXPECT_THAT([&] { run({.shape = {1, 1}, .parameters = {{"j", 2}}}); }, hidden("j"));
  EXPECT_THAT([&] { run({.shape = {1, 1, 1}, .constants = {{"k", 2}}}); }, hidden("k"));
  EXPECT_THAT([&] { Kernel(gpu, {.inputs = {"i"}, .shape = {1}})(Words{1}); }, hidden("i"));
  EXPECT_THAT(run({.shape = {1, 1}, .constants = {{"k", 2}}}), ElementsAre(2));
}

TEST(OneCallKernels, RefuseAnUnknownParameterAndAValueThatDoesNotFit) {
  const Context gpu;
  const Kernel<std::uint32_t> kernel(
      gpu, {.shape = {1}, .body = "return n;", .parameters = {{"n", 1U}}});
  EXPECT_THAT([&] { kernel.with({{"m", 1}})(); },
              throws(ErrorCode::invalid_argument, "no parameter named m"));
  EXPECT_THAT([&] { kernel.with({{"n", -1}})(); },
              throws(ErrorCode::invalid_argument, "cannot hold -1"));
  EXPECT_THAT([&] { kernel.with({{"n", 0.5}})(); },
              throws(ErrorCode::invalid_argument, "cannot hold 0.5"));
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
