#pragma once

#include "measure/fields.hpp"
#include "reflect/source.hpp"

namespace gpuassay::tune {

/// Fills in an Inja template. A mistake in the template, or work past its limits, throws
/// invalid_argument with the line.
reflect::Source render_template(const std::shared_ptr<const reflect::File>& file,
                                const measure::Fields& values);

}  // namespace gpuassay::tune
