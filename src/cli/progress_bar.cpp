#include "cli/progress_bar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "native/machine.hpp"

namespace gpuassay::cli {

void ProgressBar::wipe() {
  if (std::exchange(drawn_, {}) != Time{}) std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::update(std::string label, std::optional<measure::Seconds> left) {
  label_ = std::move(label);
  left_ = left;
}

void ProgressBar::draw() {
  const Time now = std::chrono::steady_clock::now();
  if (now - drawn_ < std::chrono::milliseconds(100)) return;
  const std::optional<int> columns = native::terminal_width(stderr);
  if (!columns) return;
  drawn_ = now;

  std::string time_left;
  if (left_) {
    const measure::Seconds spent = now - start_;
    fraction_ = std::max(fraction_, spent / (spent + *left_));
    time_left = fmt::format("{:.0f} s left", std::ceil(left_->count()));
  }
  constexpr int cells = 24;
  const std::string filled(static_cast<std::size_t>(fraction_ * cells), '#');
  const std::string line = fmt::format("[{:.<{}}] {:3.0f}% {:>10}  {}", filled, cells,
                                       fraction_ * 100, time_left, label_);
  std::fputs(fmt::format("\r{:.{}}\x1b[K", line, *columns - 1).c_str(), stderr);
}

}  // namespace gpuassay::cli
