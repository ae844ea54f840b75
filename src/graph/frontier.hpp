// A frontier is the set of nodes whose arcs a search still has to follow. push.wgsl describes
// how a round follows them, and what a search must define.
#pragma once

#include <functional>

#include "gpuassay/spmv.hpp"
#include "graph/each.hpp"

namespace gpuassay::graph {

class Frontier {
 public:
  /// `arcs` lists the arcs that leave each node.
  Frontier(const Context& context, Csr arcs);

  /// Makes the frontier empty, and starts to count rounds from 0.
  void clear(Batch& batch) const;
  /// Records the kernel `seed`, which may call `enqueue` to add nodes for the round after this one.
  void seed(Batch& batch, Step seed, std::uint64_t count, std::vector<Argument> arguments) const;
  /// Records a round with the functions of `search`, which use `arguments`.
  void advance(Batch& batch, Step search, std::vector<Argument> arguments) const;
  /// Like `advance`, but the workgroups keep in step, so the round goes one arc further. If the
  /// frontier is wide, the kernel `wide` runs instead, with a thread for each node.
  void advance_in_step(Batch& batch, Step search, std::vector<Argument> arguments, Step wide,
                       std::vector<Argument> wide_arguments) const;

  /// Waits for the device.
  bool is_empty(const Context& context) const { return context.download(next_).front() == 0; }

  /// Repeats `round` until no node is left, and waits for the device.
  void run(const Batch& round, const std::function<void(std::size_t)>& on_progress) const;

  /// The words that frontier.wgsl describes.
  const Words& now() const { return now_; }
  const Words& next() const { return next_; }

 private:
  std::vector<Argument> with_queue(std::vector<Argument> arguments) const;
  void push(Batch& batch, Step search, std::vector<Argument> arguments, bool in_step) const;

  Csr arcs_;
  WordPairs queue_;
  Words now_;
  Words next_;
  Words grid_;
};

}  // namespace gpuassay::graph
