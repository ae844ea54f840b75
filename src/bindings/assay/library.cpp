// The JavaScript library's run, check and compare, which are those of gpuassay/assay.hpp.
#include "bindings/assay/parts.hpp"
#include "gpu/web/handles.hpp"
#include "gpuassay/assay.hpp"
#include "gpuassay/interop.hpp"

namespace gpuassay::bindings {
namespace {

/// Each job has a module of its own, so there is one source.
std::stop_source& stop_source() {
  static std::stop_source source;
  return source;
}

Context context_of(const Value& arguments) {
  return adopt(nullptr, gpu::web::as_pointer<WGPUDevice>(arguments.at("device")));
}

Value described(const Measurement::Params& params) {
  Value object = Value::object();
  for (const auto& param : params)
    std::visit([&](const auto& value) { object[param.first] = value; }, param.second);
  return object;
}

Value described(const Measurement& row) {
  Value object{{"id", row.id},         {"params", described(row.params)},
               {"status", row.status}, {"reason", row.reason},
               {"unit", row.unit},     {"noisy", row.noisy},
               {"notes", row.notes}};
  if (row.value) object["value"] = *row.value;
  if (row.sustained) object["sustained"] = *row.sustained;
  return object;
}

Value described(const CheckResult& check) {
  return {{"id", check.id},       {"status", check.status},   {"expected", check.expected},
          {"found", check.found}, {"meaning", check.meaning}, {"culprit", check.culprit}};
}

Value described(const Result& result) {
  Value object{
      {"ok", result.ok()},        {"failure", result.failure()},   {"rows", Value::array()},
      {"checks", Value::array()}, {"findings", result.findings()}, {"json", result.to_json()}};
  for (const Measurement& row : result.rows()) object["rows"].push_back(described(row));
  for (const CheckResult& check : result.checks()) object["checks"].push_back(described(check));
  return object;
}

Value run_on_device(const Value& arguments) {
  RunOptions options{.on_row = [](const Measurement& row) { notify(described(row)); },
                     .stop = stop_source().get_token()};
  Options(arguments)
      .read("benchmarks", options.benchmarks)
      .read("quick", options.quick)
      .read("memoryBudget", options.memory_budget);
  return described(run(context_of(arguments), options));
}

Value check_device(const Value& arguments) {
  CheckOptions options{.on_check = [](const CheckResult& one) { notify(described(one)); },
                       .stop = stop_source().get_token()};
  Options(arguments).read("checks", options.checks);
  return described(check(context_of(arguments), options));
}

Result result_of(const Value& arguments, const char* key) {
  return Result::from_json(Options(arguments).get<std::string>(key));
}

Value compare_results(const Value& arguments) {
  CompareOptions options;
  Options(arguments)
      .read("threshold", options.threshold)
      .read("benchmarks", options.benchmarks)
      .read("common", options.common);
  const Comparison found =
      compare(result_of(arguments, "before"), result_of(arguments, "after"), options);
  Value rows = Value::array();
  for (const Comparison::Row& row : found.rows) {
    rows.push_back({{"id", row.id},
                    {"params", described(row.params)},
                    {"verdict", row.verdict},
                    {"regression", row.regression}});
    if (row.time_ratio) rows.back()["timeRatio"] = *row.time_ratio;
  }
  return {{"rows", rows},
          {"regressions", found.regressions},
          {"tooNoisy", found.too_noisy},
          {"warnings", found.warnings}};
}

}  // namespace

Methods library_methods() {
  return {{"run", run_on_device},
          {"check", check_device},
          {"stop", [](const Value&) -> Value { return stop_source().request_stop(); }},
          {"readResult", [](const Value& of) { return described(result_of(of, "json")); }},
          {"compare", compare_results}};
}

Methods methods() {
  Methods all = library_methods();
  all.merge(page_methods());
  all.merge(explorer_methods());
  return all;
}

}  // namespace gpuassay::bindings
