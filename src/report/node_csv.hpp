#pragma once

#include <functional>

#include "measure/node_table.hpp"

namespace gpuassay::report {

/// The first `max_rows` rows as CSV. It comes in pieces, which are formatted on all cores.
std::vector<std::string> node_csv(const measure::NodeTable& table,
                                  const std::function<std::string(std::size_t)>& name_of,
                                  std::size_t max_rows);

}  // namespace gpuassay::report
