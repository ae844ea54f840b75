// Times each primitive beside NVIDIA's on the same input, and prints a Markdown table. A row is
// printed only if the two outputs are equal.
#include <fmt/format.h>

#include <chrono>
#include <limits>
#include <ranges>

#include "gpu/stopwatch.hpp"
#include "graphs.hpp"
#include "inputs.hpp"
#include "primitives/algorithms.hpp"
#include "primitives/engine.hpp"

namespace {

using namespace gpuassay;
using peers::Words;
using primitives::Recorder;

class Comparison {
 public:
  explicit Comparison(Context context) : context_(std::move(context)) {}

  /// Prints our time for what `add_call` records beside the peer's, and returns ours. One call must
  /// leave the peer's output in `outputs`, one after the other.
  template <class T>
  double row(std::string_view work, std::string_view peer_name, const peers::Timed<T>& peer,
             const std::function<void(Recorder&)>& add_call, const std::vector<gpu::Bytes>& outputs,
             std::uint64_t input_bytes) const {
    const gpu::Device& device = context_.engine().checked_device();
    double seconds = std::numeric_limits<double>::infinity();
    primitives::ScratchPool scratch;
    Recorder recorder(device, scratch);
    add_call(recorder);
    device.submit(recorder.commands);
    std::vector<T> found;
    for (const gpu::Bytes& output : outputs) {
      const std::vector<T> part = device.download<T>(output);
      found.insert(found.end(), part.begin(), part.end());
    }
    if (found != peer.output)
      throw Error(ErrorCode::device_incorrect, fmt::format("{}: the outputs differ", work));

    for (int call = 1; call < peers::calls_per_run; ++call) add_call(recorder);
    const gpu::Stopwatch stopwatch(device);
    peers::warm_up([&] { stopwatch.time(recorder.commands); });
    for (int run = 0; run < peers::runs; ++run) {
      const gpu::Elapsed elapsed = stopwatch.time(recorder.commands);
      seconds = std::min(
          seconds, elapsed.timestamp_ns.value_or(elapsed.wall_ns) * 1e-9 / peers::calls_per_run);
    }
    fmt::print("| {} | {:.1f} | {} | {:.1f} | {:.2f}× | {:.2f}% |\n", work, seconds * 1e6,
               peer_name, peer.seconds * 1e6, peer.seconds / seconds,
               100.0 * static_cast<double>(scratch.bytes()) / static_cast<double>(input_bytes));
    std::fflush(stdout);
    return seconds;
  }

