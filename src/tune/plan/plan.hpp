// Configures a spec at many points, and checks that they fit together. No device is needed.
#pragma once

#include <span>

#include "tune/plan/configuration.hpp"

namespace gpuassay::tune {

using ConfigurationPointer = std::shared_ptr<const Configuration>;

class Planner {
 public:
  explicit Planner(std::shared_ptr<const Spec> spec) : spec_(std::move(spec)) {}

  /// What becomes of a mistake that the spec has at one point.
  enum class Mistakes { thrown, kept };

  /// The configurations at points that meet the constraints. A problem's reference and data are
  /// those of its first sound point in any call. Throws invalid_argument or io.
  std::vector<ConfigurationPointer> plan(std::span<const measure::Fields> points,
                                         Mistakes mistakes = Mistakes::thrown);

  /// Throws invalid_argument if `all` is empty, or if the spec has an axis or a resource that none
  /// of its sound configurations uses.
  void require_all_used(const std::vector<ConfigurationPointer>& all) const;

  /// The spec, and every shader and data file of the points that have been planned.
  std::vector<std::string> inputs() const;

 private:
  void join_problem(Configuration& configuration);

  std::shared_ptr<const Spec> spec_;
  std::map<measure::Fields, Configuration> first_of_problem_;
};

}  // namespace gpuassay::tune
