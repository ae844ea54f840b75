#include "report/png.hpp"

#include "base/web/host.hpp"

namespace gpuassay::report {

std::string png_of(std::span<const unsigned char> pixels, unsigned width, unsigned height) {
  return base::host::attached(
      base::host::call("encodePng", {{"pixels", base::host::place_of(std::as_bytes(pixels))},
                                     {"width", width},
                                     {"height", height}}));
}

}  // namespace gpuassay::report
