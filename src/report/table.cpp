#include "report/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "measure/statistics.hpp"

namespace gpuassay::report {
namespace {

using measure::Row;
using measure::Status;

std::string remarks(const Row& row) {
  std::vector<std::string> parts;
  if (const std::size_t count = row.series.set_aside.ns.size(); count > 0) {
    parts.push_back(fmt::format("{} set aside", count));
  }
  if (row.series.stop == measure::Stop::throttled) parts.emplace_back("throttled");
  if (row.timer == measure::Timer::wall) parts.emplace_back("wall clock");
  parts.insert(parts.end(), row.notes.begin(), row.notes.end());
  return parts.empty() ? "" : printable(fmt::format("  {}", fmt::join(parts, "; ")));
}

std::string row_text(const Row& row, std::size_t figure_width, const Style& style) {
  const auto figure = [&](double value) {
    return fmt::format("{:{}}", si(value, printable(row.unit)), figure_width);
  };
  const auto figures = row.figures();
  if (!figures) return absence(row, style);
  const measure::Summary summary = measure::summarize(row.series.kept.ns);
  const std::string spread =
      summary.deviation ? fmt::format("{:.1f}%", 100 * *summary.deviation / summary.mean) : "";
  return fmt::format(
      "{}  {}  {:>6}  {:>7}  {}{}{}", style(Tone::strong, figure(figures->value)),
      figure(figures->sustained), spread, row.series.kept.ns.size(),
      row.status == Status::ok ? style(Tone::good, "verified") : style(Tone::bad, "UNVERIFIED"),
      row.ceiling && row.ceiling->share
          ? fmt::format("  {:.0f}% of {}", *row.ceiling->share * 100, printable(row.ceiling->id))
          : "",
      style(Tone::caution, remarks(row)));
}

std::string conclusions(const measure::Result& result, const Style& style) {
  std::string text;
  if (!result.memory_levels.empty()) text += "\n" + style(Tone::strong, "Memory levels") + "\n";
  for (const measure::MemoryLevel& level : result.memory_levels) {
    text +=
        fmt::format("  {:6}  {:14}  {:>8}{}\n", level.name,
                    level.bytes ? "about " + binary_size(*level.bytes) : "", si(level.latency, "s"),
                    level.bandwidth ? "  " + si(*level.bandwidth, "B/s") : "");
  }
  if (!result.findings.empty()) text += "\n" + style(Tone::strong, "Findings") + "\n";
  for (const std::string& finding : result.findings) text += "  " + printable(finding) + "\n";
  return text;
}

}  // namespace

std::string heading(const measure::Result& result, const Style& style) {
  if (!result.adapter) return {};
  std::string text = result.device_name.empty() ? "" : printable(result.device_name) + ": ";
  text += adapter_line(*result.adapter, style) + "\n";
  // A calibration does not record its runtime.
  if (!result.runtime.empty()) text += runtime_line(result) + "\n";
  if (result.adapter->is_software()) {
    text +=
        style(Tone::caution, "Software adapter: these figures describe the CPU, not a GPU.") + "\n";
  }
  if (result.self_check && result.self_check->single_pass_mismatch) {
    text += style(Tone::caution,
                  "Self-check passed only with the slower multi-pass scan: this device gets the "
                  "single-pass scan wrong.") +
            "\n";
  } else if (result.self_check && result.self_check->subgroup_mismatch) {
    text += style(Tone::caution,
                  "Self-check passed only without subgroups: the library's algorithms avoid them "
                  "on this device.") +
            "\n";
  } else if (result.self_check) {
    text += fmt::format("Self-check {}\n", result.self_check->ok() ? style(Tone::good, "passed")
                                                                   : style(Tone::bad, "FAILED"));
  }
  return text;
}

std::string tally(const measure::Result& result) {
  const auto counted = [&](const Row& row) { return result.kind == "run" || !row.auxiliary; };
  std::map<Status, int> counts;
  for (const Row& row : result.rows) {
    if (counted(row)) ++counts[row.status];
  }
  std::vector<std::string> parts;
  for (const auto& [status, count] : counts) {
    const std::string word = status == Status::not_run ? "not run" : name(status);
    parts.push_back(fmt::format("{} {}", count, status == Status::ok ? "verified" : word));
  }
  const bool software = result.adapter && result.adapter->is_software();
  const auto noisy = std::ranges::count_if(result.rows, [&](const Row& row) {
    return counted(row) && row.figures() && row.series.is_noisy();
  });
  return fmt::format("{} in {:.1f} s{}{}{}\n", fmt::join(parts, ", "), result.seconds,
                     noisy > 0 ? fmt::format(", {} noisy", noisy) : "",
                     software ? ", on a software adapter" : "",
                     result.complete ? "" : " (incomplete)");
}

std::string absence(const Row& row, const Style& style) {
  const bool failed = row.status == Status::wrong || row.status == Status::error;
  return fmt::format("{}: {}", style(failed ? Tone::bad : Tone::faint, name(row.status)),
                     printable_lines(row.reason));
}

std::string adapter_line(const AdapterInfo& adapter, const Style& style) {
  std::vector<std::string> facts;
  if (adapter.backend != Backend::unknown) facts.emplace_back(name(adapter.backend));
  if (adapter.type != AdapterType::unknown) facts.emplace_back(name(adapter.type));
  if (!adapter.driver.empty()) facts.push_back("driver " + printable(adapter.driver));
  return style(Tone::strong, printable(adapter.name)) +
         (facts.empty() ? "" : fmt::format(" ({})", fmt::join(facts, ", ")));
}

std::string runtime_line(const measure::Result& result) {
  return printable("Through " + result.runtime +
                   (result.system.empty() ? "" : " on " + result.system));
}

std::string result_table(const measure::Result& result, const Style& style) {
  std::size_t width = 0;
  std::size_t figure_width = 9;
  for (const Row& row : result.rows) {
    width = std::max(width, label(row).size());
    figure_width = std::max(figure_width, row.unit.size() + 7);
  }

  std::string text = heading(result, style);
  std::optional<std::string> group;
  for (const Row& row : result.rows) {
    if (row.status == Status::not_run) continue;
    if (!group) {
      text += "\n" + style(Tone::faint, fmt::format("  {:{}}  {:{}}  {:{}}  {:>6}  {:>7}", "",
                                                    width, "best", figure_width, "sustained",
                                                    figure_width, "stddev", "samples"));
    }
    const std::string title = row.auxiliary ? "ceilings" : row.group;
    if (std::exchange(group, title) != title)
      text += "\n" + style(Tone::strong, printable(title)) + "\n";
    text += fmt::format("  {:{}}  {}\n", label(row), width, row_text(row, figure_width, style));
  }
  return text + conclusions(result, style) + "\n" + tally(result);
}

std::string adapter_list(std::span<const AdapterInfo> adapters, std::optional<std::size_t> chosen,
                         const Style& style) {
  std::string text;
  for (const AdapterInfo& adapter : adapters) {
    text += fmt::format("{}: {}{}{}\n", adapter.index, adapter_line(adapter, style),
                        adapter.is_software() ? style(Tone::caution, " software") : "",
                        adapter.index == chosen ? style(Tone::good, " default") : "");
    if (!adapter.runs_compute()) {
      text += "   cannot run compute shaders\n";
      continue;
    }
    std::vector<std::string_view> features(adapter.features.size());
    std::ranges::transform(adapter.features, features.begin(), [](Feature f) { return name(f); });
    if (features.empty()) features.emplace_back("none");
    const Limits& limits = adapter.limits;
    text += fmt::format("   features: {}\n", fmt::join(features, ", "));
    // Some drivers give the size of their address space, which is far more than any card holds.
    const auto size_limit = [](std::uint64_t bytes) {
      return bytes >= std::uint64_t{1} << 40 ? "up to the device's memory" : binary_size(bytes);
    };
    text += fmt::format("   limits:   buffer {}, binding {}, workgroup of {} threads and {}\n",
                        size_limit(limits.buffer_bytes), size_limit(limits.storage_binding_bytes),
                        limits.workgroup_invocations, binary_size(limits.workgroup_storage_bytes));
  }
  return text;
}

}  // namespace gpuassay::report
