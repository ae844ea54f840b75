// The soak runs matmul, scan and memory patterns in turn, for a few hundredths of a second each.
// The device itself compares every answer with the expected answer, so that it never sits idle
// while the host compares.
#include "check/soak.hpp"

#include <fmt/format.h>

#include <numeric>

#include "check/soak.wgsl.hpp"
#include "check/tools.hpp"
#include "gpu/stopwatch.hpp"

namespace gpuassay::checks {
namespace {

using measure::Seconds;

constexpr std::uint64_t tile_words = 4096;
constexpr std::uint32_t max_repeats = 256;

/// The result of comparing one answer. It matches `Verdict` in soak.wgsl.
struct Judged {
  std::uint32_t right, wrong, index, found, expected;
};

/// One kind of work in the soak, and its results so far. A slice is one timed submit of several
/// repeats, and a stretch is the run of slices that makes one point of the timeline.
class Load {
 public:
  /// Appends the commands of one repeat, which writes its verdict to element `slot` of `verdicts`.
  using Repeat =
      std::function<void(gpu::Commands&, const gpu::Bytes& verdicts, std::uint32_t slot)>;

  Load(std::string id, std::string unit, double work, std::uint64_t words, Repeat repeat)
      : id_(std::move(id)),
        unit_(std::move(unit)),
        work_(work),
        words_(words),
        repeat_(std::move(repeat)) {}

  std::int64_t answers() const { return answers_; }

  void run_slice(const gpu::Device& device, const gpu::Stopwatch& stopwatch) {
    const gpu::Bytes verdicts = device.allocate(repeats_, sizeof(Judged));
    gpu::Commands commands;
    for (std::uint32_t slot = 0; slot < repeats_; ++slot) repeat_(commands, verdicts, slot);
    const double seconds = stopwatch.time(commands).wall_ns * 1e-9;
    for (const Judged& judged : device.download<Judged>(verdicts)) {
      ++answers_;
      if (judged.right == words_ || wrong_++ > 0) continue;
      first_fault_ =
          judged.wrong == 0
              ? fmt::format("only {} of {} words were compared", judged.right, words_)
              : fmt::format("word {} {}, not {:#010x}", judged.index,
                            judged.found == gpu::poison ? "was never written"
                                                        : fmt::format("was {:#010x}", judged.found),
                            judged.expected);
    }
    // The first slices are short and would look like a slow start, so they do not count toward the
    // rate.
    if (answers_ == 1 || (seconds < 0.025 && repeats_ < max_repeats)) {
      repeats_ *= seconds < 0.025 ? 2 : 1;
      return;
    }
    stretch_work_ += work_ * repeats_;
    stretch_seconds_ += seconds;
  }

  void end_stretch(Seconds at) {
    if (stretch_seconds_ == 0) return;
    const double rate = std::exchange(stretch_work_, 0) / std::exchange(stretch_seconds_, 0);
    timeline_.push_back({{"at_s", at.count()},
                         {"value", rate},
                         {"unit", unit_},
                         {"answers", answers_},
                         {"wrong", wrong_}});
  }

  Check check() const {
    Check check{.found = fmt::format("{} wrong of {} answers", wrong_, answers_),
                .expected = "no wrong answer",
                .measurements = timeline_,
                .id = id_};
    check.brief = check.found;
    if (wrong_ == 0) return check;
    check.status = Verdict::fail;
    check.found += "; in the first wrong answer, " + first_fault_;
    check.meaning =
        "The device gives wrong answers under load. Suspect its memory, cooling, power or clocks.";
    return check;
  }

