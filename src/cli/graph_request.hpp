// The arguments of `graph` and `calibrate`.
#pragma once

#include "cli/commands.hpp"
#include "gpuassay/centrality.hpp"
#include "gpuassay/graph_file.hpp"
#include "gpuassay/layout.hpp"

namespace gpuassay::cli {

inline const std::vector<std::string> graph_algorithms{
    "pagerank", "hits", "eigenvector", "katz", "degree", "components", "layout"};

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

  LayoutOptions layout;
  std::optional<std::string> start;
  std::optional<std::string> pin;

  bool draws() const { return files.at("--svg") || files.at("--png"); }
};

int analyze_graph(const GraphRequest& request, const Hooks& hooks);

struct CalibrateRequest {
  std::vector<std::size_t> sizes = CalibrationOptions{}.sizes;
  unsigned dimensions = 2;
  AdapterChoice adapter;
  measure::Seconds timeout{60};
  FileTarget json;
};

int calibrate(const CalibrateRequest& request, const Hooks& hooks);

}  // namespace gpuassay::cli
