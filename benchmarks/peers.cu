#include <cub/cub.cuh>
#include <cusparse.h>

#include "cuda_tools.cuh"

namespace peers {
namespace {

using Word = std::uint32_t;

/// CUB's calls are made once with no scratch memory, to learn how much they need.
template <class Call>
Timed<Word> time_cub(const Words& input, std::size_t output_size, const Call& call) {
  const Array<Word> in(input);
  const Array<Word> out(output_size);
  const int count = static_cast<int>(input.size());
  std::size_t bytes = 0;
  check(call(nullptr, bytes, in.data, out.data, count));
  const Array<char> scratch(bytes);
  const double seconds =
      seconds_per_call([&] { check(call(scratch.data, bytes, in.data, out.data, count)); });
  return {seconds, out.download()};
}

/// The output has room for some arrays of `capacity` elements, and ends with the count that each
/// really has. This drops the unused room.
Timed<Word> without_room(Timed<Word> timed, std::size_t capacity) {
  const Word count = timed.output.back();
  Words used;
  for (auto array = timed.output.begin(); array + 1 < timed.output.end(); array += capacity)
    used.insert(used.end(), array, array + count);
  used.push_back(count);
  return {timed.seconds, used};
}

struct IsUnder {
  Word limit;
  __device__ bool operator()(Word value) const { return value < limit; }
};

}  // namespace

Timed<Word> copy(const Words& input) {
  const Array<Word> in(input);
  const Array<Word> out(input.size());
  const double seconds = seconds_per_call([&] {
    check(cudaMemcpyAsync(out.data, in.data, in.size * 4, cudaMemcpyDeviceToDevice, stream));
  });
  return {seconds, out.download()};
}

Timed<Word> reduce(const Words& input) {
  return time_cub(input, 1,
                  [](void* scratch, std::size_t& bytes, const Word* in, Word* out, int count) {
                    return cub::DeviceReduce::Sum(scratch, bytes, in, out, count, stream);
                  });
}

Timed<Word> exclusive_scan(const Words& input) {
  return time_cub(input, input.size(),
                  [](void* scratch, std::size_t& bytes, const Word* in, Word* out, int count) {
                    return cub::DeviceScan::ExclusiveSum(scratch, bytes, in, out, count, stream);
                  });
}

Timed<Word> histogram(const Words& input) {
  return time_cub(input, 256,
                  [](void* scratch, std::size_t& bytes, const Word* in, Word* out, int count) {
                    return cub::DeviceHistogram::HistogramEven(scratch, bytes, in, out, 257, 0, 256,
                                                               count, stream);
                  });
}

Timed<Word> sort(const Words& input) {
  return time_cub(input, input.size(),
                  [](void* scratch, std::size_t& bytes, const Word* in, Word* out, int count) {
                    return cub::DeviceRadixSort::SortKeys(scratch, bytes, in, out, count, 0, 32,
                                                          stream);
                  });
}

Timed<Word> sort_pairs(const Words& keys, const Words& values) {
  const Array<Word> moved(values);
  return time_cub(keys, 2 * keys.size(),
                  [&](void* scratch, std::size_t& bytes, const Word* in, Word* out, int count) {
                    return cub::DeviceRadixSort::SortPairs(scratch, bytes, in, out, moved.data,
                                                           out + count, count, 0, 32, stream);
                  });
}

Timed<Word> sort_wide(const Words& input) {
  return time_cub(input, input.size(),
                  [](void* scratch, std::size_t& bytes, const Word* in, Word* out, int count) {
                    return cub::DeviceRadixSort::SortKeys(
                        scratch, bytes, reinterpret_cast<const std::uint64_t*>(in),
                        reinterpret_cast<std::uint64_t*>(out), count / 2, 0, 64, stream);
                  });
}

Timed<Word> select_under(const Words& input, Word limit) {
  const auto call = [=](void* scratch, std::size_t& bytes, const Word* in, Word* out, int count) {
    return cub::DeviceSelect::If(scratch, bytes, in, out, out + count, count, IsUnder{limit},
                                 stream);
  };
  return without_room(time_cub(input, input.size() + 1, call), input.size());
}

Timed<Word> sum_by_key(const Words& keys, const Words& values) {
  const Array<Word> terms(values);
  const auto call = [&](void* scratch, std::size_t& bytes, const Word* in, Word* out, int count) {
    return cub::DeviceReduce::ReduceByKey(scratch, bytes, in, out, terms.data, out + count,
                                          out + 2 * count, cuda::std::plus<>(), count, stream);
  };
  return without_room(time_cub(keys, 2 * keys.size() + 1, call), keys.size());
}

Timed<Word> segmented_sum(const Words& values, const Words& offsets) {
  const Array<Word> starts(offsets);
  return time_cub(values, offsets.size() - 1,
                  [&](void* scratch, std::size_t& bytes, const Word* in, Word* out, int) {
                    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, in, out, starts.size - 1,
                                                           starts.data, starts.data + 1, stream);
                  });
}

Timed<float> matmul(const Floats& a, const Floats& b, int side) {
  const Array<float> left(a);
  const Array<float> right(b);
  const Array<float> product(a.size());
  const Blas blas;
  const float one = 1;
  const float zero = 0;
  // cuBLAS is column-major, so it is given the transposed product.
  const double seconds = seconds_per_call([&] {
    check(cublasSgemm(blas.handle, CUBLAS_OP_N, CUBLAS_OP_N, side, side, side, &one, right.data,
                      side, left.data, side, &zero, product.data, side));
  });
  return {seconds, product.download()};
}

Timed<float> spmv(const HostCsr& matrix, const Floats& x) {
  const Array<Word> offsets(matrix.offsets);
  const Array<Word> columns(matrix.columns);
  const Array<float> weights(matrix.weights);
  const Array<float> in(x);
  const Array<float> out(offsets.size - 1);
  cusparseHandle_t handle = nullptr;
  cusparseDnVecDescr_t in_vector = nullptr;
  cusparseDnVecDescr_t out_vector = nullptr;
  check(cusparseCreate(&handle));
  check(cusparseSetStream(handle, stream));
  check(cusparseCreateDnVec(&in_vector, in.size, in.data, CUDA_R_32F));
  check(cusparseCreateDnVec(&out_vector, out.size, out.data, CUDA_R_32F));
  const float one = 1;
  const float zero = 0;
  double best = INFINITY;
  for (const cusparseSpMVAlg_t algorithm : {CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2}) {
    cusparseSpMatDescr_t csr = nullptr;
    check(cusparseCreateCsr(&csr, out.size, in.size, columns.size, offsets.data, columns.data,
                            weights.data, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                            CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    const auto with = [&](auto function, auto last) {
      check(function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, csr, in_vector, &zero,
                     out_vector, CUDA_R_32F, algorithm, last));
    };
    std::size_t bytes = 0;
    with(cusparseSpMV_bufferSize, &bytes);
    const Array<char> scratch(bytes);
    with(cusparseSpMV_preprocess, scratch.data);
    best = std::min(best, seconds_per_call([&] { with(cusparseSpMV, scratch.data); }));
    cusparseDestroySpMat(csr);
  }
  cusparseDestroyDnVec(in_vector);
  cusparseDestroyDnVec(out_vector);
  cusparseDestroy(handle);
  return {best, out.download()};
}

}  // namespace peers
