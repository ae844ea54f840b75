// Ranks the nodes of a small graph. gpuassay::read_graph gives the edges of a file.
#include <gpuassay/gpuassay.hpp>

#include <iostream>

int main() try {
  const gpuassay::Context gpu;
  const gpuassay::Graph graph(gpu, {.nodes = 3, .sources = {0, 1, 2, 2}, .targets = {2, 2, 0, 1}});
  std::cout.precision(3);
  for (const float score : gpu.download(gpuassay::pagerank(graph).scores))
    std::cout << score << ' ';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
