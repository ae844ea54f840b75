// A sum, and the largest magnitude by an operator of our own, in one submit.
#include <gpuassay/gpuassay.hpp>

#include <iostream>
#include <vector>

int main() try {
  const gpuassay::Context gpu;
  const auto values = gpu.upload(std::vector<float>{4, -9, 7.5});
  gpuassay::Batch batch(gpu);
  const auto sum = gpuassay::reduce(batch, values);
  const auto peak = gpuassay::reduce(
      batch, values, {.op = gpuassay::CustomOperator{"max(abs(a), abs(b))", "0.0"}});
  batch.submit();
  std::cout << gpu.download(sum)[0] << ' ' << gpu.download(peak)[0] << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
