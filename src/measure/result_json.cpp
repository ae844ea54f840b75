// Writes the result model as JSON. read_result_json.cpp reads it.
#include "measure/result_json.hpp"

#include "measure/json_names.hpp"
#include "measure/statistics.hpp"

namespace gpuassay {

std::string to_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

void to_json(Json& json, const AdapterInfo& adapter) {
  json = {{"index", adapter.index},         {"name", adapter.name},
          {"backend", adapter.backend},     {"type", adapter.type},
          {"driver", adapter.driver},       {"software", adapter.is_software()},
          {"vendor_id", adapter.vendor_id}, {"device_id", adapter.device_id},
          {"features", Json::array()},      {"limits", adapter.limits}};
  for (const Feature feature : adapter.features) json["features"].push_back(name(feature));
}

namespace measure {

std::string name(Culprit culprit) { return Json(culprit); }
std::string name(Verdict verdict) { return Json(verdict); }
std::string name(Status status) { return Json(status); }
std::string name(Stop stop) { return Json(stop); }
std::string name(Timer timer) { return Json(timer); }

namespace {

Json write_field(const Field& field) {
  return std::visit([](const auto& value) { return Json(value); }, field);
}

void write_ceiling(Json& row, const char* key, const std::optional<Ceiling>& ceiling) {
  if (!ceiling) return;
  row[key] = {{"id", ceiling->id}, {"work_ratio", ceiling->work_ratio}};
  if (ceiling->share) row[key]["share"] = *ceiling->share;
}

Json write_winner(const Winner& winner) {
  Json tied = Json::array();
  for (const Fields& params : winner.tied) tied.push_back(write_fields(params));
  return {{"id", winner.id},
          {"problem", write_fields(winner.problem)},
          {"params", write_fields(winner.params)},
          {"verified", winner.verified},
          {"seconds", winner.seconds},
          {"tied", tied}};
}

Json write_statistics(const std::vector<double>& samples) {
  const Summary summary = summarize(samples);
  Json json{{"min", summary.min},
            {"median", summary.median},
            {"mean", summary.mean},
            {"max", summary.max}};
  if (summary.deviation && summary.interval95) {
    json["stddev"] = *summary.deviation;
    json["ci95"] = {summary.mean - *summary.interval95, summary.mean + *summary.interval95};
  }
  return json;
}

Json write_settings(const Settings& settings) {
  const SamplerSettings& sampler = settings.sampler;
  return {{"seed", sampler.seed},
          {"min_rounds", sampler.min_rounds},
          {"max_rounds", sampler.max_rounds},
          {"stable_rounds", sampler.stable_rounds},
          {"improvement_tolerance", sampler.improvement_tolerance},
          {"throttle_threshold", sampler.throttle_threshold},
          {"throttled_fraction", sampler.throttled_fraction},
          {"cooldown_s", sampler.cooldown.count()},
          {"max_cooldowns", sampler.max_cooldowns},
          {"idle_gap_s", sampler.idle_gap.count()},
          {"sample_time_s", settings.sample_time.count()},
          {"tune_shapes", settings.tune_shapes},
          {"memory_budget_bytes", settings.memory_budget}};
}

Json write_level(const MemoryLevel& level) {
  Json json{{"name", level.name}, {"latency_s", level.latency}};
  if (level.bytes) json["size_bytes"] = *level.bytes;
  if (level.bandwidth) json["bytes_per_s"] = *level.bandwidth;
  return json;
}

Json write_self_check(const SelfCheck& check) {
  Json json{{"ok", check.ok()}, {"elements", check.elements}, {"time_ns", check.time.count()}};
  if (check.mismatch) json["mismatch"] = *check.mismatch;
  if (check.single_pass_mismatch) json["single_pass_mismatch"] = *check.single_pass_mismatch;
  if (check.subgroup_mismatch) json["subgroup_mismatch"] = *check.subgroup_mismatch;
  return json;
}

void write_checks(Json& json, const Result& result) {
  for (const Check& check : result.checks) {
    if (check.id != "self-check" || check.status == Verdict::skipped) continue;
    if (json["self_check"].is_null() || check.status == Verdict::fail)
      json["self_check"] = {{"ok", check.status != Verdict::fail}};
  }
  json["adapters"] = Json::array();
  for (const auto& [info, opened, failure, uuid] : result.checked) {
    Json& entry = json["adapters"].emplace_back(info);
    entry["opened"] = opened;
    if (!uuid.empty()) entry["uuid"] = uuid;
    if (!failure.empty()) entry["failure"] = failure;
  }
  json["results"] = Json::array();
  json["checks"] = result.checks;
}

}  // namespace

Json write_fields(const Fields& fields) {
  Json json = Json::object();
  for (const auto& [name, value] : fields) json[name] = write_field(value);
  return json;
}

void to_json(Json& json, const Row& row) {
  json = {{"id", row.id},
          {"params", write_fields(row.params)},
          {"group", row.group},
          {"status", row.status},
          {"verified", row.status == Status::ok}};
  if (!row.reason.empty()) json["reason"] = row.reason;
  if (row.error) json["error"] = name(*row.error);
  if (const auto figures = row.figures()) {
    json["value"] = figures->value;
    json["sustained"] = figures->sustained;
    json["noisy"] = row.series.is_noisy();
  }
  json["unit"] = row.unit;
  json["better"] = row.better;
  write_ceiling(json, "ceiling", row.ceiling);
  write_ceiling(json, "other_ceiling", row.other_ceiling);
  if (!bound_by(row).empty()) json["bound_by"] = bound_by(row);
  if (row.demand) json["demand"] = *row.demand;
  if (!row.notes.empty()) json["notes"] = row.notes;
  if (!row.tuned.empty()) json["tuned"] = write_fields(row.tuned);
  if (!row.wgsl_hash.empty()) json["wgsl_hash"] = row.wgsl_hash;
  if (!row.shapes_hash.empty()) json["shapes_hash"] = row.shapes_hash;
  const Series& series = row.series;
  if (series.kept.ns.empty()) return;
  json["timer"] = row.timer;
  if (row.clock_step_ns > 0) json["clock_step_ns"] = row.clock_step_ns;
  json["work_per_sample"] = row.work_per_sample;
  json["samples_ns"] = series.kept.ns;
  json["discarded_ns"] = series.set_aside.ns;
  json["samples_at_s"] = series.kept.at_seconds;
  json["discarded_at_s"] = series.set_aside.at_seconds;
  json["suspended_samples"] = series.dropped;
  json["statistics_ns"] = write_statistics(series.kept.ns);
  if (series.stop) json["stop"] = *series.stop;
}

void to_json(Json& json, const Check& check) {
  json = {{"id", check.id},
          {"adapter", check.adapter},
          {"status", check.status},
          {"expected", check.expected},
          {"found", check.found},
          {"meaning", check.meaning},
          {"brief", check.brief},
          {"duration_s", check.seconds},
          {"measurements", Json::array()}};
  if (check.culprit != Culprit::unknown) json["culprit"] = check.culprit;
  if (const auto fall = trend_of(check).fall) json["throughput_fall"] = *fall;
  for (const Fields& row : check.measurements) json["measurements"].push_back(write_fields(row));
}

void to_json(Json& json, const Result& result) {
  json = {{"format", "gpuassay-result"},
          {"version", result_version},
          {"kind", result.kind},
          {"complete", result.complete}};
  if (!result.failure.empty()) json["failure"] = result.failure;
  json["host"] = result.host;
  json["started"] = result.started;
  json["duration_s"] = result.seconds;
  json["tool_version"] = result.tool_version;
  json["runtime"] = result.runtime;
  if (!result.system.empty()) json["system"] = result.system;
  if (!result.toggles.empty()) json["toggles"] = result.toggles;
  if (!result.device_name.empty()) json["device_name"] = result.device_name;
  json["adapter"] = result.adapter ? Json(*result.adapter) : Json();
  if (result.adapter && !result.uuid.empty()) json["adapter"]["uuid"] = result.uuid;
  json["self_check"] = result.self_check ? write_self_check(*result.self_check) : Json();
  if (result.kind == "check") return write_checks(json, result);
  json["settings"] = write_settings(result.settings);
  json["peak_memory_bytes"] = result.peak_memory;
  for (const Axis& axis : result.axes) {
    Json values = Json::array();
    for (const Field& value : axis.values) values.push_back(write_field(value));
    json["axes"].push_back(
        {{"name", axis.name}, {"values", values}, {"problem", axis.sizes_the_problem}});
  }
  if (result.kind == "kernel") json["winners"] = Json::array();
  for (const Winner& winner : result.winners) json["winners"].push_back(write_winner(winner));
  json["results"] = Json::array();
  json["ceilings"] = Json::array();
  for (const Row& row : result.rows) json[row.auxiliary ? "ceilings" : "results"].push_back(row);
  json["memory_levels"] = Json::array();
  for (const MemoryLevel& level : result.memory_levels)
    json["memory_levels"].push_back(write_level(level));
  json["findings"] = result.findings;
}

}  // namespace measure
}  // namespace gpuassay
