// Benchmarks of your own, with the sampler, the flags and the result file of `gpuassay kernel`.
// Link gpuassay::benchmark.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "gpuassay/batch.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay {

/// One point of a sweep, which holds a value for each axis. An axis is a named parameter that the
/// benchmark varies.
class Point {
 public:
  using Values = std::map<std::string, std::variant<bool, std::int64_t, double, std::string>>;

  explicit Point(Values values) : values_(std::move(values)) {}

  /// Returns the value of `axis`: text as std::string, and a number or a bool as any arithmetic
  /// type. Throws invalid_argument if there is no such axis, or its value does not convert to T.
  template <class T = std::size_t>
  T get(const std::string& axis) const {
    const auto value = values_.find(axis);
    if (value == values_.end())
      throw Error(ErrorCode::invalid_argument, "there is no axis " + axis);
    return std::visit(
        [&]<class Held>(const Held& held) -> T {
          if constexpr (std::is_convertible_v<Held, T>) {
            return static_cast<T>(held);
          } else {
            throw Error(ErrorCode::invalid_argument,
                        "axis " + axis + " has a value of another type");
          }
        },
        value->second);
  }

  const Values& values() const { return values_; }

 private:
  Values values_;
};

/// A Buffer of any element type that a benchmark writes.
class Output {
 public:
  template <class T>
  Output(const Buffer<T>& buffer) : bytes_(buffer.bytes()) {}

  const detail::Bytes& bytes() const { return bytes_; }

 private:
  detail::Bytes bytes_;
};

/// A benchmark at one Point. The functions here outlive the call to Benchmark::make, so they must
/// capture by value.
struct Case {
  /// Records the work that is timed.
  std::function<void(Batch&)> run;
  /// These buffers are filled with a marker value before each checked run, so that an element that
  /// was never written shows.
  std::vector<Output> outputs{};
  /// Returns whether the outputs are right after one run. If not set, the row is "unverified".
  std::function<bool()> check{};
  /// If `run` changes its inputs, this records the work that restores them. It is not timed.
  std::function<void(Batch&)> reset{};
};

struct Benchmark {
  /// Each axis is a name and its values, written as for `--axis`: "64,128", "1..8" or "2^10..2^26".
  using Axes = std::vector<std::pair<std::string, std::string>>;

  std::string name;
  /// `sizes` define the problem, and `axes` are the ways to solve it. Each combination of sizes
  /// gets its own winner among the combinations of `axes`.
  Axes sizes{};
  Axes axes{};
  /// These two return how many operations one run does, and how many bytes it moves.
  std::function<double(const Point&)> operations{};
  std::function<double(const Point&)> bytes{};
  /// Sets up the benchmark at one point. To skip the point, throw Error with the code unsupported.
  std::function<Case(const Context&, const Point&)> make;
};

/// Does all the work of main(), and returns the exit code. It measures in a child process, so call
/// it before anything opens a device or starts a thread.
int benchmark_main(int argc, const char* const* argv, const std::vector<Benchmark>& benchmarks);

}  // namespace gpuassay
