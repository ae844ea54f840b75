// Ending a long job early.
#pragma once

#include <functional>
#include <utility>

namespace gpuassay::base {

/// Thrown to leave a job that was asked to stop. It is not a std::exception, so that code which
/// turns errors into failed rows lets it pass.
struct Stopped {};

/// Tells a job whether it has been asked to stop. Each front supplies its own source: a signal, a
/// std::stop_token or an AbortSignal. A token made with no source never asks.
class StopToken {
 public:
  StopToken() = default;
  /// `is_requested` may be called from any thread.
  explicit StopToken(std::function<bool()> is_requested) : is_requested_(std::move(is_requested)) {}

  bool requested() const { return is_requested_ && is_requested_(); }

 private:
  std::function<bool()> is_requested_;
};

}  // namespace gpuassay::base
