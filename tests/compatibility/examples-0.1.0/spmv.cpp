// A sparse matrix with an empty middle row, times a vector.
#include <gpuassay/gpuassay.hpp>

#include <iostream>
#include <vector>

int main() try {
  const gpuassay::Context gpu;
  const gpuassay::SparseMatrix matrix(gpu, {.columns = 2,
                                            .row_offsets = gpu.upload(std::vector{0U, 2U, 2U, 3U}),
                                            .column_indices = gpu.upload(std::vector{0U, 1U, 1U}),
                                            .weights = gpu.upload(std::vector<float>{1, 2, 3})});
  const auto product = gpuassay::spmv(gpu, matrix, gpu.upload(std::vector<float>{10, 100}));
  for (const float element : gpu.download(product)) std::cout << element << ' ';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
