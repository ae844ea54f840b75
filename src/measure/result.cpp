#include "measure/result.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/escape.hpp"
#include "base/units.hpp"
#include "measure/statistics.hpp"

namespace gpuassay::measure {

double Row::figure_at(double ns) const {
  return better == Better::higher ? work_per_sample / (ns * 1e-9) : ns * 1e-9 / work_per_sample;
}

std::optional<Figures> Row::figures() const {
  if ((status != Status::ok && status != Status::unverified) || series.kept.ns.empty()) {
    return std::nullopt;
  }
  const double best = headline(series.kept.ns);
  // When just two samples disagree, `best` is the slower of them, and the median would flatter the
  // device.
  return Figures{figure_at(best), figure_at(std::max(best, summarize(series.all_ns()).median))};
}

std::string label(const Row& row) {
  std::string text = row.id;
  for (const auto& param : row.params) {
    const auto* number = std::get_if<std::int64_t>(&param.second);
    if (number != nullptr && param.first.ends_with("_bytes")) {
      text += " " + base::binary_size(*number);
    } else {
      std::visit([&](const auto& value) { text += fmt::format(" {}={}", param.first, value); },
                 param.second);
    }
  }
  return base::printable(text);
}

std::string bound_by(const Row& row) {
  if (!row.ceiling || !row.ceiling->share || !row.other_ceiling || !row.other_ceiling->share)
    return {};
  return row.ceiling->id.ends_with("-linear") ? "memory" : "arithmetic";
}

std::string device_title(const Result& result) {
  if (!result.device_name.empty()) return result.device_name;
  if (result.checked.size() > 1) {
    return fmt::format("{} adapters{}{}", result.checked.size(), result.host.empty() ? "" : " of ",
                       result.host);
  }
  return result.adapter ? result.adapter->name : "No adapter";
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
