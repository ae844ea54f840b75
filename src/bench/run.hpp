// Runs a list of benchmarks on one device, and reports a row of results for each.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "bench/definition.hpp"
#include "gpuassay/context.hpp"

namespace gpuassay::bench {

struct Progress {
  /// What is about to be done, such as "sampling".
  std::string activity;
  /// The index of the benchmark being worked on, if the activity concerns a single benchmark.
  std::optional<std::size_t> benchmark;
  measure::Seconds left{};
};

struct RunEvents {
  std::function<void(const Progress&)> progress = [](const Progress&) {};
  /// Called once for each benchmark, as soon as its row is final.
  std::function<void(std::size_t benchmark, const measure::Row&)> finished;
  /// Called before the other two, whether or not the device passed.
  std::function<void(const SelfCheck&)> self_checked = [](const SelfCheck&) {};
};

/// The row of a benchmark that has not run.
measure::Row blank_row(const Definition& benchmark);

/// The defaults that suit a device of this type.
measure::Settings default_settings(AdapterType type, bool quick);

/// Compiles, calibrates, checks, samples, and checks again. One benchmark's failure goes in its
/// row; a failed self-check or a lost device is thrown.
void run(const Context& context, std::span<const Definition> benchmarks,
         const measure::Settings& settings, const measure::Clock& clock, const RunEvents& events);

}  // namespace gpuassay::bench
