// Times each primitive beside NVIDIA's on the same input, and prints a Markdown table. A row is
// printed only if the two outputs are equal.
#include <fmt/format.h>

#include <chrono>
#include <limits>

#include "gpu/stopwatch.hpp"
#include "graphs.hpp"
#include "inputs.hpp"
#include "primitives/algorithms.hpp"
#include "primitives/engine.hpp"

namespace {

using namespace gpuassay;
using peers::Words;

class Comparison {
 public:
  explicit Comparison(Context context) : context_(std::move(context)) {}

  /// Ours against `peer`. Returns our seconds.
  template <class T, class Request>
  double row(std::string_view work, std::string_view peer_name, const peers::Timed<T>& peer,
             const Request& request, std::uint64_t input_bytes) const {
    const gpu::Device& device = context_.engine().checked_device();
    const gpu::Bytes output = device.upload(Words(peer.output.size(), gpu::poison));
    primitives::ScratchPool scratch;
    primitives::Recorder recorder(device, scratch);
    for (int call = 0; call < peers::calls_per_run; ++call) record(recorder, request, output);
    const gpu::Stopwatch stopwatch(device);
    double seconds = std::numeric_limits<double>::infinity();
    for (int run = 0; run < peers::runs; ++run) {
      const gpu::Elapsed elapsed = stopwatch.time(recorder.commands);
      seconds = std::min(
          seconds, elapsed.timestamp_ns.value_or(elapsed.wall_ns) * 1e-9 / peers::calls_per_run);
    }
    if (device.download<T>(output) != peer.output) {
      throw Error(ErrorCode::device_incorrect, fmt::format("{}: the outputs differ", work));
    }
    fmt::print("| {} | {:.1f} | {} | {:.1f} | {:.2f}× | {:.2f}% |\n", work, seconds * 1e6,
               peer_name, peer.seconds * 1e6, peer.seconds / seconds,
               100.0 * static_cast<double>(scratch.bytes()) / static_cast<double>(input_bytes));
    std::fflush(stdout);
    return seconds;
  }

  void streaming(int scale) const {
    const auto name = [&](std::string_view work) {
      return fmt::format("{}, 2^{} u32", work, scale);
    };
    const Words words = inputs::words(std::size_t{1} << scale);
    const gpu::Bytes input = context_.upload(words).bytes();
    row(name("reduce"), "CUB", peers::reduce(words), detail::Reduce{.input = input}, input.size);
    auto scanned = peers::exclusive_scan(words);
    row(name("scan"), "CUB", scanned, detail::Scan{.input = input}, input.size);
    scanned.seconds = peers::copy(words).seconds;
    row(name("scan"), "a copy by cudaMemcpy", scanned, detail::Scan{.input = input}, input.size);
    const Words bytes = inputs::words(words.size(), 0xff);
    row(name("histogram") + ", 256 bins", "CUB", peers::histogram(bytes),
        detail::Histogram{.bins = 256, .width_bits = 1, .input = context_.upload(bytes).bytes()},
        input.size);
  }

  void sort(int scale, int bits) const {
    const Words keys = inputs::words(std::size_t{1} << scale, ~0U >> (32 - bits));
    row(fmt::format("sort, 2^{} u32 keys{}", scale,
                    bits < 32 ? fmt::format(" under 2^{}", bits) : ""),
        "CUB", peers::sort(keys), detail::Sort{.keys = context_.upload(keys).bytes()},
        keys.size() * 4);
  }

  void matmul(std::uint32_t side) const {
    const peers::Floats a = inputs::floats(std::size_t{side} * side, 5);
    const peers::Floats b = inputs::floats(a.size(), 6);
    row(fmt::format("matmul, {}³ f32", side), "cuBLAS", peers::matmul(a, b, static_cast<int>(side)),
        detail::Matmul{detail::Operands::f32,
                       {side, side, side},
                       context_.upload(a).bytes(),
                       context_.upload(b).bytes()},
        a.size() * 8);
  }

  void spmv(int scale, bool rmat) const {
    const peers::HostCsr host = inputs::matrix(scale, rmat);
    const peers::Floats x = inputs::floats(host.offsets.size() - 1, 7);
    const Csr csr{gpu::word(x.size()), context_.upload(host.offsets), context_.upload(host.columns),
                  context_.upload(host.weights)};
    SparseMatrix matrix(context_, csr);  // Compiles the kernels that planning uses.
    context_.wait();
    const auto start = std::chrono::steady_clock::now();
    matrix = SparseMatrix(context_, csr);
    context_.wait();
    const std::chrono::duration<double, std::milli> planning =
        std::chrono::steady_clock::now() - start;

    const std::string work =
        fmt::format("SpMV, 2^{} entries, {}", scale + 4, rmat ? "R-MAT" : "uniform");
    const auto peer = peers::spmv(host, x);
    primitives::Spmv request{&matrix.plan(), context_.upload(x).bytes()};
    row(fmt::format("{} (planned in {:.1f} ms)", work, planning.count()), "cuSPARSE", peer, request,
        host.columns.size() * 8);
    request.options.method = SpmvMethod::thread_per_row;
    if (rmat) row(work + ", a thread per row", "cuSPARSE", peer, request, host.columns.size() * 8);
  }

 private:
  Context context_;
};

}  // namespace

int main(int argc, char** argv) try {
  const Context context({.adapter = {.index_or_name = "NVIDIA", .backend = Backend::vulkan}});
  fmt::print("{}, driver {}\n\n", context.adapter().name, context.adapter().driver);
  if (argc > 1 && std::string_view(argv[1]) == "graphs") {
    time_graphs(context, 22);
    return 0;
  }
  fmt::print(
      "| work | ours, µs | peer | peer, µs | our speed | scratch |\n| --- | --- | --- | --- | --- "
      "| --- |\n");
  const Comparison compare(context);
  compare.streaming(28);
  compare.sort(26, 32);
  compare.sort(26, 10);
  compare.matmul(4096);
  compare.spmv(22, false);
  compare.spmv(22, true);
  compare.streaming(20);
  compare.sort(20, 32);
  compare.matmul(512);
  compare.spmv(16, false);
  compare.spmv(16, true);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
