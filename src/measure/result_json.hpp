// The result model as JSON, in the form of the result file.
#pragma once

#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "measure/result.hpp"

namespace gpuassay {

using Json = nlohmann::ordered_json;

/// Formats `json` with indentation and a final newline. Bytes that are not UTF-8, which a driver
/// may report, are replaced.
std::string to_text(const Json& json);

void to_json(Json& json, const AdapterInfo& adapter);
void from_json(const Json& json, AdapterInfo& adapter);

namespace measure {

inline constexpr int result_version = 1;
inline constexpr std::uint64_t max_result_bytes = 256 << 20;

/// Throws invalid_argument, naming `file`, if the text is truncated, is not a gpuassay result, or
/// has another version.
Result parse_result(std::string_view text, const std::string& file);

/// Reads and parses a file of up to `max_result_bytes`. Throws as `parse_result` does, and also io.
Result read_result(const base::Files& files, const std::string& path);

Json write_fields(const Fields& fields);
void to_json(Json& json, const Row& row);
void from_json(const Json& json, Row& row);
void to_json(Json& json, const Check& check);
void from_json(const Json& json, Check& check);
void to_json(Json& json, const Result& result);
/// Leaves out the memory levels and findings, which follow from the rows.
void from_json(const Json& json, Result& result);

}  // namespace measure
}  // namespace gpuassay
