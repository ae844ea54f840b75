#include "gpu/choose_adapter.hpp"

#include "gpu/device.hpp"
#include "support/errors.hpp"

namespace gpuassay::test {
namespace {

using enum AdapterType;
using Backend::gl, Backend::metal, Backend::vulkan;

std::size_t chosen(const AdapterChoice& choice) {
  const std::vector<AdapterInfo> adapters{{0, "llvmpipe (LLVM 15)", vulkan, cpu},
                                          {1, "Intel Iris", vulkan, integrated},
                                          {2, "NVIDIA RTX 4090", vulkan, discrete},
                                          {.index = 3,
                                           .name = "NVIDIA old",
                                           .backend = gl,
                                           .type = discrete,
                                           .limits = {.workgroups_per_dimension = 0}},
                                          {4, "softpipe", gl, cpu}};
  return gpu::choose_adapter(adapters, choice).index;
}

TEST(ChooseAdapter, PrefersTheBestHardwareThatRunsCompute) {
  EXPECT_EQ(chosen({}), 2U);
  EXPECT_EQ(chosen({.backend = gl}), 4U);
}

TEST(ChooseAdapter, TakesAnIndexOrPartOfAName) {
  EXPECT_EQ(chosen({"1"}), 1U);
  EXPECT_EQ(chosen({"iRIS"}), 1U);
  EXPECT_EQ(chosen({"4090"}), 2U);
  EXPECT_EQ(chosen({"nvidia", vulkan}), 2U);
}

TEST(ChooseAdapter, RefusesWithTheCause) {
  EXPECT_THAT([] { chosen({"nvidia"}); }, throws(ErrorCode::invalid_argument, "several"));
  EXPECT_THAT([] { chosen({"radeon"}); }, throws(ErrorCode::invalid_argument, "1: Intel Iris"));
  EXPECT_THAT([] { chosen({"15"}); }, throws(ErrorCode::invalid_argument, "no adapter matches"));
  EXPECT_THAT([] { chosen({"3"}); }, throws(ErrorCode::unsupported, "cannot run compute"));
  EXPECT_THAT([] { chosen({.backend = metal}); }, throws(ErrorCode::no_adapter, "metal"));
  EXPECT_THAT([] { chosen({"0", {}, true}); }, throws(ErrorCode::no_adapter, "software"));
  EXPECT_THAT([] { gpu::choose_adapter({}, {}); }, throws(ErrorCode::no_adapter, "install"));
}

}  // namespace
}  // namespace gpuassay::test
