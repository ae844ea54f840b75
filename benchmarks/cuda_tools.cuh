// Device arrays and timing for the programs that run NVIDIA's libraries.
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <stdexcept>
#include <string>

#include "peers.hpp"

namespace peers {

/// Success is 0 in all three libraries.
inline void check(int status) {
  if (status != 0) throw std::runtime_error("a CUDA call failed with " + std::to_string(status));
}

template <class T>
struct Array {
  explicit Array(std::size_t count) : size(count) { check(cudaMalloc(&data, size * sizeof(T))); }
  explicit Array(const std::vector<T>& values) : Array(values.size()) {
    check(cudaMemcpy(data, values.data(), size * sizeof(T), cudaMemcpyHostToDevice));
  }
  Array(const Array&) = delete;
  ~Array() { cudaFree(data); }

  std::vector<T> download() const {
    std::vector<T> values(size);
    check(cudaMemcpy(values.data(), data, size * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

  T* data = nullptr;
  std::size_t size;
};

inline const cudaStream_t stream = cudaStreamPerThread;

/// `run` queues `calls_per_run` calls.
inline double best_of_runs(const std::function<void()>& run) {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  warm_up([&] {
    run();
    check(cudaStreamSynchronize(stream));
  });
  float best = INFINITY;
  for (int i = 0; i < runs; ++i) {
    run();  // Keeps the device busy while the timed run is queued.
    check(cudaEventRecord(start, stream));
    run();
    check(cudaEventRecord(stop, stream));
    check(cudaEventSynchronize(stop));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    best = std::min(best, milliseconds);
  }
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  return best * 1e-3 / calls_per_run;
}

/// The faster of launching the calls one by one, and replaying them from a graph, which, like our
/// side, records them before the clock starts.
inline double seconds_per_call(const std::function<void()>& call) {
  const auto run = [&] {
    for (int i = 0; i < calls_per_run; ++i) call();
  };
  const double launched = best_of_runs(run);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  run();
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&replay, graph));
  const double replayed = best_of_runs([&] { check(cudaGraphLaunch(replay, stream)); });
  cudaGraphExecDestroy(replay);
  cudaGraphDestroy(graph);
  return std::min(launched, replayed);
}

/// A cuBLAS handle on `stream`, with ample workspace and without TF32.
struct Blas {
  Blas() {
    check(cublasCreate(&handle));
    check(cublasSetStream(handle, stream));
    check(cublasSetWorkspace(handle, workspace.data, workspace.size));
    check(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH));
  }
  ~Blas() { cublasDestroy(handle); }

  Array<char> workspace{32 << 20};
  cublasHandle_t handle = nullptr;
};

}  // namespace peers
