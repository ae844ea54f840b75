// Measuring and checking a device from an application, as `gpuassay run`, `check` and `compare` do.
// Link gpuassay::benchmark.
//
//   const gpuassay::Context gpu;
//   const gpuassay::Result result = gpuassay::run(gpu, {.benchmarks = {"memory"}, .quick = true});
//   const std::optional<double> bytes_per_second = result.value("read-linear");
//
// `run` and `check` do their work, and call their callbacks, on the calling thread. A mistake in
// the options throws Error, and an exception from a callback is passed on. A device that fails or
// gives a wrong answer does not throw: the result records the failure, and keeps the finished rows.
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

/// One row of a run: the result of one benchmark with one set of parameters.
struct Measurement {
  using Params = std::map<std::string, std::variant<bool, std::int64_t, double, std::string>>;

  std::string id;
  /// A curve is a benchmark that is measured at several points, such as sizes. Its rows share an
  /// id, and these parameters tell them apart.
  Params params{};
  /// "ok" if the output was verified. Otherwise "wrong", "error", "skipped" or "not_run", with a
  /// reason and no value. A stored result of `gpuassay kernel` may also have "unverified".
  std::string status{};
  std::string reason{};
  /// A rate such as "FLOP/s", where higher is better, or "s", where lower is better.
  std::string unit{};
  /// `value` comes from the best sample, and `sustained` from the median sample.
  std::optional<double> value{};
  std::optional<double> sustained{};
  /// Set when the samples disagree, so that the values may be far off.
  bool noisy = false;
  /// Cautions about the value, written for people to read.
  std::vector<std::string> notes{};
};

/// One check of a device.
struct CheckResult {
  std::string id;
  /// "pass", "fail", "skipped", or "deviation" if the device breaks the WebGPU specification in a
  /// way that gpuassay's own kernels avoid.
  std::string status{};
  /// These three texts are for people to read. `meaning` says what a deviation or a failure means
  /// for a shader.
  std::string expected{};
  std::string found{};
  std::string meaning{};
  /// Whose defect a deviation is: "runtime" (the WebGPU implementation) or "driver". Empty if the
  /// check cannot tell.
  std::string culprit{};
};

/// What `run` or `check` found. Copies of a Result share the same data.
class Result {
 public:
  /// Reads the text of a result file. Throws invalid_argument if `text` is not a result file.
  static Result from_json(std::string_view text);
  /// The text of a result file, which the command reads too.
  std::string to_json() const;

  /// Whether the job finished with no wrong row, no row with an error and no failed check.
  bool ok() const;
  /// Why the job stopped early, such as "interrupted". Empty if the job finished.
  const std::string& failure() const;

  /// The benchmarks that were asked for, followed by any that were run only as their ceilings. A
  /// ceiling is the peak rate that another benchmark is judged against.
  std::vector<Measurement> rows() const;
  /// The best value of a benchmark. Empty if the benchmark is a curve or has no value.
  std::optional<double> value(std::string_view id) const;
  /// Conclusions from the rows, a sentence each.
  const std::vector<std::string>& findings() const;

  std::vector<CheckResult> checks() const;

  /// The internals. Not for direct use.
  explicit Result(std::shared_ptr<const measure::Result> data) : data_(std::move(data)) {}
  const measure::Result& data() const { return detail::unless_moved_from(data_, "Result"); }

 private:
  std::shared_ptr<const measure::Result> data_;
};

struct RunOptions {
  /// Ids or groups, which may hold `*`, as in "f32-*". If empty, every benchmark runs.
  std::vector<std::string> benchmarks{};
  /// Take fewer and shorter samples, and try only one kernel shape for each benchmark.
  bool quick = false;
  /// How many bytes of device memory to use, at least 64 MB. The default is 2.5 GiB on a discrete
  /// card, and otherwise 800 MiB. The memory is freed when the run ends.
  std::optional<std::uint64_t> memory_budget{};
  /// Called for each row as it is finished. Rows are sampled in turn, so most finish near the end.
  std::function<void(const Measurement&)> on_row{};
  /// Ends the run after its current step. Unfinished rows get the status "not_run".
  std::stop_token stop{};
};

/// Measures the device, which should do nothing else meanwhile.
Result run(const Context& context, const RunOptions& options = {});

struct CheckOptions {
  /// Ids or groups, which may hold `*`. If empty, every check runs. The self-check always runs.
  std::vector<std::string> checks{};
  /// Called for each check as it is finished.
  std::function<void(const CheckResult&)> on_check{};
  /// Ends the job after the current check. The remaining checks get the status "skipped".
  std::stop_token stop{};
};

/// Finds out whether the device computes correctly.
Result check(const Context& context, const CheckOptions& options = {});

struct CompareOptions {
  /// The fraction by which a time may change and still count as the same.
  double threshold = 0.05;
  /// Ids or groups of the rows to compare. If empty, all are compared.
  std::vector<std::string> benchmarks{};
  /// Judge only the rows that both results have. If there are none, `compare` throws.
  bool common = false;
};

struct Comparison {
  struct Row {
    std::string id;
    Measurement::Params params{};
    /// "same", "faster", "slower", "too_noisy", "added", "lost", "wrong", "no_longer_ok", "fixed"
    /// or "unmeasured".
    std::string verdict{};
    bool regression = false;
    /// The best time in `after` divided by the best time in `before`, for the same work.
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
