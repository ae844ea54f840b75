#pragma once

#include "bench/repeated_passes.hpp"
#include "tune/plan/configuration.hpp"

namespace gpuassay::tune {

/// The buffers and textures of one problem size on the device, which all its configurations share.
/// Each is made and filled when it is first needed. Resources are named by their index in the spec.
class DeviceData {
 public:
  /// `bench` and `spec` must outlive this object.
  DeviceData(const bench::Workbench& bench, const Spec& spec) : bench_(bench), spec_(spec) {}

  /// Changes how a pass is run, for a probe. It may append to the resources, which are in the order
  /// of the slots.
  using Variation = std::function<gpu::Shader(const Step&, std::vector<gpu::Resource>&)>;

  gpu::Commands passes(const Configuration& configuration, const Variation& vary = {});
  /// The commands that bring back the initial contents of all that a run may have changed.
  gpu::Commands restoring(const Configuration& configuration);
  /// Restores what has contents, fills all else with `filling`, and submits `commands`.
  void run_clean(const Configuration& configuration, const gpu::Commands& commands,
                 std::uint32_t filling = poison);
  /// Like `run_clean` for `runs` repeats of `pass`. Has `verifier` require that each repeat wrote
  /// the outputs.
  void run_checked(bench::Verifier& verifier, const Configuration& configuration,
                   const gpu::Commands& pass, std::uint64_t runs);

  /// These two give bytes in the resource's layout.
  std::string download(const Configuration& configuration, std::size_t resource);
  const std::string& initial_contents(const Configuration& configuration, std::size_t resource);

  /// The room after the end of a buffer, and the bytes to put there for the check on stores past
  /// the end. The room is empty if the device could not bind it.
  struct Room {
    gpu::Bytes bytes;
    std::string filling;
  };
  const Room& room(const Configuration& configuration, std::size_t resource);

 private:
  struct Held {
    /// A buffer, or the rows that are copied to and from `texture`.
    gpu::Bytes bytes;
    gpu::Texture texture;
    Room room;
    /// A copy of the initial contents, made when a configuration first may change them.
    gpu::Bytes original;
    std::string initial_contents;
  };

  Held& held(const Configuration& configuration, std::size_t resource);
  std::string contents_of(const Data& data, std::size_t resource) const;

  const bench::Workbench& bench_;
  const Spec& spec_;
  /// Keyed by all that configurations may differ in, such as a scratch buffer's length.
  std::map<std::string, Held> held_;
};

}  // namespace gpuassay::tune
