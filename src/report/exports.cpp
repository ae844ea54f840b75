#include "report/exports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "measure/result_json.hpp"
#include "report/check_table.hpp"
#include "report/table.hpp"

namespace gpuassay::report {
namespace {

using measure::Result;
using measure::Row;

const AdapterInfo& adapter_of(const Result& result, const measure::Check& check) {
  static const AdapterInfo unknown;
  const auto column = std::ranges::find(result.checked, check.adapter,
                                        [](const auto& checked) { return checked.info.index; });
  return column == result.checked.end() ? unknown : column->info;
}

std::string markdown_table(const Grid& grid) {
  std::string text;
  for (const auto& row : grid) {
    for (const std::string& cell : row) text += "| " + base::markdown_text(cell) + " ";
    text += "|\n";
    if (&row == &grid.front())
      text += fmt::format("|{}\n", fmt::join(std::vector<std::string>(row.size(), " --- |"), ""));
  }
  return grid.size() > 1 ? "\n" + text : "";
}

std::string markdown_of(const Result& result, const std::string& title) {
  std::string text = fmt::format("## {}\n\n", base::markdown_text(title));
  const auto item = [&](const std::string& line) {
    text += "- " + base::markdown_text(line) + "\n";
  };
  if (result.adapter) item("On " + adapter_line(*result.adapter, {}));
  if (result.adapter && result.adapter->is_software()) item("A software adapter, not a GPU");
  item(runtime_line(result));
  if (!result.toggles.empty()) item(fmt::format("Toggles: {}", fmt::join(result.toggles, ", ")));
  item(fmt::format("{}{}, gpuassay {}", result.host.empty() ? "" : "Host " + result.host + ", ",
                   result.started, result.tool_version));
  if (result.self_check) item(result.self_check->ok() ? "Self-check passed" : "Self-check FAILED");
  if (result.self_check && result.self_check->single_pass_mismatch)
    item("This device gets the single-pass scan wrong, so the multi-pass scan was used");
  if (result.self_check && result.self_check->subgroup_mismatch)
    item("This device gets a scan with subgroups wrong, so the algorithms used no subgroups");
  if (!result.complete) item("Incomplete: " + result.failure);
  std::ranges::for_each(result.findings, item);

  Grid rows{{"benchmark", "status", "best", "sustained", "remarks"}};
  for (const Row& row : result.rows) {
    const auto figures = row.figures();
    rows.push_back({label(row), row.status == measure::Status::ok ? "verified" : name(row.status),
                    figures ? si(figures->value, row.unit) : "",
                    figures ? si(figures->sustained, row.unit) : "",
                    fmt::format("{}{}", row.reason, fmt::join(row.notes, "; "))});
  }
  Grid checks{{"check", "adapter", "status", "found"}};
  for (const measure::Check& check : result.checks) {
    checks.push_back({check.id, fmt::format("{} {}", check.adapter, adapter_of(result, check).name),
                      name(check.status), check.found});
  }
  text += markdown_table(rows) + markdown_table(checks);
  for (const measure::Check& check : result.checks) {
    if (check.status < measure::Verdict::deviation) continue;
    text += fmt::format("\n### {}: {}\n\n", base::markdown_text(check.id), name(check.status));
    std::ranges::for_each(explanation_of(check), item);
  }
  return text;
}

Json gbench_entry(const Row& row, const measure::Figures& figures, const std::string& prefix) {
  std::string name = prefix + row.id;
  for (const auto& [key, value] : row.params)
    name += fmt::format("/{}:{}", key, measure::to_string(value));
  const bool rate = row.better == measure::Better::higher;
  const double ns = rate ? 1e18 / figures.value : 1e9 * figures.value;
  Json entry{{"name", name},
             {"run_name", name},
             {"run_type", "iteration"},
             {"iterations", row.series.kept.ns.size()},
             {"threads", 1},
             {"real_time", ns},
             {"cpu_time", ns},
             {"time_unit", "ns"}};
  if (rate) entry[row.unit == "B/s" ? "bytes_per_second" : "items_per_second"] = figures.value;
  entry["label"] = (rate ? "per 10^9 " + row.unit.substr(0, row.unit.rfind("/s")) : "each") +
                   (row.status == measure::Status::ok ? "" : ", unverified");
  return entry;
}

}  // namespace

std::vector<std::string> labels_of(std::span<const ResultFile> files, bool with_hosts) {
  std::vector<std::string> labels;
  for (const ResultFile& file : files) labels.push_back(device_title(file.result));
  const auto lengthen = [&](const auto& more) {
    const std::vector<std::string> before = labels;
    for (std::size_t i = 0; i < labels.size(); ++i) {
      if (std::ranges::count(before, before[i]) > 1) labels[i] += more(i);
    }
  };
  const auto runs_elsewhere = [&](const ResultFile& file) {
    return file.result.runtime != files.front().result.runtime;
  };
  if (std::ranges::any_of(files, runs_elsewhere))
    lengthen([&](std::size_t i) { return ", " + files[i].result.runtime; });
  const bool names_hosts = with_hosts && std::ranges::any_of(files, [&](const ResultFile& file) {
                             return file.result.host != files.front().result.host;
                           });
  lengthen([&](std::size_t i) {
    const std::string& host = files[i].result.host;
    const std::string stem = std::filesystem::path(files[i].path).stem().string();
    return (names_hosts && stem.find(host) == std::string::npos ? " on " + host : "") + ", " + stem;
  });
  lengthen([](std::size_t i) { return fmt::format(" ({})", i + 1); });
  return labels;
}

std::string csv(std::span<const ResultFile> files) {
  std::string text =
      "host,started,adapter_index,adapter,type,backend,driver,id,params,status,value,sustained,"
      "unit,better,timer,remarks\n";
  for (const auto& [path, result] : files) {
    const auto line = [&, &own = result](const AdapterInfo& adapter,
                                         std::vector<std::string> cells) {
      cells.insert(cells.begin(), {own.host, own.started, std::to_string(adapter.index),
                                   adapter.name, std::string(name(adapter.type)),
                                   std::string(name(adapter.backend)), adapter.driver});
      std::ranges::transform(cells, cells.begin(), base::csv_text);
      text += fmt::format("{}\n", fmt::join(cells, ","));
    };
    for (const Row& row : result.rows) {
      const auto figures = row.figures();
      line(result.adapter.value_or(AdapterInfo{}),
           {row.id, measure::to_string(row.params), name(row.status),
            figures ? fmt::to_string(figures->value) : "",
            figures ? fmt::to_string(figures->sustained) : "", row.unit,
            row.better == measure::Better::higher ? "higher" : "lower",
            figures ? name(row.timer) : "",
            fmt::format("{}{}", row.reason, fmt::join(row.notes, "; "))});
    }
    for (const measure::Check& check : result.checks)
      line(adapter_of(result, check),
           {check.id, "", name(check.status), "", "", "", "", "", check.found});
  }
  return text;
}

std::string markdown(std::span<const ResultFile> files) {
  std::vector<std::string> sections = labels_of(files);
  for (std::size_t i = 0; i < files.size(); ++i)
    sections[i] = markdown_of(files[i].result, sections[i]);
  return fmt::to_string(fmt::join(sections, "\n"));
}

std::string gbench(std::span<const ResultFile> files) {
  // Programs follow a benchmark by its name, which must not change with the host.
  const std::vector<std::string> labels = labels_of(files, false);
  const Result& first = files.front().result;
  Json json{{"context",
             {{"date", first.started},
              {"host_name", first.host},
              {"executable", "gpuassay"},
              {"adapter", labels.front()},
              {"software_adapter", first.adapter && first.adapter->is_software()}}},
            {"benchmarks", Json::array()}};
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (const Row& row : files[i].result.rows) {
      if (const auto figures = row.figures())
        json["benchmarks"].push_back(
            gbench_entry(row, *figures, files.size() > 1 ? labels[i] + "/" : ""));
    }
  }
  return to_text(json);
}

}  // namespace gpuassay::report
