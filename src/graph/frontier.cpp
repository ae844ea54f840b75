#include "graph/frontier.hpp"

#include "graph/frontier.wgsl.hpp"
#include "graph/push.wgsl.hpp"
#include "graph/rounds.wgsl.hpp"

namespace gpuassay::graph {
namespace {

constexpr std::int64_t piece_arcs = 128;
/// A frontier is wide if it takes more than one in this many of the places in the queue.
constexpr std::size_t wide_share = 32;

Step with_frontier(Step step) {
  step.values.insert({"piece", piece_arcs});
  step.helpers.push_back(wgsl::rounds);
  if (step.file.name != wgsl::frontier.name) step.helpers.push_back(wgsl::frontier);
  return step;
}

}  // namespace

Frontier::Frontier(const Context& context, Csr arcs)
    : arcs_(std::move(arcs)),
      queue_(context.allocate<WordPair>(
          2 * (arcs_.row_offsets.size() + arcs_.column_indices.size() / piece_arcs))),
      now_(context.allocate<std::uint32_t>(4)),
      next_(context.allocate<std::uint32_t>(2)),
      grid_(make_grid(context)) {}

std::vector<Argument> Frontier::with_queue(std::vector<Argument> arguments) const {
  arguments.insert(arguments.end(),
                   {reads("offsets", arcs_.row_offsets), writes("queue", queue_),
                    reads("now", now_), shares("next", next_), whole("room", queue_.size() / 2)});
  return arguments;
}

void Frontier::clear(Batch& batch) const {
  each(batch, with_frontier({wgsl::frontier, "clear", {{"sets_grid", true}}}), 1,
       {writes("now", now_), writes("next", next_), writes("grid", grid_)});
}

void Frontier::seed(Batch& batch, Step seed, std::uint64_t count,
                    std::vector<Argument> arguments) const {
  each(batch, with_frontier(std::move(seed)), count, with_queue(std::move(arguments)));
}

void Frontier::push(Batch& batch, Step search, std::vector<Argument> arguments,
                    bool in_step) const {
  each(batch, with_frontier({wgsl::frontier, "turn", {{"sets_grid", true}}}), 1,
       {writes("now", now_), writes("next", next_), writes("grid", grid_),
        whole("max_pieces", queue_.size() / 2 / (in_step ? wide_share : 1))});
  search.values.insert({"threads", each_threads});
  search.helpers.push_back(wgsl::push);
  arguments.insert(arguments.end(),
                   {reads("columns", arcs_.column_indices), flag("may_hop", !in_step)});
  each_group(batch, with_frontier(std::move(search)), grid_, with_queue(std::move(arguments)));
}

void Frontier::advance(Batch& batch, Step search, std::vector<Argument> arguments) const {
  push(batch, std::move(search), std::move(arguments), false);
}

void Frontier::advance_in_step(Batch& batch, Step search, std::vector<Argument> arguments,
                               Step wide, std::vector<Argument> wide_arguments) const {
  push(batch, std::move(search), std::move(arguments), true);
  const std::size_t nodes = arcs_.row_offsets.size() - 1;
  wide.values.insert({"threads", each_threads});
  wide_arguments.push_back(whole("nodes", nodes));
  each(batch, with_frontier(std::move(wide)), nodes, with_queue(std::move(wide_arguments)));
}

void Frontier::run(const Batch& round, const std::function<void(std::size_t)>& on_progress) const {
  // A round with nothing to do costs far less than a wait.
  for (std::size_t rounds = 0;;) {
    const std::size_t count = std::clamp<std::size_t>(rounds, 12, 64);
    repeat(round, count);
    rounds += count;
    if (is_empty(round.context())) return;
    if (on_progress) on_progress(rounds);
  }
}

}  // namespace gpuassay::graph
