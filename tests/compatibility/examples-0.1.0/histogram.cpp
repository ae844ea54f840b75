// Counts temperatures in four bins of ten degrees. The 55 lies in none.
#include <gpuassay/gpuassay.hpp>

#include <iostream>
#include <vector>

int main() try {
  const gpuassay::Context gpu;
  const auto degrees = gpu.upload(std::vector<float>{-4, 21.5, 3, 55, -10, 28});
  const auto counts = gpuassay::histogram(gpu, degrees, {.bins = 4, .lower = -10, .width = 10});
  for (const auto count : gpu.download(counts)) std::cout << count << ' ';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
