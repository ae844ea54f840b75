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

/// A value of each axis.
class Point {
 public:
  using Values = std::map<std::string, std::variant<bool, std::int64_t, double, std::string>>;

  explicit Point(Values values) : values_(std::move(values)) {}

  /// Text as std::string, and a number or a bool as any arithmetic type. Throws invalid_argument.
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

/// Any Buffer.
class Output {
 public:
  template <class T>
  Output(const Buffer<T>& buffer) : bytes_(buffer.bytes()) {}

  const detail::Bytes& bytes() const { return bytes_; }

 private:
  detail::Bytes bytes_;
};

/// A benchmark at one point. Its functions outlive the call that makes it, so they capture by
/// value.
struct Case {
  /// Records the work that is timed.
  std::function<void(Batch&)> run;
  /// Poisoned before each run that is checked.
  std::vector<Output> outputs{};
  /// Whether the outputs are right after one run. With none, the row is unverified.
  std::function<bool()> check{};
  /// Records what restores the inputs of work that changes them. It is not timed.
  std::function<void(Batch&)> reset{};
};

struct Benchmark {
  /// Names, with values as `--axis` takes them: "64,128", "1..8" or "2^10..2^26".
  using Axes = std::vector<std::pair<std::string, std::string>>;

  std::string name;
  /// Each combination of sizes is a problem, with its own winner among those of the other axes.
  Axes sizes{};
  Axes axes{};
  /// Of one run.
  std::function<double(const Point&)> operations{};
  std::function<double(const Point&)> bytes{};
  /// To skip a point, throw Error with the code unsupported.
  std::function<Case(const Context&, const Point&)> make;
};

/// The whole of a main(); returns the exit code. It measures in a child process, so call it before
/// anything opens a device or starts a thread.
int benchmark_main(int argc, const char* const* argv, const std::vector<Benchmark>& benchmarks);

}  // namespace gpuassay
