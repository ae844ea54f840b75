#include "report/fleet_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace gpuassay::report {
namespace {

using analysis::FleetDevice;
using analysis::Standing;

std::string case_against(const FleetDevice& device, const Style& style) {
  constexpr std::size_t max_lines = 8;
  std::string text = fmt::format(
      "  {}  {}\n", style(Tone::bad, name(device.standing)),
      printable(fmt::format("{}, adapter {}{} ({})", device.host, device.adapter.index,
                            device.uuid.empty() ? "" : ", " + device.uuid, some_of(device.files))));
  for (std::size_t i = 0; i < std::min(max_lines, device.evidence.size()); ++i)
    text += "    " + printable(device.evidence[i]) + "\n";
  if (device.evidence.size() > max_lines)
    text +=
        fmt::format("    and {} more, which --json lists\n", device.evidence.size() - max_lines);
  return text;
}

}  // namespace

std::string fleet_table(const analysis::Fleet& fleet, const Style& style) {
  std::string text;
  bool all_judged = true;
  for (const auto& [model, devices] : fleet.models) {
    std::map<Standing, int> counts;
    std::string cases;
    for (const FleetDevice& device : devices) {
      ++counts[device.standing];
      if (device.standing > Standing::not_judged) cases += case_against(device, style);
    }
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [standing, count] : counts)
      parts.push_back(fmt::format("{} {}", count, replaced(name(standing), "_", " ")));
    text += fmt::format("{}: {}\n{}", style(Tone::strong, printable(model)), fmt::join(parts, ", "),
                        cases);
    if (!counts.contains(Standing::not_judged)) continue;
    all_judged = false;
    text +=
        "  Speed is judged among three devices of a model that ran the same rows, or against "
        "--baseline.\n";
  }
  for (const std::string& failure : fleet.failures)
    text += style(Tone::bad, printable(failure)) + "\n";
  if (!fleet.passes()) return text + "\n" + style(Tone::bad, "The fleet FAILED") + "\n";
  return text + "\n" +
         (all_judged ? style(Tone::good, "The fleet passed")
                     : style(Tone::caution, "Nothing failed, but some devices were not judged")) +
         "\n";
}

}  // namespace gpuassay::report
