#include "report/junit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <inja/inja.hpp>

#include <sstream>

#include "analysis/ranking.hpp"
#include "base/units.hpp"
#include "report/check_table.hpp"

namespace gpuassay::report {
namespace {

constexpr std::string_view document = R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="gpuassay {{ command }}">
## for suite in suites
  <testsuite name="{{ suite.name }}" hostname="{{ host }}" tests="{{ length(suite.cases) }}" failures="{{ suite.failure }}" errors="{{ suite.error }}" skipped="{{ suite.skipped }}">
## for case in suite.cases
    <testcase classname="{{ suite.name }}" name="{{ case.id }}" time="{{ case.time }}">
## if case.tag != ""
      <{{ case.tag }} message="{{ case.message }}">{{ case.text }}</{{ case.tag }}>
## endif
      <system-out>{{ case.text }}</system-out>
    </testcase>
## endfor
  </testsuite>
## endfor
</testsuites>
)";

struct TestCase {
  std::string id;
  /// "failure", "error" or "skipped". Empty if the test passed.
  std::string tag;
  std::string message;
  /// If empty, the message takes its place.
  std::string text{};
  double seconds = 0;
};

/// Like xml_text, but keeps the line breaks.
std::string xml_lines(const std::string& text) {
  std::istringstream lines(text);
  std::string escaped;
  for (std::string line; std::getline(lines, line);)
    escaped += (escaped.empty() ? "" : "\n") + base::xml_text(line);
  return escaped;
}

class JunitDocument {
 public:
  JunitDocument(std::string_view command, const std::string& host)
      : data_{
            {"command", command}, {"host", base::xml_text(host)}, {"suites", inja::json::array()}} {
  }

  void add_suite(const std::string& title) {
    data_["suites"].push_back({{"name", base::xml_text(title)},
                               {"cases", inja::json::array()},
                               {"failure", 0},
                               {"error", 0},
                               {"skipped", 0}});
  }

  void add_case(const TestCase& test) {
    inja::json& suite = data_["suites"].back();
    if (!test.tag.empty()) suite[test.tag] = suite[test.tag].get<int>() + 1;
    suite["cases"].push_back({{"id", base::xml_text(test.id)},
                              {"time", fmt::format("{:.{}f}", test.seconds,
                                                   test.seconds > 0 && test.seconds < 1 ? 6 : 3)},
                              {"tag", test.tag},
                              {"message", base::xml_text(test.message)},
                              {"text", xml_lines(test.text.empty() ? test.message : test.text)}});
  }

  /// Adds an error if `result` was cut short.
  std::string finish(const measure::Result& result) {
    if (!result.complete) {
      add_suite("gpuassay");
      add_case({"complete", "error", result.failure});
    }
    return finish();
  }

  std::string finish() const { return inja::render(document, data_); }

 private:
  inja::json data_;
};

TestCase test_of(const measure::Row& row) {
  using measure::Status;
  TestCase test{label(row), "skipped", row.reason};
  if (row.status == Status::wrong) test.tag = "failure";
  if (row.status == Status::error) test.tag = "error";
  if (!row.figures()) return test;
  if (row.status == Status::ok) test.tag.clear();
  test.seconds = analysis::seconds_per_run(row);
  test.message = fmt::format("{}, in {}", row.status == Status::ok ? "verified" : "unverified",
                             base::si(test.seconds, "s"));
  test.text = fmt::format("{}\n{}", test.message, fmt::join(row.notes, "\n"));
  return test;
}

}  // namespace

std::string check_junit(const measure::Result& result, const measure::Strictness& strictness) {
  using measure::Verdict;
  JunitDocument made("check", result.host);
  for (const auto& [info, opened, failure, uuid] : result.checked) {
    made.add_suite(fmt::format("{}: {} ({}{})", info.index, info.name, name(info.backend),
                               info.is_software() ? ", software" : ""));
    if (!opened) made.add_case({"open", "skipped", failure});
    for (const measure::Check& check : result.checks) {
      if (check.adapter != info.index) continue;
      const bool fails = strictness.fails(check);
      const std::string text =
          fmt::format("{}\n{}", name(check.status), fmt::join(explanation_of(check), "\n"));
      made.add_case({check.id,
                     fails ? "failure" : (check.status == Verdict::skipped ? "skipped" : ""),
                     check.found, check.expected.empty() ? "" : text, check.seconds});
    }
  }
  return made.finish(result);
}

std::string kernel_junit(const measure::Result& result) {
  JunitDocument made("kernel", result.host);
  for (const analysis::Ranking& ranking : analysis::rank(result)) {
    made.add_suite(label(measure::Row{.id = ranking.id, .params = ranking.problem}));
    for (const auto* rows : {&ranking.timed, &ranking.untimed}) {
      for (const std::size_t i : *rows) made.add_case(test_of(result.rows[i]));
    }
  }
  return made.finish(result);
}

std::string comparison_junit(const analysis::Comparison& comparison, const std::string& host) {
  JunitDocument made("compare", host);
  made.add_suite("compare");
  for (const analysis::Difference& row : comparison.rows) {
    const bool is_undecided =
        row.verdict == "too_noisy" || row.verdict == "unmeasured" || row.verdict == "lost";
    // A row that was wrong before is no regression, and no pass either.
    const std::string tag =
        row.regression ? "failure" : (is_undecided || row.verdict == "wrong" ? "skipped" : "");
    made.add_case(
        {row.label, tag,
         fmt::format("{}: was {}, is {}{}", row.verdict, row.before.empty() ? "absent" : row.before,
                     row.after.empty() ? "absent" : row.after,
                     row.best_ratio
                         ? fmt::format(" ({:+.1f}% in time)", 100 * (*row.best_ratio - 1))
                         : "")});
  }
  return made.finish();
}

}  // namespace gpuassay::report
