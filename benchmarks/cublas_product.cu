// The peer of web/benchmarks/against-cublas.js. Times one product of row-major matrices from files,
// saves it with 32-bit elements, and prints the seconds of one call.
//
//   cublas_product f16|i8 M N K plain|transposed A_FILE B_FILE PRODUCT_FILE
#include <cstdio>
#include <filesystem>
#include <fstream>

#include "cuda_tools.cuh"

namespace {

std::vector<char> contents_of(const std::string& path) {
  std::vector<char> bytes(std::filesystem::file_size(path));
  std::ifstream(path, std::ios::binary).read(bytes.data(), bytes.size());
  return bytes;
}

}  // namespace

int main(int count, char** values) try {
  using namespace peers;
  const std::vector<std::string> arguments(values, values + count);
  const bool halves = arguments.at(1) == "f16";
  const int m = std::stoi(arguments.at(2));
  const int n = std::stoi(arguments.at(3));
  const int k = std::stoi(arguments.at(4));
  const bool transposed = arguments.at(5) == "transposed";
  const Array<char> a(contents_of(arguments.at(6)));
  const Array<char> b(contents_of(arguments.at(7)));
  const Array<char> product(std::size_t{4} * m * n);

  const Blas blas;
  const float one = 1;
  const int whole_one = 1;
  const float zero = 0;
  const cudaDataType input = halves ? CUDA_R_16F : CUDA_R_8I;
  // cuBLAS is column-major, so it is given the transposed product.
  double seconds = seconds_per_call([&] {
    check(cublasGemmEx(blas.handle, transposed ? CUBLAS_OP_T : CUBLAS_OP_N, CUBLAS_OP_N, n, m, k,
                       halves ? static_cast<const void*>(&one) : &whole_one, b.data, input,
                       transposed ? k : n, a.data, input, k, &zero, product.data,
                       halves ? CUDA_R_32F : CUDA_R_32I, n,
                       halves ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
  });
  if (halves && n == 1) {
    seconds = std::min(
        seconds, seconds_per_call([&] {
          check(cublasHSSgemvStridedBatched(blas.handle, CUBLAS_OP_T, k, m, &one,
                                            reinterpret_cast<const __half*>(a.data), k, 0,
                                            reinterpret_cast<const __half*>(b.data), 1, 0, &zero,
                                            reinterpret_cast<float*>(product.data), 1, 0, 1));
        }));
  }
  std::ofstream(arguments.at(8), std::ios::binary).write(product.download().data(), product.size);
  std::printf("%.9g\n", seconds);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
