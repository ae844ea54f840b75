// A kernel spec as it is written. docs/kernels.md describes the file.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <vector>

#include "base/files.hpp"
#include "tune/expression.hpp"
#include "tune/numbers.hpp"

namespace gpuassay::tune {

enum class Role { input, output, inout, scratch };

struct Resource {
  std::string name;
  /// The file and line that declare the resource, for error messages.
  std::string origin;
  std::uint32_t group = 0;
  std::optional<std::uint32_t> binding;
};

struct BufferSpec : Resource {
  const ScalarType* type = nullptr;
  Role role = Role::input;
  std::vector<Expression> shape;
  /// The initial contents. At most one of `range`, `fill` and `file` is set.
  std::vector<Expression> range;
  std::optional<Expression> fill;
  std::string file;
  std::string expected;
  /// The shader may declare another scalar type.
  bool reinterpret = false;

  bool is_result() const { return role == Role::output || role == Role::inout; }
  bool has_contents() const { return role == Role::input || role == Role::inout || fill; }
};

struct UniformSpec : Resource {
  std::vector<std::pair<const ScalarType*, Expression>> values;
};

struct PassSpec {
  std::string origin;
  std::string file;
  std::string text;
  std::string entry;
  std::vector<Expression> workgroup_size;
  std::vector<Expression> workgroups;
  std::optional<Expression> workgroup_bytes;
  /// Maps a shader variable to a named resource, overriding the match by group and binding.
  std::map<std::string, std::string> bind;
};

struct Spec {
  /// Where the spec, its shaders and its data files are.
  base::Files files;
  std::filesystem::path path;
  std::string name;
  /// The axes under [sizes] come first.
  std::vector<measure::Axis> axes;
  std::set<std::string> overrides;
  bool templated = false;
  std::vector<Expression> constraints;
  std::optional<Expression> operations;
  std::optional<Expression> bytes;
  std::string arithmetic;
  std::vector<BufferSpec> buffers;
  std::vector<UniformSpec> uniforms;
  std::vector<PassSpec> passes;
  std::vector<PassSpec> reference;
  Tolerance tolerance;
};

/// Reads a spec and the shaders that it names. Throws invalid_argument with the line and the cause,
/// or io.
Spec read_spec(const base::Files& files, const std::filesystem::path& path);

}  // namespace gpuassay::tune
