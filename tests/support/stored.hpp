#pragma once

#include "measure/result_json.hpp"
#include "support/folder.hpp"

namespace gpuassay::test {

inline std::string stored_path(const std::string& name) {
  return GPUASSAY_SOURCE_DIR "/tests/data/version-1/" + name + ".json";
}

inline measure::Result stored(const std::string& name) {
  return measure::parse_result(read_file(stored_path(name)), name);
}

/// Makes every sample of the row at `index` take `factor` times as long.
inline void slow_down(measure::Result& result, std::size_t index, double factor) {
  for (double& ns : result.rows.at(index).series.kept.ns) ns *= factor;
}

}  // namespace gpuassay::test
