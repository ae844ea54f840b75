// The public run, check and compare: the same jobs as the command's, on the caller's own context.
#include "gpuassay/assay.hpp"

#include "analysis/findings.hpp"
#include "base/options.hpp"
#include "workflow/check.hpp"
#include "workflow/measure.hpp"
#include "workflow/stored_results.hpp"

namespace gpuassay {
namespace {

workflow::Front front_for(const Context& context, const std::stop_token& stop) {
  workflow::Front front{.stop = base::StopToken([=] { return stop.stop_requested(); })};
  front.host.list_adapters = [=] { return std::vector{context.adapter()}; };
  front.host.open = [=](const AdapterChoice&) { return context; };
  return front;
}

Measurement public_row(const measure::Row& row) {
  Measurement made{.id = row.id,
                   .params = row.params,
                   .status = name(row.status),
                   .reason = row.reason,
                   .unit = row.unit,
                   .notes = row.notes};
  if (const auto figures = row.figures()) {
    made.value = figures->value;
    made.sustained = figures->sustained;
    made.noisy = row.series.is_noisy();
  }
  return made;
}

CheckResult public_check(const measure::Check& check) {
  return {check.id,    name(check.status), check.expected,
          check.found, check.meaning,      name(check.culprit)};
}

Result public_result(measure::Result result) {
  return Result(std::make_shared<const measure::Result>(std::move(result)));
}

}  // namespace

Result Result::from_json(std::string_view text) {
  measure::Result result = measure::parse_result(text, "the result");
  analysis::interpret(result);
  return public_result(std::move(result));
}

std::string Result::to_json() const { return to_text(data()); }

bool Result::ok() const {
  const auto row_failed = [](const measure::Row& row) {
    return row.status == measure::Status::wrong || row.status == measure::Status::error;
  };
  return data().complete && std::ranges::none_of(data().rows, row_failed) &&
         std::ranges::count(data().checks, measure::Verdict::fail, &measure::Check::status) == 0;
}

const std::string& Result::failure() const { return data().failure; }

std::vector<Measurement> Result::rows() const {
  std::vector<Measurement> all;
  std::ranges::transform(data().rows, std::back_inserter(all), public_row);
  return all;
}

std::optional<double> Result::value(std::string_view id) const {
  const auto row = std::ranges::find_if(
      data().rows, [&](const measure::Row& one) { return one.id == id && one.params.empty(); });
  return row == data().rows.end() ? std::nullopt : public_row(*row).value;
}

std::vector<CheckResult> Result::checks() const {
  std::vector<CheckResult> all;
  std::ranges::transform(data().checks, std::back_inserter(all), public_check);
  return all;
}

const std::vector<std::string>& Result::findings() const { return data().findings; }

Result run(const Context& context, const RunOptions& options) {
  workflow::RunRequest request{.globs = options.benchmarks, .options = {.quick = options.quick}};
  if (const auto budget = options.memory_budget) {
    if (*budget < measure::min_memory_budget)
      throw Error(ErrorCode::invalid_argument, "run: memory_budget must be 64 MB or more");
    request.options.overrides.emplace_back(
        [=](measure::Settings& settings) { settings.memory_budget = *budget; });
  }
  workflow::Front front = front_for(context, options.stop);
  if (options.on_row)
    front.events.on_row = [&](const measure::Row& row) { options.on_row(public_row(row)); };
  return public_result(
      base::naming_options(base::as_field, [&] { return workflow::run(request, front); }).result);
}

Result check(const Context& context, const CheckOptions& options) {
  workflow::Front front = front_for(context, options.stop);
  if (options.on_check)
    front.events.on_check = [&](const measure::Check& one) { options.on_check(public_check(one)); };
  return public_result(workflow::check({.globs = options.checks}, front).result);
}

Comparison compare(const Result& before, const Result& after, const CompareOptions& options) {
  const analysis::Comparison found = base::naming_options(base::as_field, [&] {
    return workflow::compare({"the earlier result", before.data()}, after.data(),
                             {options.threshold, options.benchmarks, options.common});
  });
  Comparison comparison{.regressions = found.regressions(),
                        .too_noisy = found.too_noisy(),
                        .warnings = found.warnings};
  for (const analysis::Difference& row : found.rows)
    comparison.rows.push_back({row.id, row.params, row.verdict, row.regression, row.best_ratio});
  return comparison;
}

}  // namespace gpuassay
