// The same six numbers, as a 2 by 3 matrix times a 3 by 2 one.
#include <gpuassay/gpuassay.hpp>

#include <iostream>
#include <vector>

int main() try {
  const gpuassay::Context gpu;
  const auto numbers = gpu.upload(std::vector<float>{1, 2, 3, 4, 5, 6});
  const auto product = gpuassay::matmul(gpu, numbers, numbers, {.m = 2, .n = 2, .k = 3});
  for (const float element : gpu.download(product)) std::cout << element << ' ';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