 private:
  std::string id_;
  std::string unit_;
  double work_;
  std::uint64_t words_;
  Repeat repeat_;
  std::uint32_t repeats_ = 1;
  std::int64_t answers_ = 0;
  std::int64_t wrong_ = 0;
  std::string first_fault_;
  double stretch_work_ = 0;
  double stretch_seconds_ = 0;
  std::vector<measure::Fields> timeline_;
};

template <class Request>
Load::Repeat repeated(const gpu::Device& device, const Request& request, const Words& expected) {
  const gpu::Bytes output = poisoned(device, expected.size());
  primitives::ScratchPool scratch;
  primitives::Recorder recorder(device, scratch);
  record(recorder, request, output);
  return [=, work = recorder.commands, answer = device.upload(expected)](
             gpu::Commands& commands, const gpu::Bytes& verdicts, std::uint32_t slot) {
    commands.insert(commands.end(), work.begin(), work.end());
    commands.emplace_back(device.prepare({wgsl::soak, {{"patterns", false}}, "soak-answer"},
                                         {slot, 0, gpu::poison}, {output, verdicts, answer},
                                         output.size / 4 / tile_words));
  };
}

Load matmul_load(const gpu::Device& device, std::uint32_t side) {
  // A's rows repeat, so the host works out only a few. Sums stay under 2^24, and so are exact.
  constexpr std::uint32_t rows = 61;
  Words a = random_words(std::size_t{rows} * side, 1, 90);
  const Words b = random_words(std::size_t{side} * side, 2, 90);
  Words product = host_product<std::uint32_t>(a, b, {rows, side, side});
  for (Words* matrix : {&a, &product}) {
    for (std::size_t i = 0; matrix->size() < b.size(); ++i) matrix->push_back((*matrix)[i]);
  }
  const detail::Matmul request{detail::Operands::f32,
                               {side, side, side},
                               device.upload(float_bits(a)),
                               device.upload(float_bits(b))};
  return {"soak-matmul", "FLOP/s", 2.0 * side * side * side, b.size(),
          repeated(device, request, float_bits(product))};
}

Load scan_load(const gpu::Device& device, std::uint64_t count) {
  Words words = random_words(base::host_size(count), 3);
  const detail::Scan request{.input = device.upload(words)};
  std::exclusive_scan(words.begin(), words.end(), words.begin(), 0U);
  return {"soak-scan", "B/s", 8.0 * static_cast<double>(count), count,
          repeated(device, request, words)};
}

/// Visits `chunks` in rotation, checking the pattern in each and writing a new one. Each pattern
/// therefore has to survive in memory while all the other work runs.
Load memory_load(const gpu::Device& device, const std::vector<gpu::Bytes>& chunks) {
  const std::uint64_t words = chunks.front().size / 4;
  return {
      "soak-memory", "B/s", 8.0 * static_cast<double>(words), words,
      [=, visits = std::uint64_t{0}](gpu::Commands& commands, const gpu::Bytes& verdicts,
                                     std::uint32_t slot) mutable {
        const std::uint64_t chunk = visits % chunks.size();
        const std::uint64_t lap = visits++ / chunks.size();
        const auto seed = [&](std::uint64_t laps) {
          return laps == 0
                     ? 0
                     : word(std::max<std::uint64_t>(1, (chunk * 1000000 + laps + 1) % 0xffffffff));
        };
        commands.emplace_back(device.prepare({wgsl::soak, {{"patterns", true}}, "soak-pattern"},
                                             {slot, seed(lap), seed(lap + 1)},
                                             {chunks[word(chunk)], verdicts}, words / tile_words));
      }};
}

std::vector<gpu::Bytes> allocate_chunks(const gpu::Device& device, std::uint64_t bytes,
                                        std::uint64_t longest) {
  const std::uint64_t size =
      std::clamp<std::uint64_t>(std::bit_floor(bytes / 16), tile_words * 4,
                                std::min(longest, device.adapter().limits.storage_binding_bytes));
  std::vector<gpu::Bytes> chunks{device.allocate(size)};
  while ((chunks.size() + 1) * size <= bytes) chunks.push_back(device.allocate(size));
  return chunks;
}

}  // namespace

void soak(const gpu::Device& device, Seconds duration, std::uint64_t bytes,
          const std::function<void(const std::vector<Check>&, Seconds left)>& report) {
  // No dispatch may come near the watchdog of a slow device.
  const bool large = device.adapter().type == AdapterType::discrete;
  std::vector<Load> loads{matmul_load(device, large ? 2048 : 256),
                          scan_load(device, large ? 1 << 24 : 1 << 20)};
  const std::vector<gpu::Bytes> chunks =
      allocate_chunks(device, bytes, large ? 128 << 20 : 8 << 20);
  loads.push_back(memory_load(device, chunks));
  const gpu::Stopwatch stopwatch(device);

  const auto now = measure::Clock::steady().now;
  const Seconds start = now();
  const Seconds stretch = std::max(std::min(duration / 10, Seconds(1)), duration / 200);
  Seconds stretch_end = stretch;
  Seconds reported{-1};
  for (bool done = false; !done;) {
    for (Load& load : loads) load.run_slice(device, stopwatch);
    const Seconds time = now() - start;
    // However short the soak, all of the memory is written and read back once.
    done = time >= duration && loads.back().answers() >= 2 * std::ssize(chunks);
    if (time >= stretch_end || done) {
      for (Load& load : loads) load.end_stretch(time);
      stretch_end = time + stretch;
    }
    if (time < reported + Seconds(1) && !done) continue;
    reported = time;
    std::vector<Check> checks;
    for (const Load& load : loads) {
      Check& check = checks.emplace_back(load.check());
      check.adapter = device.adapter().index;
      check.seconds = time.count();
    }
    checks.back().found += fmt::format(", over {} MiB", chunks.size() * chunks.front().size >> 20);
    report(checks, std::max(duration - time, Seconds::zero()));
  }
}

}  // namespace gpuassay::checks
