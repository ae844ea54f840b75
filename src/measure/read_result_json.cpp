// Reads the result model from JSON. result_json.cpp writes it.
#include "base/error_codes.hpp"
#include "measure/json_names.hpp"
#include "measure/json_node.hpp"

namespace gpuassay {
namespace measure {
namespace {

AdapterInfo read_adapter(const JsonNode& node) {
  AdapterInfo adapter;
  node.required("index", adapter.index)
      .required("name", adapter.name)
      .required("backend", adapter.backend)
      .required("type", adapter.type)
      .required("driver", adapter.driver)
      .optional("vendor_id", adapter.vendor_id)
      .optional("device_id", adapter.device_id);
  if (Limits& limits = adapter.limits; node.has("limits")) {
    node["limits"]
        .optional("buffer_bytes", limits.buffer_bytes)
        .optional("storage_binding_bytes", limits.storage_binding_bytes)
        .optional("storage_offset_alignment", limits.storage_offset_alignment)
        .optional("workgroup_storage_bytes", limits.workgroup_storage_bytes)
        .optional("workgroup_invocations", limits.workgroup_invocations)
        .optional("workgroups_per_dimension", limits.workgroups_per_dimension);
  }
  const auto names = node.list_of<std::string>("features");
  std::ranges::copy_if(all_features, std::back_inserter(adapter.features), [&](Feature feature) {
    return std::ranges::find(names, name(feature)) != names.end();
  });
  return adapter;
}

Field field_from(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number_float()) return json.get<double>();
  if (json.is_null()) return INFINITY;  // JSON has no other way to write it.
  return json.is_string() ? json.get<std::string>() : json.type_name();
}

Fields read_fields(const JsonNode& node) {
  Fields fields;
  if (node.json().is_null()) return fields;
  for (const auto& [key, value] : node.object().items()) fields[key] = field_from(value);
  return fields;
}

Ceiling read_ceiling(const JsonNode& node) {
  Ceiling ceiling{node["id"].as<std::string>(), node["work_ratio"].as<double>()};
  if (node.has("share")) ceiling.share = node["share"].as<double>();
  return ceiling;
}

Row read_row(const JsonNode& node) {
  const auto numbers = [&](const char* key) { return node.list_of<double>(key); };
  Row row{.params = read_fields(node["params"]),
          .notes = node.list_of<std::string>("notes"),
          .timer = Timer::wall,
          .series = {.kept = {numbers("samples_ns"), numbers("samples_at_s")},
                     .set_aside = {numbers("discarded_ns"), numbers("discarded_at_s")}}};
  node.required("id", row.id)
      .required("status", row.status)
      .optional("group", row.group)
      .optional("unit", row.unit)
      .optional("better", row.better)
      .optional("reason", row.reason)
      .optional("wgsl_hash", row.wgsl_hash)
      .optional("shapes_hash", row.shapes_hash)
      .optional("timer", row.timer)
      .optional("clock_step_ns", row.clock_step_ns)
      .optional("work_per_sample", row.work_per_sample)
      .optional("suspended_samples", row.series.dropped);
  if (node.has("tuned")) row.tuned = read_fields(node["tuned"]);
  if (node.has("ceiling")) row.ceiling = read_ceiling(node["ceiling"]);
  if (node.has("other_ceiling")) row.other_ceiling = read_ceiling(node["other_ceiling"]);
  if (node.has("demand")) {
    OperationsAndBytes& demand = row.demand.emplace();
    node["demand"].required("operations", demand.operations).required("bytes", demand.bytes);
  }
  if (node.has("error") && node["error"].json().is_string())
    row.error = base::error_code_named(node["error"].as<std::string>());
  if (node.has("stop")) row.series.stop = node["stop"].as<Stop>();
  return row;
}

Check read_check(const JsonNode& node) {
  Check check{.measurements = node.list("measurements", read_fields)};
  node.required("id", check.id)
      .required("adapter", check.adapter)
      .required("status", check.status)
      .optional("found", check.found)
      .optional("expected", check.expected)
      .optional("meaning", check.meaning)
      .optional("brief", check.brief)
      .optional("duration_s", check.seconds)
      .optional("culprit", check.culprit);
  return check;
}

CheckedAdapter read_checked_adapter(const JsonNode& node) {
  CheckedAdapter checked{read_adapter(node), true};
  node.optional("opened", checked.opened)
      .optional("failure", checked.failure)
      .optional("uuid", checked.uuid);
  return checked;
}

Axis read_axis(const JsonNode& node) {
  Axis axis{node["name"].as<std::string>(),
            node.list("values", [](const JsonNode& value) { return field_from(value.json()); })};
  if (axis.values.empty()) node["values"].refuse("is empty");
  node.optional("problem", axis.sizes_the_problem);
  return axis;
}

Winner read_winner(const JsonNode& node) {
  return {node["id"].as<std::string>(), read_fields(node["problem"]),
          read_fields(node["params"]),  node["verified"].as<bool>(),
          node["seconds"].as<double>(), node.list("tied", read_fields)};
}

Settings read_settings(const JsonNode& node) {
  const auto time = [&](const char* key) { return Seconds(node[key].as<double>()); };
  Settings settings{.sampler = {.cooldown = time("cooldown_s"), .idle_gap = time("idle_gap_s")},
                    .sample_time = time("sample_time_s")};
  SamplerSettings& sampler = settings.sampler;
  node.required("min_rounds", sampler.min_rounds)
      .required("max_rounds", sampler.max_rounds)
      .required("stable_rounds", sampler.stable_rounds)
      .required("improvement_tolerance", sampler.improvement_tolerance)
      .required("throttle_threshold", sampler.throttle_threshold)
      .required("throttled_fraction", sampler.throttled_fraction)
      .required("max_cooldowns", sampler.max_cooldowns)
      .required("seed", sampler.seed)
      .required("tune_shapes", settings.tune_shapes)
      .required("memory_budget_bytes", settings.memory_budget);
  return settings;
}

/// A mismatch that the file does not describe is left blank.
SelfCheck::Mismatch read_mismatch(const JsonNode& self_check, const char* key) {
  SelfCheck::Mismatch mismatch{};
  if (!self_check.has(key)) return mismatch;
  self_check[key]
      .optional("output", mismatch.output)
      .optional("index", mismatch.index)
      .optional("expected", mismatch.expected)
      .optional("actual", mismatch.actual)
      .optional("never_written", mismatch.never_written);
  return mismatch;
}

SelfCheck read_self_check(const JsonNode& node, const AdapterInfo& adapter) {
  SelfCheck check{.adapter = adapter};
  std::int64_t nanoseconds = 0;
  node.optional("elements", check.elements).optional("time_ns", nanoseconds);
  check.time = std::chrono::nanoseconds(nanoseconds);
  if (!node["ok"].as<bool>()) check.mismatch = read_mismatch(node, "mismatch");
  if (node.has("single_pass_mismatch"))
    check.single_pass_mismatch = read_mismatch(node, "single_pass_mismatch");
  if (node.has("subgroup_mismatch"))
    check.subgroup_mismatch = read_mismatch(node, "subgroup_mismatch");
  return check;
}

}  // namespace

void from_json(const Json& json, Row& row) { row = read_row(JsonNode(json)); }

void from_json(const Json& json, Check& check) { check = read_check(JsonNode(json)); }

void from_json(const Json& json, Result& result) {
  const JsonNode node(json);
  if (!node["results"].json().is_array()) node["results"].refuse("should be a list");
  result = {.toggles = node.list_of<std::string>("toggles"),
            .axes = node.list("axes", read_axis),
            .rows = node.list("results", read_row),
            .checked = node.list("adapters", read_checked_adapter),
            .checks = node.list("checks", read_check),
            .winners = node.list("winners", read_winner)};
  node.required("kind", result.kind)
      .required("complete", result.complete)
      .required("host", result.host)
      .optional("failure", result.failure)
      .optional("started", result.started)
      .optional("duration_s", result.seconds)
      .optional("tool_version", result.tool_version)
      .optional("runtime", result.runtime)
      .optional("system", result.system)
      .optional("device_name", result.device_name)
      .optional("peak_memory_bytes", result.peak_memory);
  for (Row& row : node.list("ceilings", read_row))
    result.rows.emplace_back(std::move(row)).auxiliary = true;
  if (node.has("settings")) result.settings = read_settings(node["settings"]);
  if (node["adapter"].json().is_null()) return;
  const AdapterInfo& adapter = result.adapter.emplace(read_adapter(node["adapter"]));
  node["adapter"].optional("uuid", result.uuid);
  if (!node["self_check"].json().is_null())
    result.self_check = read_self_check(node["self_check"], adapter);
}

}  // namespace measure

void from_json(const Json& json, AdapterInfo& adapter) {
  adapter = measure::read_adapter(measure::JsonNode(json));
}

}  // namespace gpuassay
