// Prints every variant of our WGSL, a line of JSON each, for web/test/dawn.test.js to compile. With
// an argument, they are those of a device with WebGPU's default limits.
#include <nlohmann/json.hpp>

#include <iostream>
#include <mutex>
#include <set>

#include "bench/catalogue.hpp"
#include "bench/families.hpp"
#include "check/fragments.hpp"
#include "check/soak.hpp"
#include "gpuassay/gpuassay.hpp"
#include "graph/layout/field.hpp"
#include "primitives/algorithms.hpp"
#include "primitives/dense/product.hpp"
#include "primitives/engine.hpp"
#include "tune/run/loop_limit.wgsl.hpp"

namespace {

using namespace gpuassay;

std::string printed(std::string_view name, std::string wgsl) {
  static std::mutex mutex;
  static std::set<std::string> seen;
  const std::scoped_lock lock(mutex);
  if (seen.insert(wgsl).second) std::cout << nlohmann::json{{"name", name}, {"wgsl", wgsl}} << '\n';
  return wgsl;
}

void print(const std::vector<gpu::Shader>& shaders) {
  for (gpu::Shader shader : shaders) {
    printed(shader.name(), shader.render());
    if (!shader.values.contains("aligned")) continue;
    shader.values["aligned"] = false;
    printed(shader.name(), shader.render());
  }
}

/// What Dawn reports for an NVIDIA card, and the f32 shape of Apple's.
gpu::MatrixUnits example_matrix_units() {
  return {{{"f16", "f16", 16, 16, 16},
           {"f16", "f32", 16, 16, 16},
           {"f16", "f32", 16, 8, 8},
           {"f32", "f32", 8, 8, 8},
           {"i8", "i32", 16, 16, 32},
           {"u8", "u32", 16, 16, 32}},
          32,
          32};
}

void list_products(const primitives::Tuning& tuning) {
  using detail::Operands;
  for (const Operands operands : {Operands::f32, Operands::f16, Operands::i8}) {
    print(primitives::repack_shaders(operands));
    for (const bool transposed : {false, true})
      print(primitives::shaders(
          tuning, detail::Matmul{
                      .operands = operands, .transpose_a = transposed, .transpose_b = transposed}));
  }
}

void list_primitives(const primitives::Tuning& tuning) {
  using detail::ElementType;
  for (const bool flag : {false, true}) {
    print(shaders(tuning, primitives::Spmv{.weighted = flag}));
    print(primitives::shaders(tuning, detail::Matvec{flag}));
    print(shaders(tuning,
                  primitives::QuantizedMatvec{{flag ? Quantization::q8_0 : Quantization::q4_0}}));
    for (const ElementType type : {ElementType::u32, ElementType::i32, ElementType::f32}) {
      for (const Operator& op : std::vector<Operator>{Builtin::add, Builtin::min, Builtin::max,
                                                      CustomOperator{"a * b", "1"}}) {
        print(primitives::shaders(tuning, detail::Scan{type, flag, op}));
        print(primitives::shaders(tuning, detail::Reduce{type, op}));
      }
      for (const std::uint32_t bins : {1, 2000, 5000})
        print(primitives::shaders(tuning, detail::Histogram{type, bins, 0, flag ? 3U : 1U}));
      const auto values = flag ? std::optional(gpu::Bytes()) : std::nullopt;
      print(primitives::shaders(tuning, detail::Sort{type, {}, {}, values}));
      print(primitives::shaders(tuning, detail::Sort{type, {.end_bit = 64}, {}, values, true}));
    }
  }
}

/// These take one element type, because the type only fills in an alias.
void list_selections(const primitives::Tuning& tuning) {
  using detail::SegmentResult;
  for (const bool flag : {false, true}) {
    print(primitives::shaders(tuning, detail::TopK{.k = flag ? 1U : 1000U}));
    for (const auto& criterion : std::vector<std::optional<Criterion>>{
             std::nullopt, Predicate{"x < a", {{"a", 1U}}}, Buffer<std::uint32_t>()}) {
      print(primitives::shaders(
          tuning, detail::Select{.criterion = criterion,
                                 .partitions = flag && criterion,
                                 .indices = flag ? std::optional(gpu::Bytes()) : std::nullopt}));
    }
  }
  for (const SegmentResult result :
       {SegmentResult::total, SegmentResult::exclusive_scan, SegmentResult::inclusive_scan})
    print(primitives::shaders(tuning, detail::Segmented{detail::ElementType::f32, result}));
}

void run_library(const Context& gpu) {
  const auto words = gpu.allocate<std::uint32_t>(256);
  inclusive_scan(gpu, words.slice(0, 4), {.output = words.slice(128, 4)});
  exclusive_scan(gpu, words, {.output = words, .length = gpu.allocate<std::uint32_t>(1)});
  scatter(gpu, gather(gpu, words, words), words, gpu.allocate<std::uint32_t>(1));
  const auto floats = gpu.allocate<float>(40000);
  axpy(gpu, 1, floats, gpu.allocate<float>(40000), {.factor = dot(gpu, floats, floats)});
  fill(gpu, floats, 1);
  const SparseMatrix matrix(gpu,
                            {1, gpu.upload(std::vector<std::uint32_t>{0, 1}), words.slice(192, 1)});
  spmv(gpu, matrix, gpu.allocate<float>(1), {.method = SpmvMethod::thread_per_row});
  for (const auto& shape : {std::vector<std::size_t>{2}, {2, 2}, {2, 2, 2}})
    Kernel<float>(gpu, {{"x"}, shape, {{"a", 2}}, "return a * f32(x[i]);"})(words);
  for (const bool weighted : {false, true}) {
    for (const Repeats repeats : {Repeats::keep_last, Repeats::add}) {
      const Graph graph(
          gpu, {9, {0, 0, 1}, {1, 1, 2}, std::vector<float>(weighted ? 3 : 0, 2), false, repeats});
      pagerank(graph, {.personalization = std::vector<float>(weighted ? 9 : 0, 1)});
      hits(graph, {.max_iterations = 1});
      eigenvector_centrality(graph, {.max_iterations = 1});
      katz_centrality(graph);
      degrees(graph);
      weighted_degrees(graph);
      summarize(graph);
      largest_component(graph);
      Layout(graph,
             {.dimensions = weighted ? 3U : 2U, .algorithm = LayoutAlgorithm::fruchterman_reingold})
          .positions();
      for (const Repulsion method : {Repulsion::exact, Repulsion::grid})
        Layout(graph, {.dimensions = weighted ? 3U : 2U, .repulsion = method}).positions();
    }
  }
}

void run_paths_and_groups(const Context& gpu) {
  for (const bool undirected : {false, true}) {
    for (const bool weighted : {false, true}) {
      const Graph graph(
          gpu, {9, {0, 0, 1}, {1, 2, 2}, std::vector<float>(weighted ? 3 : 0, 2), undirected});
      distances(graph, 0);
      closeness(graph, {weighted});
      betweenness(graph, {.paths = {weighted}});
      edge_betweenness(graph, {.paths = {weighted}});
      spanning_forest(graph);
      communities(graph);
      triangles(graph);
      core_numbers(graph);
    }
  }
  // A path that outlasts the first levels of a breadth-first search.
  EdgeList path{.nodes = 20};
  for (std::uint32_t node = 1; node < path.nodes; ++node) {
    path.sources.push_back(node - 1);
    path.targets.push_back(node);
  }
  distances(Graph(gpu, path), 0);
  // Negative weights, with and without a cycle, and arcs of no length.
  for (const float weight : {-1.0F, -9.0F, 0.0F})
    distances(Graph(gpu, {3, {0, 1, 2}, {1, 2, 0}, {weight, 2, 2}}), 0);
}

}  // namespace

