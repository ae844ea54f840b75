#pragma once

#include <chrono>
#include <string>

#include "measure/sampler.hpp"

namespace gpuassay::cli {

/// One line on standard error, shown only if that is a terminal, and wiped at the end.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { wipe(); }

  void update(std::string label, std::optional<measure::Seconds> left);
  /// Redraws, at most ten times a second.
  void draw();
  /// Clears the line until the next `draw`.
  void wipe();

 private:
  using Time = std::chrono::steady_clock::time_point;

  Time start_ = std::chrono::steady_clock::now();
  Time drawn_{};
  std::string label_ = "opening the device";
  std::optional<measure::Seconds> left_;
  double fraction_ = 0;
};

}  // namespace gpuassay::cli
