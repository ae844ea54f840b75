#include "report/png.hpp"

#include <lodepng.h>

#include "gpuassay/error.hpp"

namespace gpuassay::report {

std::string png_of(std::span<const unsigned char> pixels, unsigned width, unsigned height) {
  std::vector<unsigned char> file;
  if (const unsigned error = lodepng::encode(file, pixels.data(), width, height, LCT_RGB);
      error != 0)
    throw Error(ErrorCode::io, lodepng_error_text(error));
  return {file.begin(), file.end()};
}

}  // namespace gpuassay::report
