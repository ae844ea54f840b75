#include "measure/result.hpp"

#include "measure/statistics.hpp"

namespace gpuassay::measure {

std::optional<Figures> Row::figures() const {
  if ((status != Status::ok && status != Status::unverified) || series.kept.ns.empty()) {
    return std::nullopt;
  }
  const auto figure = [&](double ns) {
    return better == Better::higher ? work_per_sample / (ns * 1e-9) : ns * 1e-9 / work_per_sample;
  };
  std::vector<double> all = series.kept.ns;
  all.insert(all.end(), series.set_aside.ns.begin(), series.set_aside.ns.end());
  return Figures{figure(headline(series.kept.ns)), figure(summarize(all).median)};
}

}  // namespace gpuassay::measure
