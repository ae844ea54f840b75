// The Node command: the whole of cli/.
#include "bindings/methods.hpp"
#include "cli/app.hpp"

namespace gpuassay::bindings {

Methods methods() {
  return {{"main", [](const Value& arguments) -> Value { return cli::run_app(arguments); }}};
}

}  // namespace gpuassay::bindings
