#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include "gpuassay/context.hpp"

namespace gpuassay::test {

/// Runs a test on each back end. One that is missing skips it, except in CI.
class OnBackend : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    for (const AdapterInfo& adapter : list_adapters()) {
      if (adapter.backend == GetParam() && adapter.runs_compute()) return;
    }
    ASSERT_EQ(std::getenv("CI"), nullptr) << "CI must have the " << name(GetParam()) << " back end";
    GTEST_SKIP() << "no " << name(GetParam()) << " adapter that runs compute; for gl on Debian, "
                 << "install libegl1, libegl-mesa0 and libgl1-mesa-dri";
  }

  static ContextOptions options(ShaderRewriter rewriter = {}) {
    const bool default_limits = std::getenv("GPUASSAY_TEST_DEFAULT_LIMITS") != nullptr;
    return {.adapter = {.backend = GetParam(), .default_limits = default_limits},
            .rewrite_shader = std::move(rewriter)};
  }
};

#define GPUASSAY_ON_BACKENDS(suite)                                                  \
  INSTANTIATE_TEST_SUITE_P(On, suite, testing::Values(Backend::vulkan, Backend::gl), \
                           [](const auto& test) { return std::string(name(test.param)); })

}  // namespace gpuassay::test
