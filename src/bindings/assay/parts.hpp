// The module that measures and checks serves both the library and the page.
#pragma once

#include "bindings/options.hpp"

namespace gpuassay::bindings {

Methods library_methods();
Methods page_methods();
Methods explorer_methods();

}  // namespace gpuassay::bindings