int main(int count, char** /*arguments*/) try {
  const Context gpu({{.default_limits = count > 1}, printed});
  const AdapterInfo& adapter = gpu.adapter();
  primitives::Tuning tuning = primitives::tuning_for(adapter.limits);
  list_products(tuning);
  if (count == 1) {
    tuning.matrix_units = example_matrix_units();
    list_products(tuning);
    for (const gpu::MatrixShape& shape : tuning.matrix_units.shapes)
      print({checks::fragment_shader(tuning.matrix_units, shape)});
  }
  const auto has = [&](Feature feature) { return adapter.has(feature); };
  for (const auto& benchmarks : {bench::catalogue(), {bench::madd()}}) {
    for (const bench::Definition& benchmark : benchmarks) {
      if (count > 1 && !std::ranges::all_of(benchmark.needs, has)) continue;
      for (const bench::KernelVariant& kernel : benchmark.kernels_on(tuning))
        print(kernel.shaders(tuning));
    }
  }
  print(bench::Workbench::shaders());
  print({gpu::Shader{wgsl::loop_limit}});
  // First the most that a device can use, and then the least.
  for (const bool most : {true, false}) {
    tuning.single_pass_scan = most;
    tuning.subgroups = tuning.tries_arrival = most && has(Feature::subgroups);
    list_primitives(tuning);
    list_selections(tuning);
  }
  run_library(gpu);
  run_paths_and_groups(gpu);
  if (count > 1) return 0;
  for (const checks::Definition& definition : checks::catalogue())
    checks::run(gpu.engine().device(), definition);
  checks::soak(gpu.engine().device(), measure::Seconds(0.1), 1 << 20, [](const auto&, auto) {});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
