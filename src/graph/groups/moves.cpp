#include "graph/groups/moves.hpp"

#include <utility>

#include "graph/groups/moves.wgsl.hpp"
#include "graph/rounds.wgsl.hpp"

namespace gpuassay::graph {
namespace {

Step move_step(const std::string& kernel) { return {wgsl::moves, kernel, {}, {wgsl::rounds}}; }

/// A sweep has 2 to this power turns. More turns come closer to moving one node at a time, but each
/// turn looks at every tie.
unsigned turn_bits(std::size_t ties) { return ties > 1 << 20 ? 2 : 3; }

}  // namespace

Mover::Mover(const Context& context, const TiedNodes& largest, const MoveRules& rules,
             std::uint32_t seed, std::function<void(std::size_t)> on_progress)
    : context_(context),
      rules_(rules),
      random_(seed),
      on_progress_(std::move(on_progress)),
      keys_(context.allocate<std::uint32_t>(2 * largest.ties.entries())),
      sums_(context.allocate<std::uint32_t>(keys_.size())),
      bids_(context.allocate<std::uint32_t>(3 * largest.size())) {}

Words Mover::totals(const TiedNodes& nodes, const Words& labels, std::size_t count) const {
  Words sums = context_.allocate<std::uint32_t>(2 * count);
  each(context_, move_step("total"), nodes.strengths.size(),
       {shares("totals", sums), reads("labels", labels), reads("strengths", nodes.strengths)});
  return sums;
}

void Mover::improve(const TiedNodes& nodes, const Words& labels) {
  const Adjacency& ties = nodes.ties;
  if (ties.entries() == 0) return;
  const Words label_totals = totals(nodes, labels, nodes.size());
  const Words state = context_.allocate<std::uint32_t>(2);
  const unsigned bits = turn_bits(ties.entries());
  const Argument seed = whole("seed", random_());
  const Argument rows = reads("rows", ties.rows);
  const Argument strengths = reads("strengths", nodes.strengths);
  const Argument chance = real("chance", rules_.chance);
  const WordPairs key_pairs(keys_.bytes());
  const WordPairs sum_pairs(sums_.bytes());

  Batch turn(context_);
  const auto in_turn = [&](const std::string& kernel, std::size_t count,
                           std::vector<Argument> arguments) {
    arguments.insert(arguments.end(), {reads("state", state), seed, whole("turn_bits", bits)});
    each(turn, move_step(kernel), count, arguments);
  };
  in_turn("weigh", ties.entries(),
          {shares("keys", keys_), shares("sums", sums_), rows, reads("labels", labels),
           reads("columns", ties.csr.column_indices), reads("offsets", ties.csr.row_offsets),
           reads("weights", ties.csr.weights.value_or(Floats())),
           flag("weighted", ties.csr.weights.has_value()), real("unit", rules_.unit)});
  in_turn("rate", ties.entries(),
          {reads("keys", key_pairs), writes("sums", sum_pairs), shares("bids", bids_), rows,
           reads("labels", labels), strengths, reads("totals", label_totals), chance});
  in_turn("choose", ties.entries(),
          {writes("keys", key_pairs), writes("sums", sum_pairs), shares("bids", bids_), rows});
  in_turn("decide", nodes.size(),
          {writes("bids", bids_), reads("labels", labels), strengths, reads("totals", label_totals),
           chance});
  each(turn, move_step("move"), nodes.size(),
       {writes("bids", bids_), writes("labels", labels), shares("totals", label_totals),
        shares("state", state), strengths});

  // The count of gains may wrap around, which leaves its differences right.
  std::uint32_t gained = 0;
  for (std::size_t sweep = 0; sweep < rules_.max_sweeps; ++sweep) {
    repeat(turn, std::size_t{1} << bits);
    const std::uint32_t before = std::exchange(gained, context_.download(state).back());
    if (on_progress_) on_progress_(++sweeps_);
    if (16.0 * (gained - before) <= rules_.least_gain) break;
  }
}

}  // namespace gpuassay::graph
