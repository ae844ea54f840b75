#pragma once

#include <nlohmann/json_fwd.hpp>

#include "gpu/user_code.hpp"

namespace gpuassay::gpu {

/// The WGSL of a user's code, with `values` filled in if the code is a template. A mistake in the
/// template, or loops past the limit, throw invalid_argument.
Rendered render_user_code(const UserCode& code, const nlohmann::json& values);

}  // namespace gpuassay::gpu
