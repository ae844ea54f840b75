#include "graph/files/read.hpp"

#include "base/parallel.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay {
namespace graph {
namespace {

template <class T>
void join(std::deque<EdgeBlock>& blocks, std::vector<T> EdgeList::* array, EdgeList& all) {
  std::size_t count = 0;
  for (const EdgeBlock& block : blocks) count += (block.edges.*array).size();
  (all.*array).reserve(count);
  for (EdgeBlock& block : blocks) {
    const std::vector<T> part = std::move(block.edges.*array);
    (all.*array).insert((all.*array).end(), part.begin(), part.end());
  }
}

/// Names an option both as a field and as the command's flag, as graph_file.hpp promises.
std::string as_read_option(const std::string& name, const std::string& value) {
  return "ReadOptions::" + base::as_field(name, value) + " (" + base::as_flag(name, value) + ")";
}

}  // namespace

void EdgeBlock::reserve_for(const Lines& lines, bool weighted) {
  const auto max_lines = static_cast<std::size_t>(std::ranges::count(lines.rest, lines.ending)) + 1;
  edges.sources.reserve(max_lines);
  edges.targets.reserve(max_lines);
  if (weighted) edges.weights.reserve(max_lines);
}

EdgeList joined(std::deque<EdgeBlock>& blocks) {
  const bool weighted = std::ranges::any_of(blocks, [](const EdgeBlock& block) {
    return std::ranges::any_of(block.edges.weights, [](float weight) { return weight != 1; });
  });
  EdgeList all;
  base::parallel_for(weighted ? 3 : 2, [&](std::size_t array) {
    if (array == 2) return join(blocks, &EdgeList::weights, all);
    join(blocks, array == 0 ? &EdgeList::sources : &EdgeList::targets, all);
  });
  blocks.clear();
  return all;
}

MatrixFile read_matrix(const base::Files& files, const std::filesystem::path& path,
                       const ReadOptions& options, bool as_graph) {
  if (options.columns.size() == 1 || options.columns.size() > 3)
    throw Error(ErrorCode::invalid_argument,
                option("columns") +
                    " must name 2 or 3 columns: the source, the target and perhaps the weight");
  Source source(files.open_or_standard_input(path), options.on_progress);
  if (is_matrix_market(source.head())) return read_matrix_market(source, options, as_graph);
  if (path.extension() == ".mtx" || path.stem().extension() == ".mtx")
    source.refuse(1,
                  "a Matrix Market file starts with a banner such as %%MatrixMarket matrix "
                  "coordinate real general");
  MatrixFile file{read_edge_list(source, options)};
  file.columns = file.edges.nodes;
  return file;
}

}  // namespace graph

GraphFile read_graph(const std::filesystem::path& path, const ReadOptions& options) {
  GraphFile file = base::naming_options(
      graph::as_read_option, [&] { return graph::read_matrix({}, path, options, true); });
  for (std::string& warning : file.warnings)
    warning = base::with_options_named(warning, graph::as_read_option);
  return file;
}

std::vector<float> read_personalization(const std::filesystem::path& path, const NodeNames& names) {
  return base::naming_options(graph::as_read_option,
                              [&] { return graph::read_personalization({}, path, names); });
}

std::vector<float> read_positions(const std::filesystem::path& path, const NodeNames& names,
                                  unsigned dimensions) {
  return base::naming_options(graph::as_read_option,
                              [&] { return graph::read_positions({}, path, names, dimensions); });
}

}  // namespace gpuassay
