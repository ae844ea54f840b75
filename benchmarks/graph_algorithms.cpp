// Our side of against_graph_libraries.py, which describes the work and checks these answers.
// Usage: graph_algorithms FOLDER [SHRINK]. Each step of SHRINK makes the graphs a quarter as large.
#include <fmt/format.h>

#include <chrono>
#include <fstream>
#include <thread>

#include "gpuassay/gpuassay.hpp"
#include "graph/paths/searches.hpp"
#include "inputs.hpp"

namespace {

using namespace gpuassay;

class Comparison {
 public:
  explicit Comparison(std::filesystem::path folder) : folder_(std::move(folder)) {}

  template <class T>
  void save(const std::string& name, const std::vector<T>& values) const {
    std::ofstream(folder_ / name, std::ios::binary)
        .write(reinterpret_cast<const char*>(values.data()),
               static_cast<std::streamsize>(values.size() * sizeof(T)));
  }

  /// Saves the graph's distinct arcs, so that the peer loads the very same graph.
  Graph load(const std::string& name, const EdgeList& edges) const {
    Graph graph(gpu, edges);
    const Csr& csr = graph.store().adjacency(graph::Arcs::outgoing).csr;
    save(name + ".offsets", gpu.download(csr.row_offsets));
    save(name + ".columns", gpu.download(csr.column_indices));
    std::vector<float> weights = gpu.download(csr.weights.value_or(Buffer<float>()));
    for (float& weight : weights) weight /= static_cast<float>(graph.store().scale);
    save(name + ".weights", weights);
    return graph;
  }

  /// Saves the median time of nine whole calls. A card drops its clocks while it idles, so calls
  /// run for a while first. The time of a call after a long pause is printed too.
  template <class Call>
  auto time(const std::string& name, const Call& call) const {
    using namespace std::chrono_literals;
    using Clock = std::chrono::steady_clock;
    auto found = call();
    const auto timed_call = [&] {
      found = {};
      gpu.wait();
      const auto start = Clock::now();
      found = call();
      gpu.wait();
      return std::chrono::duration<double>(Clock::now() - start).count();
    };
    std::this_thread::sleep_for(5s);
    const double after_idling = timed_call();
    for (const auto end = Clock::now() + 2s; Clock::now() < end;) timed_call();
    std::vector<double> seconds(9);
    std::ranges::generate(seconds, timed_call);
    std::ranges::sort(seconds);
    fmt::print("{}: {:.3f} ms, from {:.3f} to {:.3f}, and {:.3f} after idling\n", name,
               1e3 * seconds[4], 1e3 * seconds.front(), 1e3 * seconds.back(), 1e3 * after_idling);
    save(name + ".seconds", std::vector{seconds[4]});
    return found;
  }

  const Context gpu;

 private:
  std::filesystem::path folder_;
};

EdgeList rmat(int scale, std::size_t count) {
  const peers::HostCsr matrix = inputs::matrix(scale, true);
  EdgeList edges{.nodes = matrix.offsets.size() - 1};
  for (std::uint32_t row = 0; row < edges.nodes; ++row) {
    for (std::uint32_t entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
      if (edges.sources.size() * matrix.columns.size() > std::size_t{entry} * count) continue;
      edges.sources.push_back(row);
      edges.targets.push_back(matrix.columns[entry]);
    }
  }
  return edges;
}

EdgeList grid(std::uint32_t side) {
  EdgeList edges{.nodes = std::size_t{side} * side, .undirected = true};
  for (std::uint32_t node = 0; node < edges.nodes; ++node) {
    for (const std::uint32_t step : {1U, side}) {
      if (node + step >= edges.nodes || (step == 1 && node % side == side - 1)) continue;
      edges.sources.push_back(node);
      edges.targets.push_back(node + step);
    }
  }
  return edges;
}

/// The source is the start of the first edge, which in the grid is a corner.
void time_distances(const Comparison& ours, const std::string& name, EdgeList edges) {
  edges.weights = inputs::generate<float>(edges.sources.size(), 5,
                                          [](auto& random) { return 1 + random() % 255; });
  const Graph graph = ours.load(name, edges);
  const std::uint32_t source = edges.sources.front();
  ours.save(name + ".source", std::vector{source});
  for (const bool unweighted : {true, false}) {
    const std::string work = name + (unweighted ? "-breadth-first" : "-weighted");
    const Distances found = ours.time(work, [&] { return distances(graph, source, {unweighted}); });
    ours.save(work, ours.gpu.download(found.distances));
    ours.save(work + ".predecessors", ours.gpu.download(found.predecessors));
  }
}

void time_analyses(const Comparison& ours, EdgeList edges) {
  edges.undirected = true;
  const Graph graph = ours.load("social", edges);
  const Context& gpu = ours.gpu;
  const Communities found = ours.time("communities", [&] { return communities(graph); });
  fmt::print("modularity {:.5f}\n", found.modularity);
  ours.save("communities", gpu.download(found.labels));
  ours.save("triangles",
            gpu.download(ours.time("triangles", [&] { return triangles(graph).clustering; })));
  ours.save("core", gpu.download(ours.time("core", [&] { return core_numbers(graph); })));
  const BetweennessOptions sampled{.samples = 256};
  ours.save("social.sources", graph::sample_nodes(graph.nodes(), 256, sampled.seed));
  ours.save("betweenness",
            gpu.download(ours.time("betweenness", [&] { return betweenness(graph, sampled); })));
}

}  // namespace

int main(int count, char** arguments) try {
  if (count < 2) throw std::invalid_argument("usage: graph_algorithms FOLDER [SHRINK]");
  const Comparison ours(arguments[1]);
  const int shrink = count > 2 ? std::stoi(arguments[2]) : 0;
  fmt::print("{}, {}\n", ours.gpu.adapter().name, ours.gpu.adapter().driver);
  time_distances(ours, "rmat", rmat(22 - 2 * shrink, std::size_t{1} << (26 - 2 * shrink)));
  time_distances(ours, "grid", grid(1000 >> shrink));
  time_analyses(ours, rmat(20 - 2 * shrink, 10'000'000 >> (2 * shrink)));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
