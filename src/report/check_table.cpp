#include "report/check_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "report/table.hpp"

namespace gpuassay::report {
namespace {

using measure::Check;
using measure::number;
using measure::Result;
using measure::Verdict;

std::string text_of(const measure::Fields& fields, const std::string& name) {
  return fields.contains(name) ? printable(measure::to_string(fields.at(name))) : "";
}

std::string verdict_text(Verdict verdict, const Style& style) {
  return style(std::array{Tone::good, Tone::faint, Tone::caution, Tone::bad}.at(
                   static_cast<std::size_t>(verdict)),
               name(verdict));
}

std::string overview(const Result& result, const Style& style) {
  const bool alone = result.checked.size() == 1;
  Grid grid;
  if (!alone) {
    grid.push_back({""});
    for (const auto& column : result.checked)
      grid[0].push_back(fmt::format("{}: {}", column.info.index, name(column.info.backend)));
  }
  for (const Check& check : result.checks) {
    auto row = std::ranges::find(grid, check.id, [](const auto& cells) { return cells.front(); });
    if (row == grid.end()) row = grid.insert(row, {check.id});
    if (alone) {
      row->insert(row->end(), {verdict_text(check.status, style), check.status < Verdict::deviation
                                                                      ? printable(check.found)
                                                                      : "see the findings"});
      continue;
    }
    row->resize(result.checked.size() + 1, "-");
    const auto column = std::ranges::find(result.checked, check.adapter,
                                          [](const auto& one) { return one.info.index; });
    row->at(column - result.checked.begin() + 1) =
        verdict_text(check.status, style) + "  " + printable(check.brief);
  }
  return aligned(grid);
}

/// The throughput of a soak from start to end, with a caution if it fell.
std::string trend(const Check& check, const Style& style) {
  const auto [rates, fall] = measure::trend_of(check);
  std::string text;
  for (const double rate : rates)
    text += "  " + si(rate, text_of(check.measurements.front(), "unit"));
  if (fall)
    text += style(Tone::caution, fmt::format("  fell by {:.0f}%: throttling?", *fall * 100));
  return text;
}

std::string details(const Result& result, std::size_t adapter, const Style& style) {
  const bool alone = result.checked.size() == 1;
  const auto section = [&](std::string_view title, const std::string& body) {
    return body.empty() ? ""
                        : fmt::format("\n{}\n{}",
                                      style(Tone::strong,
                                            alone ? std::string(title)
                                                  : fmt::format("Adapter {}. {}", adapter, title)),
                                      body);
  };
  std::string open_points;
  std::string trends;
  std::string findings;
  for (const Check& check : result.checks) {
    if (check.adapter != adapter) continue;
    if (!alone && check.id.starts_with("float-") && check.status == Verdict::pass)
      open_points += wrap(printable(check.found), 2, 100);
    if (check.id.starts_with("soak-") && !check.measurements.empty())
      trends += fmt::format("  {:11}{}\n", printable(check.id), trend(check, style));
    if (check.status < Verdict::deviation) continue;
    findings += fmt::format("  {}: {}\n", printable(check.id), verdict_text(check.status, style));
    for (const std::string& line : explanation_of(check)) findings += wrap(printable(line), 4, 100);
  }
  return section("Largest error of matmul: absolute, relative and in ULP",
                 aligned(precision_grid(result, adapter))) +
         section("What WGSL leaves open", open_points) +
         section("Throughput from start to end", trends) + section("Findings", findings);
}

}  // namespace

std::vector<std::string> explanation_of(const Check& check) {
  std::vector<std::string> lines{"Expected: " + check.expected, "Found: " + check.found};
  if (check.culprit == measure::Culprit::runtime)
    lines.emplace_back("The defect is the WebGPU runtime's, not the driver's.");
  if (check.culprit == measure::Culprit::driver)
    lines.emplace_back("The defect is the driver's, not the WebGPU runtime's.");
  if (!check.meaning.empty()) lines.push_back(check.meaning);
  return lines;
}

Grid precision_grid(const Result& result, std::size_t adapter) {
  Grid grid;
  const auto add_column = [&](const Check& check, const std::string& title,
                              const std::string& prefix) {
    if (grid.empty()) grid.push_back({"m x n x k", "inputs"});
    grid[0].push_back(title);
    for (std::size_t i = 0; i < check.measurements.size(); ++i) {
      const measure::Fields& row = check.measurements[i];
      if (grid.size() == i + 1) grid.push_back({text_of(row, "shape"), text_of(row, "inputs")});
      grid[i + 1].push_back(fmt::format("{:.1e} {:.1e} {:<7.2g}", number(row, prefix + "absolute"),
                                        number(row, prefix + "relative"),
                                        number(row, prefix + "ulp")));
    }
  };
  const Check* with_host = nullptr;
  for (const Check& check : result.checks) {
    if (check.adapter != adapter || !check.id.starts_with("matmul-") || check.measurements.empty())
      continue;
    add_column(check, printable(check.id.substr(7)), "");
    if (check.measurements.front().contains("host_ulp")) with_host = &check;
  }
  if (with_host != nullptr) add_column(*with_host, "f32 on the host", "host_");
  return grid;
}

std::string check_table(const Result& result, const Style& style) {
  std::string text;
  for (const auto& [info, opened, failure, uuid] : result.checked) {
    text +=
        fmt::format("{}: {}{}\n", info.index, adapter_line(info, style),
                    info.is_software() ? style(Tone::caution, " software adapter, not a GPU") : "");
    if (!failure.empty())
      text += fmt::format("   {}: {}\n", style(Tone::bad, opened ? "stopped" : "cannot be opened"),
                          printable(failure));
  }
  text += runtime_line(result) + "\n\n" + overview(result, style);
  for (const auto& column : result.checked) text += details(result, column.info.index, style);

  std::map<Verdict, int> counts;
  for (const Check& check : result.checks) ++counts[check.status];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [verdict, count] : counts)
    parts.push_back(fmt::format("{} {}", count, verdict_text(verdict, style)));
  if (parts.empty()) parts.emplace_back("no check ran");
  return text + fmt::format("\n{} in {:.1f} s{}\n", fmt::join(parts, ", "), result.seconds,
                            result.complete ? "" : " (incomplete)");
}

}  // namespace gpuassay::report
