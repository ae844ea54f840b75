// How computations are submitted, alone or in a Batch, and what all computations promise.
//
// - A call checks its arguments and records work; it does not wait for the device. The exceptions
//   are the first call on a context (the self-check) and the first use of each kernel (compiling
//   it, and for matmul checking and timing it). prepare() does all that ahead of time.
// - A context keeps the 256 most recently used kernels that hold WGSL of yours. An older one is
//   compiled again when it is next used.
// - Every length works, 0 included. A buffer past the device's binding limit throws too_large, and
//   shapes that do not match throw invalid_argument. A call that throws has recorded nothing.
// - Buffers may be slices that start anywhere. Slices that start at a multiple of 256 bytes are
//   the fastest.
// - Inputs may overlap each other. An output may share a buffer with an input or another output,
//   but if their bytes overlap the call throws invalid_argument. Only a scan and a Kernel can
//   work in place, with an output that is exactly an input.
// - Using an object after moving from it throws invalid_argument.
// - Several threads may use one Context at once. A Batch is for one thread at a time.
// - No computation needs an optional feature or assumes a subgroup size.
#pragma once

#include <functional>
#include <memory>

#include "gpuassay/context.hpp"

namespace gpuassay {

namespace primitives {
class Call;
struct Recording;
}  // namespace primitives

/// Collects several computations to submit together. Each sees the results of the earlier ones.
class Batch {
 public:
  explicit Batch(Context context);
  Batch(Batch&&) noexcept;
  Batch& operator=(Batch&&) noexcept;
  /// Work that was not submitted is dropped.
  ~Batch();

  /// Hands the work to the device without waiting for it, and leaves the batch empty.
  void submit();
  /// Like `submit`, but the batch keeps the work, so that it can be submitted again. Each time, the
  /// work uses the same buffers, with the elements that they hold by then.
  void replay() const;

  const Context& context() const { return context_; }
  /// The internals. Not for direct use.
  primitives::Recording& recording() const {
    return detail::unless_moved_from(recording_, "Batch");
  }

 private:
  Context context_;
  std::unique_ptr<primitives::Recording> recording_;
};

/// The first argument of every computation. A Context submits the computation at once, and a Batch
/// keeps it until Batch::submit.
class Target {
 public:
  Target(const Context& context) : context_(&context) {}
  Target(Batch& batch) : context_(&batch.context()), recording_(&batch.recording()) {}

  const Context& context() const { return *context_; }

 private:
  friend class primitives::Call;

  const Context* context_;
  primitives::Recording* recording_ = nullptr;
};

/// Runs the self-check and compiles the kernels that `calls` records, but does not run those
/// calls. Afterwards the same calls never wait, whatever the lengths of their buffers. The
/// buffers that `calls` uses may be small, but not empty.
void prepare(const Context& context, const std::function<void(Batch&)>& calls);

}  // namespace gpuassay
