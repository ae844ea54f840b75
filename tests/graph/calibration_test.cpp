// Calibration must check the very layout that it timed.
#include "gpuassay/gpuassay.hpp"
#include "support/errors.hpp"
#include "support/mutation.hpp"
#include "support/wrapped_backend.hpp"

namespace gpuassay::test {
namespace {

void calibrate_on(const Context& context) { calibrate_layout(context, {.sizes = {300}}); }

TEST(LayoutCalibration, PassesOnASoundDeviceInEitherDimension) {
  for (const unsigned dimensions : {2, 3})
    EXPECT_EQ(calibrate_layout(Context(), {{2, 65, 3000}, dimensions}).sizes.size(), 3);
}

TEST(LayoutCalibration, SeesAFaultInAnyStageOfAnIteration) {
  for (const auto& fault : {std::pair{"attraction + body.w", "0.9 * attraction + body.w"},
                            {"+ p.gravity * down", "- p.gravity * down"},
                            {"bodies[i] = packed(moved, body.w);", ""}}) {
    const Context context({.rewrite_shader = [&](std::string_view name, std::string wgsl) {
      return mutate(std::string(name), fault.first, fault.second)(name, std::move(wgsl));
    }});
    EXPECT_THAT([&] { calibrate_on(context); },
                throws(ErrorCode::device_incorrect, "differs from the host's"))
        << fault.first;
  }
}

TEST(LayoutCalibration, SeesThatATimedIterationWasDropped) {
  int iterations = 0;
  const Context context =
      context_on(std::make_unique<DroppingBackend>([&](const std::string& shader, bool) {
        return shader.ends_with("speed") && ++iterations == 2;
      }));
  EXPECT_THAT([&] { calibrate_on(context); }, throws(ErrorCode::device_incorrect, "iterations"));
}

}  // namespace
}  // namespace gpuassay::test
