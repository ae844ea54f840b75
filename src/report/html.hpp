// The HTML report, which web/src/report/ draws from the data that is put together here.
#pragma once

#include <span>

#include "measure/result_json.hpp"

namespace gpuassay::report {

/// Up to this many files are overlaid. More files than that get the overview of a fleet.
inline constexpr std::size_t max_overlaid_files = 12;

/// What web/src/report/result.ts calls ReportData. `notes` maps the id of each benchmark to its
/// `summary` and `why`.
Json report_data(std::span<const measure::ResultFile> files, const Json& notes);

/// A self-contained page, which loads no other files.
std::string html(std::span<const measure::ResultFile> files, const Json& notes);

}  // namespace gpuassay::report
