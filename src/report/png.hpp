#pragma once

#include <span>
#include <string>

namespace gpuassay::report {

/// The PNG file of a picture, whose `pixels` have a byte each for red, green and blue.
std::string png_of(std::span<const unsigned char> pixels, unsigned width, unsigned height);

}  // namespace gpuassay::report
