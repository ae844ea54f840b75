// A kernel spec as it is written. docs/kernel-spec.md describes the file.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <set>
#include <vector>

#include "gpu/textures.hpp"
#include "tune/data/comparison.hpp"
#include "tune/source/shader_files.hpp"
#include "tune/spec/expression.hpp"

namespace gpuassay::tune {

enum class Role { input, output, inout, scratch };

/// What a spec gives a variable, or one of its parts: a number, a list, or fields by name.
struct Value {
  enum class Kind { number, list, fields };

  Kind kind = Kind::number;
  /// Its `origin` is set for every kind.
  Expression number{};
  std::vector<Value> items{};
  /// Set in each item of a value with fields.
  std::string name{};
};

/// What a buffer, or one of its fields, starts with and how closely it must match.
struct FieldSpec {
  /// At most one of these two is set.
  std::vector<Expression> range{};
  std::optional<Expression> fill{};
  std::optional<Tolerance> tolerance{};
};

/// Anything that a shader's variable is bound to.
struct Resource {
  enum class Kind { buffer, texture, uniform, sampler };

  Kind kind = Kind::buffer;
  std::string name{};
  /// The file and line that declare the resource, for error messages.
  std::string origin{};
  std::uint32_t group = 0;
  std::optional<std::uint32_t> binding{};

  Role role = Role::input;
  /// A buffer's scalar type, or a type of WGSL or of the shader.
  std::string type{};
  const gpu::TexelFormat* format = nullptr;
  /// For a texture, the width comes first.
  std::vector<Expression> shape{};
  FieldSpec whole{};
  std::map<std::string, FieldSpec> fields{};
  std::string file{};
  std::string expected{};
  /// The shader may declare another type.
  bool reinterpret = false;
  bool any_order = false;
  /// A pass takes its grid from this buffer.
  bool indirect = false;

  /// For a uniform or a buffer.
  std::optional<Value> values{};
  /// For a uniform that is given word by word, in place of `values`.
  std::vector<std::pair<const ScalarType*, Expression>> words{};
  gpu::SamplerOptions sampler{};

  bool holds_data() const { return kind == Kind::buffer || kind == Kind::texture; }
  bool is_result() const { return role == Role::output || role == Role::inout; }
  /// Whether it starts each run with contents of its own, and is not poisoned.
  bool has_contents() const;
  /// Such as "buffer x".
  std::string title() const;
};

/// The name of the table that describes such a resource.
std::string name_of(Resource::Kind kind);

struct Repetition {
  std::optional<Expression> count{};
  /// The indices of two resources that trade places in every second repeat.
  std::optional<std::pair<std::size_t, std::size_t>> swap{};
};

struct PassSpec {
  std::string origin;
  std::string file;
  std::string entry;
  /// Each is NAME or NAME=TEXT.
  std::vector<std::string> define{};
  /// These two stand in where the shader's own figures cannot be worked out.
  std::vector<Expression> workgroup_size{};
  std::optional<Expression> workgroup_bytes{};
  /// Empty if `indirect` is set, which is the index of the buffer that holds the grid.
  std::vector<Expression> workgroups{};
  std::optional<std::size_t> indirect{};
  std::uint64_t indirect_offset = 0;
  /// Maps a shader variable to a named resource, overriding the match by group and binding.
  std::map<std::string, std::string> bind{};
  Repetition repeat{};
};

struct Spec {
  /// Where the spec, its shaders and its data files are.
  base::Files files;
  std::shared_ptr<const ShaderFiles> shaders;
  std::filesystem::path path;
  std::string name;
  /// The axes under [sizes] come first.
  std::vector<measure::Axis> axes{};
  std::set<std::string> overrides{};
  std::set<std::string> defines{};
  bool templated = false;
  std::vector<Expression> constraints;
  std::optional<Expression> operations;
  std::optional<Expression> bytes;
  std::string arithmetic;
  std::vector<Resource> resources{};
  std::vector<PassSpec> passes{};
  std::vector<PassSpec> reference{};
  /// Repeats all the passes, and likewise all those of the reference.
  Repetition repeat{};
  Tolerance tolerance{};
  /// Set by the front and not by the file. See require_ending_loops.
  std::optional<std::chrono::duration<double>> patience_with_loops{};
};

/// Reads a spec and the shaders that it names. Throws invalid_argument with the line and the cause,
/// or io.
Spec read_spec(const base::Files& files, const std::filesystem::path& path);

/// Throws invalid_argument. `origin` is a file and a line.
[[noreturn]] void refuse_at(const std::string& origin, const std::string& cause);

}  // namespace gpuassay::tune
