// Measuring and checking a device from an application, as `gpuassay run`, `check` and `compare` do.
// Link gpuassay::benchmark.
//
//   const gpuassay::Context gpu;
//   const gpuassay::Result result = gpuassay::run(gpu, {.benchmarks = {"memory"}, .quick = true});
//   const std::optional<double> bytes_per_second = result.value("read-linear");
//
// `run` and `check` work on the calling thread, and call back on it. A mistake in the options
// throws Error, and what a callback throws is passed on. A device that fails or gives a wrong
// answer does not throw: the result says so, and holds all that was finished.
//
// gpuassay.hpp does not include this file, so that its short names do not clash with a program's.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "gpuassay/context.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay {

namespace measure {
struct Result;
}

/// One row of a run.
struct Measurement {
  using Params = std::map<std::string, std::variant<bool, std::int64_t, double, std::string>>;

  std::string id;
  /// The points of a curve share an id, and differ here.
  Params params{};
  /// "ok" if the output was verified. Otherwise "wrong", "error", "skipped" or "not_run", with a
  /// reason and no value. A stored result of `gpuassay kernel` may also have "unverified".
  std::string status{};
  std::string reason{};
  /// A rate such as "FLOP/s", where higher is better, or "s", where lower is.
  std::string unit{};
  /// From the best sample, and from the median.
  std::optional<double> value{};
  std::optional<double> sustained{};
  /// The samples disagree, so the values may be well off.
  bool noisy = false;
  /// Cautions about the value, for people.
  std::vector<std::string> notes{};
};

/// One check of a device.
struct CheckResult {
  std::string id;
  /// "pass", "fail", "skipped", or "deviation" if the device breaks the WebGPU specification in a
  /// way that gpuassay's own kernels avoid.
  std::string status{};
  /// These three are for people. `meaning` says what a deviation or a failure means for a shader.
  std::string expected{};
  std::string found{};
  std::string meaning{};
};

/// What `run` or `check` found. Copies share it.
class Result {
 public:
  /// Reads the text of a result file. Throws invalid_argument if it is something else.
  static Result from_json(std::string_view text);
  /// The text of a result file, which the command reads too.
  std::string to_json() const;

  /// The job came to its end, no row is wrong or has an error, and no check failed.
  bool ok() const;
  /// Why the job did not come to its end, such as "interrupted". Empty if it did.
  const std::string& failure() const;

  /// The benchmarks that were asked for, and then any others that are their ceilings.
  std::vector<Measurement> rows() const;
  /// The best value of a benchmark that is not a curve, if it has one.
  std::optional<double> value(std::string_view id) const;
  /// Conclusions from the rows, a sentence each.
  const std::vector<std::string>& findings() const;

  std::vector<CheckResult> checks() const;

  /// The internals. Not for direct use.
  explicit Result(std::shared_ptr<const measure::Result> data) : data_(std::move(data)) {}
  const measure::Result& data() const { return *data_; }

 private:
  std::shared_ptr<const measure::Result> data_;
};

struct RunOptions {
  /// Ids or groups, which may hold `*`, as in "f32-*". If empty, every benchmark runs.
  std::vector<std::string> benchmarks{};
  /// Shorter and fewer samples, of one kernel shape.
  bool quick = false;
  /// The bytes of device memory to use, from 64 MB on. The default is 2.5 GiB on a discrete card,
  /// and otherwise 800 MiB. The memory is given back when the run ends.
  std::optional<std::uint64_t> memory_budget{};
  /// Called for each row as it is finished. Rows are sampled in turn, so most finish near the end.
  std::function<void(const Measurement&)> on_row{};
  /// Ends the run after the step that it is at. Rows that are not finished are "not_run".
  std::stop_token stop{};
};

/// Measures the device, which should do nothing else meanwhile.
Result run(const Context& context, const RunOptions& options = {});

struct CheckOptions {
  /// Ids or groups, which may hold `*`. If empty, every check runs. The self-check always does.
  std::vector<std::string> checks{};
  /// Called for each check as it is finished.
  std::function<void(const CheckResult&)> on_check{};
  /// Ends the job after the check that it is at. The others are "skipped".
  std::stop_token stop{};
};

/// Finds out whether the device computes correctly.
Result check(const Context& context, const CheckOptions& options = {});

struct CompareOptions {
  /// The share by which a time may change and still count as the same.
  double threshold = 0.05;
  /// Ids or groups of the rows to compare. If empty, all are compared.
  std::vector<std::string> benchmarks{};
};

struct Comparison {
  struct Row {
    std::string id;
    Measurement::Params params{};
    /// "same", "faster", "slower", "too_noisy", "added", "lost", "wrong", "no_longer_ok", "fixed" or
    /// "unmeasured".
    std::string verdict{};
    bool regression = false;
    /// The later best time over the earlier, for the same work.
    std::optional<double> time_ratio{};
  };

  std::vector<Row> rows{};
  std::size_t regressions = 0;
  /// How many rows could not be judged. They may hide a regression.
  std::size_t too_noisy = 0;
  /// What else differs between the two results, such as the driver.
  std::vector<std::string> warnings{};
};

/// Finds what got slower or went wrong from one result to another.
Comparison compare(const Result& before, const Result& after, const CompareOptions& options = {});

}  // namespace gpuassay
