#include "graph/paths/searches.hpp"

#include <numeric>
#include <random>

#include "gpuassay/arrays.hpp"
#include "gpuassay/vectors.hpp"
#include "graph/paths/cells.wgsl.hpp"
#include "graph/paths/searches.wgsl.hpp"
#include "graph/rounds.wgsl.hpp"

namespace gpuassay::graph {
namespace {

/// GROUP in searches.wgsl.
constexpr std::int64_t search_threads = 64;

/// A wide batch fills the device even when each search has a small frontier. The width is bounded
/// by memory, at 24 bytes a cell, and by the arcs that one dispatch may visit.
std::size_t batch_width(Store& store, std::size_t sources) {
  const bool is_large = store.context.adapter().type == AdapterType::discrete;
  const std::size_t cells = std::size_t{1} << (is_large ? 23 : 21);
  const std::size_t visits = std::size_t{1} << (is_large ? 29 : 25);
  const std::size_t arcs = store.adjacency(Arcs::incoming).entries();
  return std::max<std::size_t>(1, std::min({cells / store.nodes, visits / (arcs + 1), sources}));
}

}  // namespace

Searches::Searches(Store& store, std::size_t sources, bool weighted, bool counts_paths)
    : store_(store),
      weighted_(weighted && store.adjacency(Arcs::incoming).csr.weights),
      width_(batch_width(store, sources)),
      sources_(store.context.allocate<std::uint32_t>(width_)),
      marks_(store.context.allocate<std::uint32_t>(width_ * store.nodes)),
      waiting_(store.context.allocate<std::uint32_t>(weighted_ ? marks_.size() : 0)),
      paths_(store.context.allocate<WordPair>(counts_paths ? marks_.size() : 0)),
      dependencies_(store.context.allocate<float>(paths_.size())),
      queue_(store.context.allocate<std::uint32_t>(marks_.size())),
      levels_(store.context.allocate<WordPair>(store.nodes + 3)),
      tails_(store.context.allocate<std::uint32_t>(2)),
      grid_(make_grid(store.context)),
      changed_(store.context.allocate<std::uint32_t>(1)),
      start_(store.context),
      measure_(store.context),
      seed_(store.context),
      forward_(store.context),
      backward_(store.context) {
  record_start();
  if (weighted_) record_measuring();
  // Weighted distances are complete before any level is made.
  if (counts_paths || !weighted_) record_levels(counts_paths);
}

Step Searches::step(gpu::ShaderTemplate file, const std::string& kernel) const {
  return {file, kernel, {{"weighted", weighted_}}, {wgsl::cells, wgsl::rounds}};
}

std::vector<Argument> Searches::with_cells(std::vector<Argument> arguments) const {
  arguments.insert(arguments.end(),
                   {reads("marks", marks_), whole("nodes", store_.nodes), whole("width", width_)});
  return arguments;
}

void Searches::record_start() {
  std::vector<Argument> arguments{
      writes("marks", marks_), reads("sources", sources_), whole("nodes", store_.nodes),
      reads("in_offsets", store_.adjacency(Arcs::incoming).csr.row_offsets),
      reads("out_offsets", store_.adjacency(Arcs::outgoing).csr.row_offsets)};
  if (weighted_) arguments.push_back(writes("waiting", waiting_));
  each(start_, step(wgsl::searches, "start"), marks_.size(), arguments);
}

void Searches::record_measuring() {
  const Adjacency& arcs = store_.adjacency(Arcs::incoming);
  const Argument weights = reads("weights", arcs.csr.weights.value_or(Floats()));
  each(store_.context, step(wgsl::searches, "least"), arcs.entries(),
       {weights, shares("changed", changed_)});
  if (store_.context.download(changed_).front() != 0) {
    throw Error(ErrorCode::invalid_argument,
                "the graph has a weight that is zero or negative, so it cannot be a length here");
  }
  const auto on_arcs = [&](Batch& batch, const std::string& kernel, const Argument& output) {
    Step made = step(wgsl::searches, kernel);
    made.values.insert({"follows_arcs", true});
    each(batch, made, std::uint64_t{width_} * arcs.entries(),
         {output, shares("marks", marks_), reads("rows", arcs.rows),
          reads("columns", arcs.csr.column_indices), weights, whole("nodes", store_.nodes),
          whole("arcs", arcs.entries())});
  };
  on_arcs(measure_, "measure", shares("changed", changed_));
  if (!paths_.empty()) on_arcs(seed_, "expect", shares("waiting", waiting_));
}

void Searches::record_level(Batch& batch, const std::string& kernel, Arcs direction,
                            std::vector<Argument> arguments) const {
  const Csr& csr = store_.adjacency(direction).csr;
  arguments.insert(arguments.end(),
                   {reads("offsets", csr.row_offsets), reads("columns", csr.column_indices),
                    reads("levels", levels_), writes("queue", queue_), whole("nodes", store_.nodes),
                    whole("cells", queue_.size())});
  if (weighted_) arguments.push_back(reads("weights", csr.weights.value_or(Floats())));
  Step made = step(wgsl::searches, kernel);
  made.values.insert({{"follows_arcs", true}, {"threads", search_threads}});
  each_group(batch, made, grid_, arguments);
}

void Searches::record_levels(bool counts_paths) {
  each(seed_, step(wgsl::searches, "seed"), 1,
       {reads("sources", sources_), writes("queue", queue_), writes("tails", tails_),
        writes("levels", levels_), whole("nodes", store_.nodes), whole("width", width_),
        whole("cells", queue_.size())});
  const auto turn = [&](Batch& batch, const std::string& kernel, std::vector<Argument> arguments) {
    Step made = step(wgsl::searches, kernel);
    made.values.insert({"sets_grid", true});
    arguments.insert(arguments.end(), {writes("levels", levels_), writes("grid", grid_)});
    each(batch, made, 1, arguments);
  };
  const Argument marks = reads("marks", marks_);
  const Argument tails = shares("tails", tails_);
  const Argument paths = writes("paths", paths_);

  turn(forward_, "rise", {reads("tails", tails_)});
  // In an undirected graph the same arcs lead both back and on, so one visit does both jobs.
  const bool explores = counts_paths && store_.undirected && !weighted_;
  if (explores) {
    record_level(forward_, "explore", Arcs::outgoing, {shares("marks", marks_), tails, paths});
  } else if (weighted_) {
    record_level(forward_, "discover", Arcs::outgoing, {marks, tails, shares("waiting", waiting_)});
  } else {
    record_level(forward_, "discover", Arcs::outgoing, {shares("marks", marks_), tails});
  }
  if (!counts_paths) return;
  if (!explores) record_level(forward_, "count", Arcs::incoming, {marks, paths});
  turn(backward_, "fall", {});
  record_level(backward_, "depend", Arcs::outgoing,
               {marks, paths, writes("dependencies", dependencies_)});
}

void Searches::search(const std::function<void()>& on_wait) {
  const Context& context = store_.context;
  start_.replay();
  for (std::size_t rounds = 0; weighted_; on_wait()) {
    const std::size_t count = std::clamp<std::size_t>(rounds / 4, 2, 32);
    repeat(measure_, count - 1);
    fill(context, changed_, 0);
    measure_.replay();
    rounds += count;
    if (context.download(changed_).front() == 0) break;
  }
  if (weighted_ && paths_.empty()) return;
  seed_.replay();
  // The last batch's depth is a good guess, and levels past the end cost little.
  for (std::size_t count = std::clamp<std::size_t>(depth_ + 4, 16, 1024);; on_wait()) {
    repeat(forward_, count);
    const auto [level, is_empty] = context.download(levels_.slice(0, 1)).front();
    depth_ = level;
    if (is_empty != 0) return;
    count = std::clamp<std::size_t>(level / 4, 16, 1024);
  }
}

void Searches::find_dependencies() const {
  for (std::size_t done = 0; done < depth_; done += 1024)
    repeat(backward_, std::min<std::size_t>(depth_ - done, 1024));
}

void Searches::for_batches(std::span<const std::uint32_t> sources, const Floats& sums,
                           const std::function<void(double)>& on_progress,
                           const std::function<void()>& use) {
  const Context& context = store_.context;
  // Adding many batches to one float would lose the later ones, so the sums are moved aside.
  constexpr std::size_t batches_per_sum = 256;
  const Floats earlier =
      context.allocate<float>(sources.size() > batches_per_sum * width_ ? sums.size() : 0);
  for (std::size_t done = 0; done < sources.size(); done += width_) {
    if (done > 0 && done / width_ % batches_per_sum == 0) {
      axpy(context, 1, sums, earlier);
      fill(context, sums, 0);
    }
    std::vector<std::uint32_t> batch(width_, no_node);
    std::ranges::copy(sources.subspan(done, std::min(width_, sources.size() - done)),
                      batch.begin());
    context.write(sources_, batch);
    const auto report = [&] {
      if (on_progress) on_progress(static_cast<double>(done) / static_cast<double>(sources.size()));
    };
    report();
    search(report);
    use();
  }
  if (!earlier.empty()) axpy(context, 1, earlier, sums);
  if (on_progress) on_progress(1);
}

std::vector<std::uint32_t> sample_nodes(std::size_t nodes, std::size_t count, std::uint32_t seed) {
  std::vector<std::uint32_t> all(nodes);
  std::iota(all.begin(), all.end(), 0);
  if (count >= nodes) return all;
  // The standard's own shuffle differs from one library to the next.
  std::mt19937_64 random(seed);
  for (std::size_t i = 0; i < count; ++i)
    std::swap(all[i], all[i + static_cast<std::size_t>(random() % (nodes - i))]);
  all.resize(count);
  std::ranges::sort(all);
  return all;
}

}  // namespace gpuassay::graph
