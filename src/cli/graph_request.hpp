// The arguments of `graph`.
#pragma once

#include "cli/commands.hpp"
#include "gpuassay/centrality.hpp"
#include "gpuassay/graph_file.hpp"

namespace gpuassay::cli {

struct GraphRequest {
  std::string algorithm;
  std::string file;
  ReadOptions reading;
  AdapterChoice adapter;
  measure::Seconds timeout{60};
  FileTargets files;
  std::optional<std::size_t> top;

  std::optional<double> tolerance;
  std::size_t max_iterations = IterationOptions{}.max_iterations;
  double damping = PageRankOptions{}.damping;
  double alpha = KatzOptions{}.alpha;
  std::optional<std::string> personalize;
};

int analyze_graph(const GraphRequest& request, const Hooks& hooks);

}  // namespace gpuassay::cli
