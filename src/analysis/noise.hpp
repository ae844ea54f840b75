// How far a row's figure can be trusted.
#pragma once

#include <span>

#include "measure/result.hpp"

namespace gpuassay::analysis {

/// A measured value, and the range in which another run could well have found it.
struct Range {
  double low = 0;
  double value = 0;
  double high = 0;

  /// `high` over `low`.
  double width() const { return high / low; }
};

inline Range operator/(const Range& a, const Range& b) {
  return {a.low / b.high, a.value / b.value, a.high / b.low};
}

/// Whether the row's time is mostly the host's, as that of a transfer or a round trip is.
bool is_host_bound(const measure::Row& row);

/// The time of the slowest sample of `row`, leaving out the slowest tenth of a long series.
///
/// Whatever slowed one sample of a winner may have slowed all of a rival's few samples. So the
/// winner of a finding must also be ahead at this time.
double slow_sample_ns(const measure::Row& row);

/// The noise of one run.
///
/// A row's range reaches from its fastest sample to its median sample. On a busy machine a row's
/// few samples can agree by chance, so the range also extends to each side of the best time by the
/// run's typical spread.
class Noise {
 public:
  explicit Noise(std::span<const measure::Row> rows);

  /// The typical spread: the 75th percentile of measure::spread over the run's rows.
  double typical() const { return typical_; }

  /// The time of one sample of `row`, which has figures.
  Range sample_ns(const measure::Row& row) const;
  /// The best figure of `row`, in its own unit.
  Range figure(const measure::Row& row) const;

 private:
  double typical_ = 0;
};

}  // namespace gpuassay::analysis
