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

void relate_to_ceilings(std::vector<Row>& rows) {
  for (Row& row : rows) {
    if (!row.ceiling) continue;
    const auto probe = std::ranges::find_if(rows, [id = row.ceiling->id](const Row& other) {
      return other.id == id && other.params.empty();
    });
    const auto own = row.figures();
    const auto bound = probe == rows.end() ? std::nullopt : probe->figures();
    if (own && bound) row.ceiling->share = own->value * row.ceiling->work_ratio / bound->value;
  }
}

}  // namespace gpuassay::measure
