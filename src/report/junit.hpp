// JUnit XML, for a CI server.
#pragma once

#include <string>

#include "analysis/comparison.hpp"

namespace gpuassay::report {

/// The report of `check`, with a test suite for each adapter.
std::string check_junit(const measure::Result& result, const measure::Strictness& strictness);

/// The report of `kernel`, with a test suite for each problem size and a test for each
/// configuration. An unverified configuration counts as skipped, never as passed.
std::string kernel_junit(const measure::Result& result);

/// A test for each row, which fails if the row is a regression.
std::string comparison_junit(const analysis::Comparison& comparison, const std::string& host);

}  // namespace gpuassay::report
