// Ranks players by score, highest first. Those with equal scores keep their order.
#include <gpuassay/gpuassay.hpp>

#include <iostream>
#include <vector>

int main() try {
  const gpuassay::Context gpu;
  const auto scores = gpu.upload(std::vector<float>{7.5, -1, 9, 7.5});
  const auto players = gpu.upload(std::vector<int>{0, 1, 2, 3});
  gpuassay::sort_by_key(gpu, scores, players, {.descending = true});
  for (const int player : gpu.download(players)) std::cout << player << ' ';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
