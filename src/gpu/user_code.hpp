// WGSL that a user wrote. WebGPU has no way to ask what a shader declares, so the declarations are
// read from the shader's text.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace gpuassay::gpu {

struct UserCode {
  /// The file name that error messages show.
  std::string file;
  std::string text;
  std::string entry = "main";
  std::map<std::string, double> overrides{};
  /// Set if `text` is an Inja template, to be filled in with Shader::values.
  bool templated = false;
  /// The line number that error messages give to the first line of `text`.
  int first_line = 1;
};

/// A buffer that a shader declares.
struct Slot {
  enum class Kind { uniform, read, read_write, other };

  std::string name;
  std::uint32_t group = 0;
  std::uint32_t binding = 0;
  Kind kind = Kind::other;
  /// The buffer's scalar type, such as "f32". Empty if the type is a struct or an alias.
  std::string scalar{};
};

struct Declarations {
  /// If two buffers have the same group and binding, only the first is listed.
  std::vector<Slot> slots;
  /// Maps each override's name to the key that sets it: its @id if it has one, or else its name.
  std::map<std::string, std::string> overrides;
  std::set<std::string> functions;
  /// The extensions that `enable` directives name.
  std::set<std::string> enabled;
  bool uses_workgroup_memory = false;
};

/// Throws invalid_argument for a group or binding that is not a plain number.
Declarations declarations_of(std::string_view wgsl);

/// A place in WGSL text. Both numbers count from 0, and the column counts bytes.
struct Position {
  std::size_t line = 0;
  std::size_t column = 0;
};

/// Why a runtime rejected a shader.
struct CompileError {
  /// The runtime's full message.
  std::string message;
  /// Where the mistake is and what it is, if the back end could tell.
  std::optional<Position> position{};
  std::string cause{};
};

struct Rendered {
  std::string wgsl;
  /// For each line of `wgsl`, the index of the template's line that it came from.
  std::vector<std::size_t> origins;
};

/// Formats the error as "file:line:column: cause", followed by the line as the user wrote it.
std::string locate_error(const UserCode& code, const Rendered& rendered, const CompileError& error);

}  // namespace gpuassay::gpu
