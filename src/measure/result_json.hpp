// The result model as JSON, in the form of the result file.
#pragma once

#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "measure/result.hpp"

namespace gpuassay {

using Json = nlohmann::ordered_json;

/// Indented, with a final newline. Bytes that are not UTF-8, as a driver may give, are replaced.
std::string to_text(const Json& json);

void to_json(Json& json, const AdapterInfo& adapter);
void from_json(const Json& json, AdapterInfo& adapter);

namespace measure {

inline constexpr int result_version = 1;

/// Throws invalid_argument, naming `file`, for text that is truncated, foreign or of a newer
/// version.
Result parse_result(std::string_view text, const std::string& file);

/// The same for a file of up to 256 MiB. Also throws io.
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
