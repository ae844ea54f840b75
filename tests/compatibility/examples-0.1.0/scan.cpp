// Turns counts into offsets on the GPU.
#include <gpuassay/gpuassay.hpp>

#include <cstdint>
#include <iostream>
#include <vector>

int main() try {
  const gpuassay::Context gpu;
  const auto counts = gpu.upload(std::vector<std::uint32_t>{3, 1, 4, 1, 5});
  const auto offsets = gpuassay::exclusive_scan(gpu, counts);
  for (const std::uint32_t offset : gpu.download(offsets)) std::cout << offset << ' ';
  std::cout << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
