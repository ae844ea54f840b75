#include "graph/iteration.hpp"

#include <cmath>
#include <limits>

#include "gpuassay/error.hpp"
#include "graph/centrality.wgsl.hpp"

namespace gpuassay::graph {

Step centrality_step(const std::string& kernel) { return {wgsl::centrality, kernel}; }

Floats filled(const Context& context, std::size_t count, double value) {
  Floats values = context.allocate<float>(count);
  each(context, centrality_step("fill"), count, {writes("output", values), real("value", value)});
  return values;
}

void normalize(const Context& context, const Floats& values, bool to_unit_length) {
  const Vectors norms = context.allocate<Vec4>(1);
  // Divide by the sum first, so that the squares cannot overflow.
  for (std::uint64_t power = 1; power <= (to_unit_length ? 2U : 1U); ++power) {
    sum_each(context, centrality_step("norms"), values.size(),
             {reads("next", values), reads("scores", values)}, norms);
    each(context, centrality_step("divide"), values.size(),
         {writes("scores", values), reads("norms", norms), whole("power", power)});
  }
}

Convergence iterate(const Batch& iteration, const std::vector<Vectors>& totals,
                    const IterationOptions& options, double stalls_under) {
  if (!(options.tolerance >= 0) || options.max_iterations == 0)
    throw Error(ErrorCode::invalid_argument,
                "the tolerance must not be negative, and max_iterations must not be 0");
  const Context& context = iteration.context();
  Convergence state{.change = std::numeric_limits<double>::infinity()};
  while (state.outcome == Outcome::out_of_iterations && state.iterations < options.max_iterations) {
    // Reading the change back costs a round trip, so several iterations run between reads. Running
    // an eighth of the count so far bounds the work that is wasted after convergence.
    const std::size_t count = std::min(std::clamp<std::size_t>(state.iterations / 8, 2, 32),
                                       options.max_iterations - state.iterations);
    repeat(iteration, count);
    state.iterations += count;
    const double before = std::exchange(state.change, 0);
    bool bounded = true;
    for (const Vectors& total : totals) {
      const Vec4 sums = context.download(total).front();
      bounded &= sums[1] < 1e30;
      if (sums[1] > 0)
        state.change = std::max(state.change, static_cast<double>(sums[0]) / sums[1]);
    }
    if (state.change < stalls_under && state.change >= before) state.outcome = Outcome::stalled;
    if (state.change < options.tolerance || state.change == 0) state.outcome = Outcome::converged;
    if (!bounded) state.outcome = Outcome::diverged;
    if (options.on_progress) options.on_progress(state);
  }
  return state;
}

}  // namespace gpuassay::graph
