#include "measure/result_json.hpp"

#include <cmath>

#include "base/error_codes.hpp"
#include "measure/statistics.hpp"

namespace gpuassay {

// When reading, an unknown name becomes the first entry of its list.
NLOHMANN_JSON_SERIALIZE_ENUM(Backend, {{Backend::unknown, name(Backend::unknown)},
                                       {Backend::vulkan, name(Backend::vulkan)},
                                       {Backend::metal, name(Backend::metal)},
                                       {Backend::dx12, name(Backend::dx12)},
                                       {Backend::gl, name(Backend::gl)}})
NLOHMANN_JSON_SERIALIZE_ENUM(AdapterType, {{AdapterType::unknown, name(AdapterType::unknown)},
                                           {AdapterType::discrete, name(AdapterType::discrete)},
                                           {AdapterType::integrated, name(AdapterType::integrated)},
                                           {AdapterType::cpu, name(AdapterType::cpu)}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Limits, buffer_bytes, storage_binding_bytes,
                                                storage_offset_alignment, workgroup_storage_bytes,
                                                workgroup_invocations, workgroups_per_dimension)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SelfCheck::Mismatch, output, index, expected,
                                                actual, never_written)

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

void from_json(const Json& json, AdapterInfo& adapter) {
  adapter = {.index = json.at("index"),
             .name = json.at("name"),
             .backend = json.at("backend"),
             .type = json.at("type"),
             .driver = json.at("driver"),
             .vendor_id = json.value("vendor_id", 0U),
             .device_id = json.value("device_id", 0U),
             .limits = json.value("limits", Limits{})};
  const auto names = json.value("features", std::vector<std::string>{});
  std::ranges::copy_if(all_features, std::back_inserter(adapter.features), [&](Feature feature) {
    return std::ranges::find(names, name(feature)) != names.end();
  });
}

namespace measure {

NLOHMANN_JSON_SERIALIZE_ENUM(Status, {{Status::error, "error"},
                                      {Status::ok, "ok"},
                                      {Status::unverified, "unverified"},
                                      {Status::skipped, "skipped"},
                                      {Status::not_run, "not_run"},
                                      {Status::wrong, "wrong"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Stop, {{Stop::max_rounds, "max-rounds"},
                                    {Stop::converged, "converged"},
                                    {Stop::throttled, "throttled"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Better, {{Better::higher, "higher"}, {Better::lower, "lower"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Timer, {{Timer::wall, "wall"}, {Timer::timestamp, "timestamp"}})

NLOHMANN_JSON_SERIALIZE_ENUM(Verdict, {{Verdict::fail, "fail"},
                                       {Verdict::pass, "pass"},
                                       {Verdict::skipped, "skipped"},
                                       {Verdict::deviation, "deviation"}})

NLOHMANN_JSON_SERIALIZE_ENUM(Culprit, {{Culprit::unknown, ""},
                                       {Culprit::runtime, "runtime"},
                                       {Culprit::driver, "driver"}})

std::string name(Culprit culprit) { return Json(culprit); }
std::string name(Verdict verdict) { return Json(verdict); }
std::string name(Status status) { return Json(status); }
std::string name(Stop stop) { return Json(stop); }
std::string name(Timer timer) { return Json(timer); }

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OperationsAndBytes, operations, bytes)

namespace {

Json write_field(const Field& field) {
  return std::visit([](const auto& value) { return Json(value); }, field);
}

Field read_field(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number_float()) return json.get<double>();
  if (json.is_null()) return INFINITY;  // JSON has no other way to write it.
  return json.is_string() ? json.get<std::string>() : json.type_name();
}

Fields read_fields(const Json& json) {
  Fields fields;
  for (const auto& [key, value] : json.items()) fields[key] = read_field(value);
  return fields;
}

void write_ceiling(Json& row, const char* key, const std::optional<Ceiling>& ceiling) {
  if (!ceiling) return;
  row[key] = {{"id", ceiling->id}, {"work_ratio", ceiling->work_ratio}};
  if (ceiling->share) row[key]["share"] = *ceiling->share;
}

std::optional<Ceiling> read_ceiling(const Json& row, const char* key) {
  if (!row.contains(key)) return std::nullopt;
  Ceiling ceiling{row[key].at("id"), row[key].at("work_ratio")};
  if (row[key].contains("share")) ceiling.share = row[key]["share"].get<double>();
  return ceiling;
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

Winner read_winner(const Json& json) {
  Winner winner{json.at("id"), read_fields(json.at("problem")), read_fields(json.at("params")),
                json.at("verified"), json.at("seconds")};
  for (const Json& params : json.at("tied")) winner.tied.push_back(read_fields(params));
  return winner;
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

Settings read_settings(const Json& json) {
  return {.sampler = {.min_rounds = json.at("min_rounds"),
                      .max_rounds = json.at("max_rounds"),
                      .stable_rounds = json.at("stable_rounds"),
                      .improvement_tolerance = json.at("improvement_tolerance"),
                      .throttle_threshold = json.at("throttle_threshold"),
                      .throttled_fraction = json.at("throttled_fraction"),
                      .cooldown = Seconds(json.at("cooldown_s").get<double>()),
                      .max_cooldowns = json.at("max_cooldowns"),
                      .idle_gap = Seconds(json.at("idle_gap_s").get<double>()),
                      .seed = json.at("seed")},
          .sample_time = Seconds(json.at("sample_time_s").get<double>()),
          .tune_shapes = json.at("tune_shapes"),
          .memory_budget = json.at("memory_budget_bytes")};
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

SelfCheck read_self_check(const Json& json, const AdapterInfo& adapter) {
  SelfCheck check{.adapter = adapter,
                  .elements = json.value("elements", std::uint64_t{0}),
                  .time = std::chrono::nanoseconds(json.value("time_ns", std::int64_t{0}))};
  if (!json.at("ok").get<bool>()) check.mismatch = json.value("mismatch", SelfCheck::Mismatch{});
  if (json.contains("single_pass_mismatch"))
    check.single_pass_mismatch = json["single_pass_mismatch"].get<SelfCheck::Mismatch>();
  if (json.contains("subgroup_mismatch"))
    check.subgroup_mismatch = json["subgroup_mismatch"].get<SelfCheck::Mismatch>();
  return check;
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

void from_json(const Json& json, Row& row) {
  const auto numbers = [&](const char* key) { return json.value(key, std::vector<double>{}); };
  row = {.id = json.at("id"),
         .params = read_fields(json.at("params")),
         .group = json.value("group", ""),
         .unit = json.value("unit", ""),
         .better = json.value("better", Better::higher),
         .ceiling = read_ceiling(json, "ceiling"),
         .other_ceiling = read_ceiling(json, "other_ceiling"),
         .status = json.at("status"),
         .reason = json.value("reason", ""),
         .notes = json.value("notes", std::vector<std::string>{}),
         .tuned = read_fields(json.value("tuned", Json::object())),
         .wgsl_hash = json.value("wgsl_hash", ""),
         .shapes_hash = json.value("shapes_hash", ""),
         .timer = json.value("timer", Timer::wall),
         .clock_step_ns = json.value("clock_step_ns", 0.0),
         .work_per_sample = json.value("work_per_sample", 0.0),
         .series = {.kept = {numbers("samples_ns"), numbers("samples_at_s")},
                    .set_aside = {numbers("discarded_ns"), numbers("discarded_at_s")},
                    .dropped = json.value("suspended_samples", 0)}};
  if (json.contains("demand")) row.demand = json["demand"].get<OperationsAndBytes>();
  if (json.contains("error") && json["error"].is_string())
    row.error = base::error_code_named(json["error"].get<std::string>());
  if (json.contains("stop")) row.series.stop = json["stop"].get<Stop>();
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
  for (const Fields& row : check.measurements) json["measurements"].push_back(write_fields(row));
}

void from_json(const Json& json, Check& check) {
  check = {.status = json.at("status"),
           .found = json.value("found", ""),
           .expected = json.value("expected", ""),
           .meaning = json.value("meaning", ""),
           .brief = json.value("brief", ""),
           .id = json.at("id"),
           .adapter = json.at("adapter"),
           .seconds = json.value("duration_s", 0.0),
           .culprit = json.value("culprit", Culprit::unknown)};
  for (const Json& row : json.value("measurements", Json::array()))
    check.measurements.push_back(read_fields(row));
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

void from_json(const Json& json, Result& result) {
  result = {.kind = json.at("kind"),
            .complete = json.at("complete"),
            .failure = json.value("failure", ""),
            .host = json.at("host"),
            .started = json.value("started", ""),
            .seconds = json.value("duration_s", 0.0),
            .tool_version = json.value("tool_version", ""),
            .runtime = json.value("runtime", ""),
            .system = json.value("system", ""),
            .toggles = json.value("toggles", std::vector<std::string>{}),
            .device_name = json.value("device_name", ""),
            .peak_memory = json.value("peak_memory_bytes", std::uint64_t{0}),
            .rows = json.at("results")};
  for (const Json& row : json.value("ceilings", Json::array()))
    result.rows.emplace_back(row.get<Row>()).auxiliary = true;
  for (const Json& entry : json.value("adapters", Json::array()))
    result.checked.push_back(
        {entry, entry.value("opened", true), entry.value("failure", ""), entry.value("uuid", "")});
  for (const Json& entry : json.value("axes", Json::array())) {
    Axis& axis =
        result.axes.emplace_back(Axis{entry.at("name"), {}, entry.value("problem", false)});
    for (const Json& value : entry.at("values")) axis.values.push_back(read_field(value));
  }
  for (const Json& winner : json.value("winners", Json::array()))
    result.winners.push_back(read_winner(winner));
  result.checks = json.value("checks", std::vector<Check>{});
  if (json.contains("settings")) result.settings = read_settings(json["settings"]);
  if (json.at("adapter").is_null()) return;
  const AdapterInfo adapter = json["adapter"];
  result.adapter = adapter;
  result.uuid = json["adapter"].value("uuid", "");
  if (!json.at("self_check").is_null()) {
    result.self_check = read_self_check(json["self_check"], adapter);
  }
}

}  // namespace measure
}  // namespace gpuassay
