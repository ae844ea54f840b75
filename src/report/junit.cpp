#include <fmt/format.h>
#include <fmt/ranges.h>
#include <inja/inja.hpp>

#include "report/check_table.hpp"

namespace gpuassay::report {
namespace {

constexpr std::string_view document = R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="gpuassay check">
## for suite in suites
  <testsuite name="{{ suite.name }}" hostname="{{ host }}" tests="{{ length(suite.cases) }}" failures="{{ suite.failure }}" errors="{{ suite.error }}" skipped="{{ suite.skipped }}">
## for case in suite.cases
    <testcase classname="{{ suite.name }}" name="{{ case.id }}" time="{{ case.time }}">
## if case.tag != ""
      <{{ case.tag }} message="{{ case.message }}"/>
## endif
      <system-out>{{ case.text }}</system-out>
    </testcase>
## endfor
  </testsuite>
## endfor
</testsuites>
)";

}  // namespace

std::string junit(const measure::Result& result, bool strict) {
  using measure::Verdict;
  inja::json data{{"host", base::xml_text(result.host)}, {"suites", inja::json::array()}};
  const auto add_suite = [&](const std::string& title) {
    data["suites"].push_back({{"name", base::xml_text(title)},
                              {"cases", inja::json::array()},
                              {"failure", 0},
                              {"error", 0},
                              {"skipped", 0}});
  };
  const auto add_case = [&](const measure::Check& check, const std::string& tag) {
    inja::json& suite = data["suites"].back();
    if (!tag.empty()) suite[tag] = suite[tag].get<int>() + 1;
    const std::string text =
        fmt::format("{}\n{}", name(check.status), fmt::join(explanation_of(check), "\n"));
    suite["cases"].push_back(
        {{"id", base::xml_text(check.id)},
         {"time", fmt::format("{:.3f}", check.seconds)},
         {"tag", tag},
         {"message", base::xml_text(check.found)},
         {"text", base::xml_text(check.expected.empty() ? check.found : text)}});
  };
  for (const auto& [info, opened, failure, uuid] : result.checked) {
    add_suite(fmt::format("{}: {} ({}{})", info.index, info.name, name(info.backend),
                          info.is_software() ? ", software" : ""));
    if (!opened) add_case({.found = failure, .id = "open"}, "skipped");
    for (const measure::Check& check : result.checks) {
      const bool fails = check.status >= (strict ? Verdict::deviation : Verdict::fail);
      if (check.adapter == info.index)
        add_case(check, fails ? "failure" : (check.status == Verdict::skipped ? "skipped" : ""));
    }
  }
  if (!result.complete) {
    add_suite("gpuassay");
    add_case({.found = result.failure, .id = "complete"}, "error");
  }
  return inja::render(document, data);
}

}  // namespace gpuassay::report
