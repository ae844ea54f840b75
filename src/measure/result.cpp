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

std::string bound_by(const Row& row) {
  if (!row.ceiling || !row.ceiling->share || !row.other_ceiling || !row.other_ceiling->share)
    return {};
  return row.ceiling->id.ends_with("-linear") ? "memory" : "arithmetic";
}

void relate_to_ceilings(std::vector<Row>& rows) {
  std::map<std::string, double> probes;
  for (const Row& row : rows) {
    if (const auto figures = row.figures(); figures && row.params.empty())
      probes[row.id] = figures->value;
  }
  for (Row& row : rows) {
    const auto own = row.figures();
    const auto relate = [&](std::optional<Ceiling>& ceiling) {
      if (!own || !ceiling || !probes.contains(ceiling->id)) return 0.0;
      return ceiling->share.emplace(own->value * ceiling->work_ratio / probes[ceiling->id]);
    };
    if (relate(row.other_ceiling) > relate(row.ceiling)) std::swap(row.ceiling, row.other_ceiling);
  }
}

}  // namespace gpuassay::measure
