#pragma once

#include "tune/search/search.hpp"

namespace gpuassay::tune {

/// A shader with one configuration's values put in, which needs nothing of gpuassay.
struct ReadyShader {
  /// Tells it from the spec's other shaders, such as "n=1024.pass2". Empty if there is only one.
  std::string label;
  std::string wgsl;
};

/// The kernel that a spec describes, as benchmarks.
class SpecKernel {
 public:
  /// `chosen` replaces the values of the axes that it names. With an empty budget, every
  /// configuration is measured. Throws invalid_argument or io.
  SpecKernel(Spec spec, const std::vector<measure::Axis>& chosen, Budget budget);

  /// It keeps alive all that it needs.
  const bench::Sweep& sweep() const { return sweep_; }
  /// The paths of the files that are read.
  std::vector<std::string> inputs() const { return planner_->inputs(); }

  /// The shaders of each of the result's winners.
  std::vector<ReadyShader> winners_of(const measure::Result& result) const;

 private:
  std::shared_ptr<const Spec> spec_;
  std::shared_ptr<Planner> planner_;
  bench::Sweep sweep_;
};

}  // namespace gpuassay::tune
