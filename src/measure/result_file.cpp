// Reads a result file, which may be damaged or may not be a result file at all.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "measure/result_json.hpp"

namespace gpuassay::measure {
namespace {

bool is_sound(const Row& row) {
  const auto positive = [](double value) { return std::isfinite(value) && value > 0; };
  const bool has_value = row.status == Status::ok || row.status == Status::unverified;
  return !has_value || (positive(row.work_per_sample) && !row.series.kept.ns.empty() &&
                        std::ranges::all_of(row.series.kept.ns, positive) &&
                        std::ranges::all_of(row.series.set_aside.ns, positive));
}

/// Whether `json` nests more than `levels` deep. Copying JSON recurses, so very deep nesting would
/// overflow the stack.
bool is_deeper(const Json& json, int levels) {
  return json.is_structured() && (levels == 0 || std::ranges::any_of(json, [=](const Json& part) {
                                    return is_deeper(part, levels - 1);
                                  }));
}

[[noreturn]] void refuse(const std::string& file, const std::string& cause) {
  throw Error(ErrorCode::invalid_argument, fmt::format("{}: {}", file, cause));
}

Json json_in(std::string_view text, const std::string& file) {
  if (text.empty()) refuse(file, "the file is empty");
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) refuse(file, "truncated: the JSON ends before it is complete");
    refuse(file, fmt::format("not a gpuassay result file (not JSON, from byte {} on)", error.byte));
  } catch (const Json::out_of_range&) {
    refuse(file, "damaged: it holds a number that is too large");
  }
}

}  // namespace

Result parse_result(std::string_view text, const std::string& file) {
  const Json json = json_in(text, file);
  if (is_deeper(json, 64)) refuse(file, "its JSON is nested over 64 deep");
  if (!json.is_object() || json.value("format", Json()) != "gpuassay-result")
    refuse(file, R"(not a gpuassay result file (it lacks "format": "gpuassay-result"))");
  if (!json.contains("version")) refuse(file, "damaged: version is missing");
  if (const Json& version = json["version"]; version != result_version) {
    refuse(file,
           fmt::format(
               "it has version {}, and this gpuassay reads version {}{}",
               version.is_primitive() ? version.dump() : "?", result_version,
               version.is_number() && version > result_version ? "; a newer one wrote it" : ""));
  }
  Result result;
  try {
    json.get_to(result);
  } catch (const Error& error) {
    refuse(file, fmt::format("damaged: {}", error.what()));
  }
  if (const auto row = std::ranges::find_if_not(result.rows, is_sound); row != result.rows.end())
    refuse(file, fmt::format("damaged: row {} lacks its samples or its work", row->id));
  for (const Check& check : result.checks) {
    if (std::ranges::count(result.checked, check.adapter,
                           [](const auto& one) { return one.info.index; }) == 0)
      refuse(file, fmt::format("damaged: check {} names an adapter that the file lacks", check.id));
  }
  return result;
}

Result read_result(const base::Files& files, const std::string& path) {
  return parse_result(files.read_text(path, max_result_bytes), path);
}

}  // namespace gpuassay::measure
