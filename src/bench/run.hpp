// Runs a list of benchmarks on one device, and reports a row of results for each.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "bench/definition.hpp"
#include "gpuassay/context.hpp"

namespace gpuassay::bench {

inline constexpr std::string_view compiling = "compiling";

struct Progress {
  /// What is about to be done, such as "sampling".
  std::string activity;
  /// The index of the benchmark being worked on, if the activity concerns a single benchmark. While
  /// compiling, it is the one whose shader has been compiling for the longest.
  std::optional<std::size_t> benchmark;
  measure::Seconds left{};
  /// Whether shaders may be compiling meanwhile, whatever the activity.
  bool has_shaders_left = false;
};

struct RunEvents {
  std::function<void(const Progress&)> progress = [](const Progress&) {};
  /// Called once for each benchmark, as soon as its row is final.
  std::function<void(std::size_t benchmark, const measure::Row&)> finished;
  /// Called before the other two, whether or not the device passed.
  std::function<void(const SelfCheck&)> self_checked = [](const SelfCheck&) {};
  /// If set, it gets a rough time for one run of each benchmark. One for which it returns false is
  /// skipped, with the reason measure::dropped_by_search.
  std::function<bool(std::size_t benchmark, measure::Seconds)> is_worth_measuring{};
};

/// The row of a benchmark that has not run.
measure::Row blank_row(const Definition& benchmark);

/// The defaults that suit a device of this type.
measure::Settings default_settings(AdapterType type, bool quick);

/// `settings` with the short samples and the few rounds of a quick run.
measure::Settings brief_settings(measure::Settings settings);

/// Measures one list of benchmarks after another on a device, which is warmed up and checked once.
class Session {
 public:
  /// `context` and `clock` must outlive the Session. See Compilation for `compiles_one_at_a_time`.
  Session(const Context& context, const measure::Clock& clock, bool compiles_one_at_a_time = false)
      : context_(context), clock_(clock), compiles_one_at_a_time_(compiles_one_at_a_time) {}

  /// Compiles, calibrates, checks, samples, and checks again. One benchmark's failure goes in its
  /// row; a failed self-check or a lost device is thrown. The memory budget and the seed are those
  /// of the first call.
  void run(std::span<const Definition> benchmarks, const measure::Settings& settings,
           const RunEvents& events);

 private:
  class Run;
  struct WarmDevice;

  const Context& context_;
  const measure::Clock& clock_;
  bool compiles_one_at_a_time_;
  std::shared_ptr<WarmDevice> warm_;
};

/// Runs a single list.
void run(const Context& context, std::span<const Definition> benchmarks,
         const measure::Settings& settings, const measure::Clock& clock, const RunEvents& events);

}  // namespace gpuassay::bench
