#pragma once

#include <span>
#include <string>

#include "measure/result.hpp"
#include "report/text.hpp"

namespace gpuassay::report {

/// The adapter's name, with whatever is known of its back end, its type and its driver.
std::string adapter_line(const AdapterInfo& adapter, const Style& style);
/// Such as "Through Firefox 153.0 on Linux".
std::string runtime_line(const measure::Result& result);

/// The lines that open and close a report.
std::string heading(const measure::Result& result, const Style& style);
std::string tally(const measure::Result& result);

/// The status and the reason of a row that has no value.
std::string absence(const measure::Row& row, const Style& style);

/// The report of a run: the device, the rows under their groups, and a closing count.
std::string result_table(const measure::Result& result, const Style& style);

/// Each adapter with its driver, features and limits. `chosen` is marked as the default.
std::string adapter_list(std::span<const AdapterInfo> adapters, std::optional<std::size_t> chosen,
                         const Style& style);

}  // namespace gpuassay::report
