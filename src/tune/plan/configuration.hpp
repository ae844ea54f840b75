// A spec with every axis set to one value, and every expression evaluated.
#pragma once

#include <memory>

#include "gpu/device.hpp"
#include "tune/spec/spec.hpp"

namespace gpuassay::tune {

/// The range of a field's random contents. `low` equals `high` for a field filled with one value.
struct Range {
  double low = 0;
  double high = 0;

  auto operator<=>(const Range&) const = default;
};

/// What a buffer or a texture holds.
struct Data {
  /// As the spec describes it. A texture's rows have no gaps between them here.
  Layout layout{};
  /// Set where the spec gives only a scalar type, and the shader knows the fields.
  std::optional<Layout> view{};
  /// The initial contents: a file, or else bytes, or else a range for each field of `layout`.
  std::filesystem::path file{};
  std::string bytes{};
  std::vector<Range> ranges{};
  std::filesystem::path expected{};
  std::optional<gpu::TextureOptions> texture{};
};

/// A shader, as one pass compiles it.
struct Program {
  gpu::Shader shader;
  gpu::Extent workgroup_size{};
  std::uint64_t workgroup_bytes = 0;
  bool has_loops = false;
  /// The same entry point with the edits of probes.hpp, for the check on stores past the end.
  gpu::Shader roomy_shader{};
  /// For each slot, the bytes that `roomy_shader` needs after the buffer's end.
  std::vector<std::uint64_t> room{};
};

/// One dispatch.
struct Step {
  struct Bound {
    /// An index into the spec's resources.
    std::size_t resource = 0;
    bool may_write = false;
    std::vector<std::uint32_t> uniform{};
  };

  /// An index into the configuration's programs, and into the spec's passes.
  std::size_t pass = 0;
  /// One for each slot of the shader.
  std::vector<Bound> bound{};
  gpu::Extent workgroups{};
  std::optional<std::size_t> indirect{};
  std::uint64_t indirect_offset = 0;
};

struct Configuration {
  measure::Fields point;
  /// The values in `point` that come from [sizes], and so define the problem.
  measure::Fields problem{};
  /// Set if a shader cannot be read at this point. Then the members below are blank.
  std::optional<Error> mistake{};

  /// One for each of the spec's resources. Those of uniforms and samplers are blank.
  std::vector<Data> data{};
  std::vector<Program> programs{};
  std::vector<Step> steps{};
  /// The resources that a pass may write.
  std::set<std::size_t> written{};
  /// The resources and the overrides that a shader declares, whether or not it uses them.
  std::set<std::size_t> declared{};
  std::set<std::string> overrides{};
  std::set<Feature> needs{};
  /// What gpuassay could not work out about a shader, and so could not check.
  std::vector<std::string> cautions{};
  double operations = 0;
  double bytes = 0;
  /// The reference's passes, at the first point of the same problem.
  std::shared_ptr<const Configuration> reference{};
};

}  // namespace gpuassay::tune