  /// The same for a request that has one output.
  template <class T, class Request>
  double row(std::string_view work, std::string_view peer_name, const peers::Timed<T>& peer,
             const Request& request, std::uint64_t input_bytes) const {
    const gpu::Bytes output = poisoned(peer.output.size());
    return row(
        work, peer_name, peer, [&](Recorder& recorder) { record(recorder, request, output); },
        {output}, input_bytes);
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

  void sort_pairs(int scale) const {
    const Words keys = inputs::words(std::size_t{1} << scale);
    Words values(keys.size());
    std::iota(values.begin(), values.end(), 0);
    const gpu::Bytes sorted = poisoned(keys.size());
    const gpu::Bytes moved = uploaded(values);
    const detail::Sort request{.keys = uploaded(keys), .values = moved};
    row(
        fmt::format("sort, 2^{} u32 keys with values", scale), "CUB",
        peers::sort_pairs(keys, values),
        [&](Recorder& recorder) { record(recorder, request, sorted); }, {sorted, moved},
        keys.size() * 8);
  }

  void sort_wide(int scale) const {
    const Words words = inputs::words(std::size_t{2} << scale);
    row(fmt::format("sort, 2^{} u64 keys", scale), "CUB", peers::sort_wide(words),
        detail::Sort{.options = {.end_bit = 64}, .keys = uploaded(words), .wide = true},
        words.size() * 4);
  }

  void select(int scale) const {
    const Words words = inputs::words(std::size_t{1} << scale);
    const auto peer = peers::select_under(words, 1U << 31);
    const gpu::Bytes output = poisoned(words.size());
    const gpu::Bytes count = poisoned(1);
    const detail::Select request{.criterion = Predicate{"x < limit", {{"limit", 1U << 31}}},
                                 .input = uploaded(words),
                                 .count = count};
    row(
        fmt::format("select, half of 2^{} u32", scale), "CUB", peer,
        [&](Recorder& recorder) { record(recorder, request, output); },
        {output.slice(0, peer.output.back(), 4), count}, words.size() * 4);
  }

  void reduce_by_key(int scale, std::uint32_t run) const {
    const Words keys = inputs::runs(std::size_t{1} << scale, run);
    const Words values = inputs::words(keys.size());
    const auto peer = peers::sum_by_key(keys, values);
    const detail::ReduceByKey request{.keys = uploaded(keys), .values = uploaded(values)};
    const detail::RunBytes runs{poisoned(keys.size()), poisoned(keys.size()), poisoned(1)};
    const std::uint32_t count = peer.output.back();
    row(
        fmt::format("reduce by key, 2^{} u32 in runs of about {}", scale, run), "CUB", peer,
        [&](Recorder& recorder) { record(recorder, request, runs); },
        {runs.keys.slice(0, count, 4), runs.values.slice(0, count, 4), runs.count},
        keys.size() * 8);
  }

  void segmented_reduce(int scale, int segments_scale) const {
    const Words values = inputs::words(std::size_t{1} << scale);
    const Words offsets = inputs::skewed_offsets(1U << scale, 1U << segments_scale);
    row(fmt::format("segmented reduce, 2^{} u32 in 2^{} skewed segments", scale, segments_scale),
        "CUB", peers::segmented_sum(values, offsets),
        detail::Segmented{.values = uploaded(values), .offsets = uploaded(offsets)},
        values.size() * 4);
  }

  /// CUB has no top-k, so the answer is the host's, and the time to beat is that of reading the
  /// input once.
  void top_k(int scale, std::uint32_t k) const {
    const Words words = inputs::words(std::size_t{1} << scale);
    const gpu::Bytes input = uploaded(words);
    peers::Timed<std::uint32_t> peer{
        row(fmt::format("reduce, 2^{} u32", scale), "CUB", peers::reduce(words),
            detail::Reduce{.input = input}, input.size),
        Words(k)};
    std::ranges::partial_sort_copy(std::views::iota(0U, 1U << scale), peer.output,
                                   [&](std::uint32_t a, std::uint32_t b) {
                                     return std::pair(words[b], a) < std::pair(words[a], b);
                                   });
    for (std::uint32_t i = 0; i < k; ++i) peer.output.push_back(words[peer.output[i]]);
    const detail::RankedBytes best{poisoned(k), poisoned(k)};
    row(
        fmt::format("top {} of 2^{} u32", k, scale), "our `reduce`", peer,
        [&](Recorder& recorder) { record(recorder, detail::TopK{.k = k, .input = input}, best); },
        {best.indices, best.values}, input.size);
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
    // All the plans are kept, so that each must allocate its own memory.
    std::vector<SparseMatrix> matrices;
    std::chrono::duration<double, std::milli> planning = std::chrono::hours(1);
    for (int run = 0; run < peers::runs; ++run) {
      context_.wait();
      const auto start = std::chrono::steady_clock::now();
      matrices.emplace_back(context_, csr);
      context_.wait();
      planning = std::min<decltype(planning)>(planning, std::chrono::steady_clock::now() - start);
    }
    const SparseMatrix& matrix = matrices.back();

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
  gpu::Bytes uploaded(const Words& words) const { return context_.upload(words).bytes(); }
  gpu::Bytes poisoned(std::size_t words) const { return uploaded(Words(words, gpu::poison)); }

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
  compare.sort_pairs(26);
  compare.sort_wide(26);
  compare.select(26);
  for (const std::uint32_t run : {2, 16, 512}) compare.reduce_by_key(26, run);
  for (const int segments : {22, 14}) compare.segmented_reduce(26, segments);
  compare.top_k(26, 100);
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
