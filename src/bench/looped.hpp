// Kernels whose work is a loop in each thread. A trip is one iteration of that loop, and
// calibration chooses the number of workgroups and the number of trips.
#pragma once

#include "bench/definition.hpp"

namespace gpuassay::bench {

inline const Parameter threads_parameter{"threads", "Total threads, rounded up to whole workgroups",
                                         1 << 24};

/// Some drivers end any loop after 65,535 iterations.
inline constexpr std::uint64_t max_trips = 1 << 15;

struct TripCounts {
  /// With this many trips, a thread's first loads and last stores are a small part of its work.
  std::uint64_t ample = 16;
  std::uint64_t max = max_trips;
};

struct Grid {
  std::uint64_t workgroups = 0;
  std::uint64_t trips = 0;

  double thread_trips(int threads) const {
    return static_cast<double>(workgroups * trips) * threads;
  }
  measure::Fields describe(int threads) const;
};

/// Turns calibration's size, which is workgroups times trips, into a grid that fills the device.
class GridSizer {
 public:
  explicit GridSizer(std::uint64_t max_workgroups) : max_workgroups_(max_workgroups) {}
  /// Allows as many workgroups as are useful and have room for their output. If `all_threads` is
  /// not 0, the grid always has just enough workgroups for that many threads.
  GridSizer(const Workbench& bench, int threads, int words_per_thread,
            std::uint64_t all_threads = 0);

  measure::SizeRange sizes(std::uint64_t trip_limit = max_trips) const;
  Grid grid(std::uint64_t size, std::uint64_t ample_trips = TripCounts().ample) const;

 private:
  std::uint64_t max_workgroups_;
  bool fixed_ = false;
};

/// A looped kernel whose whole timed run has an exact answer that is cheap to work out.
///
/// Its uniform is {trips, workgroups, seed, zero}, and binding 1 is the output.
struct LoopedBenchmark {
  /// What the host needs to know about a run to work out the expected output.
  struct Run {
    std::uint32_t seed;
    std::uint32_t trips;
    /// The first period of the output, for facts that only the device knows.
    const Words& found;
  };

  gpu::Shader shader;
  int threads = 256;
  /// The work that one thread does in one trip, in the benchmark's unit.
  double work_per_trip = 0;
  int words_per_thread = 1;
  /// The output repeats after this many threads.
  int period = threads;
  TripCounts trips{};
  /// Returns the expected output of the first `period` threads.
  std::function<Words(const Run&)> expected;
  /// If set, returns the words of binding 2 for a seed.
  std::function<Words(std::uint32_t)> input{};
  std::function<std::vector<gpu::Resource>(Workbench&)> textures{};
  std::function<void(const Words& first_thread, measure::Row&)> observe{};
};

KernelVariant looped_kernel(const LoopedBenchmark& looped, std::uint64_t threads = 0);

}  // namespace gpuassay::bench
