// Two rows of weights, quantised as in a GGUF file, times a vector of ones.
#include <gpuassay/gpuassay.hpp>

#include <iostream>
#include <vector>

int main() try {
  const gpuassay::Context gpu;
  std::vector<float> weights(32, 0.5F);
  weights.resize(64, -2);
  const auto format = gpuassay::Quantization::q4_0;
  const gpuassay::QuantizedMatrix matrix(gpu, gpuassay::quantize(weights, format), format,
                                         {.rows = 2, .columns = 32});
  const auto sums = gpuassay::matvec(gpu, matrix, gpu.upload(std::vector<float>(32, 1)));
  for (const float sum : gpu.download(sums)) std::cout << sum << ' ';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
