// Every reader must either throw gpuassay::Error or give something sound. The first byte of an
// input names the reader.
#include <algorithm>
#include <cmath>

#include "bench/axes.hpp"
#include "gpu/user_code.hpp"
#include "gpu/wgpu/wgsl.hpp"
#include "gpuassay/error.hpp"
#include "gpuassay/graph_file.hpp"
#include "measure/result_json.hpp"
#include "support/folder.hpp"
#include "tune/npy.hpp"
#include "tune/spec.hpp"

namespace {

using namespace gpuassay;

void require(bool holds) {
  if (!holds) std::abort();
}

std::string saved(std::string_view bytes) {
  static const test::Folder folder;
  // Truncating a file makes some file systems write it out first.
  std::filesystem::remove(folder / "input");
  std::ofstream(folder / "input") << bytes;
  const std::ofstream shader(folder / "k.wgsl", std::ios::app);
  return folder / "input";
}

void graph_file(std::string_view bytes, const ReadOptions& options) {
  const GraphFile file = read_graph(saved(bytes), options);
  const EdgeList& edges = file.edges;
  require(file.names.size() == edges.nodes && edges.sources.size() == edges.targets.size());
  require(edges.weights.empty() || edges.weights.size() == edges.sources.size());
  for (std::size_t i = 0; i < edges.sources.size(); ++i)
    require(std::max(edges.sources[i], edges.targets[i]) < edges.nodes);
  for (const float weight : edges.weights)
    require(std::isfinite(weight) && (weight >= 0 || options.allow_negative_weights));
}

void read(char reader, std::string_view bytes) {
  switch (reader) {
    case 'g': return graph_file(bytes, {});
    case 'G':
      return graph_file(bytes, {.undirected = true,
                                .allow_negative_weights = true,
                                .skip = 1,
                                .columns = {"2", "from", "3"}});
    case 'p': return require(read_personalization(saved(bytes), NodeNames(3)).size() == 3);
    case 'P': return require(read_positions(saved(bytes), NodeNames(3), 2).size() == 6);
    case 'n':
      return require(tune::read_npy({}, saved(bytes), *tune::scalar_type("f32"), {2, 1}).size() ==
                     8);
    case 'a': return require(!bench::parse_axes({std::string(bytes)}).front().values.empty());
    case 'e':
      return require(
          tune::Evaluator({{"n", std::int64_t{64}}, {"word", "x"}}).count({std::string(bytes)}) >
          0);
    case 's': return require(!tune::read_spec({}, saved(bytes)).passes.empty());
    case 'r': measure::parse_result(bytes, "input"); return;
    case 'w':
      return require(
          gpu::declarations_of(gpu::wgpu::adapted_wgsl(std::string(bytes))).slots.size() <=
          bytes.size());
    default: return;
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try {
    if (size > 0) read(bytes.front(), bytes.substr(1));
  } catch (const Error& error) {
    require(*error.what() != '\0');
  }
  return 0;
}
