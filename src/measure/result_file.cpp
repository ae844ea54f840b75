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

}  // namespace

Result parse_result(std::string_view text, const std::string& file) {
  const auto refusal = [&](const std::string& cause) {
    return Error(ErrorCode::invalid_argument, fmt::format("{}: {}", file, cause));
  };
  if (text.empty()) throw refusal("the file is empty");
  try {
    const Json json = Json::parse(text);
    if (is_deeper(json, 64)) throw refusal("its JSON is nested over 64 deep");
    if (!json.is_object() || json.value("format", Json()) != "gpuassay-result")
      throw refusal(R"(not a gpuassay result file (it lacks "format": "gpuassay-result"))");
    if (const Json& version = json.at("version"); version != result_version) {
      throw refusal(fmt::format(
          "it has version {}, and this gpuassay reads version {}{}",
          version.is_primitive() ? version.dump() : "?", result_version,
          version.is_number() && version > result_version ? "; a newer one wrote it" : ""));
    }
    Result result = json;
    if (const auto row = std::ranges::find_if_not(result.rows, is_sound); row != result.rows.end())
      throw refusal(fmt::format("damaged: row {} lacks its samples or its work", row->id));
    return result;
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) throw refusal("truncated: the JSON ends before it is complete");
    throw refusal(
        fmt::format("not a gpuassay result file (not JSON, from byte {} on)", error.byte));
  } catch (const Json::exception& error) {
    throw refusal(fmt::format("damaged: {}", error.what()));
  }
}

Result read_result(const base::Files& files, const std::string& path) {
  return parse_result(files.read_text(path, 256 << 20), path);
}

}  // namespace gpuassay::measure
