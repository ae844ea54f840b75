// A matrix multiply from the WGSL for one cell.
#include <gpuassay/gpuassay.hpp>

#include <iostream>

int main() try {
  const gpuassay::Context context;
  const gpuassay::Kernel<float> multiply(context, {.inputs = {"a", "b"},
                                                   .shape = {2, 2},
                                                   .constants = {{"depth", 3}, {"columns", 2}},
                                                   .body = R"(
    var sum = 0.0;
    for (var d = 0u; d < depth; d++) { sum += a[i * depth + d] * b[d * columns + j]; }
    return sum;)"});
  const std::vector<float> values{1, 2, 3, 4, 5, 6};
  for (const float cell : context.download(multiply(values, values))) std::cout << cell << ' ';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
