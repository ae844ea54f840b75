// WGSL that a user wrote. wgpu-native has no reflection, so what must be known of a shader before
// it is compiled is picked out of its tokens.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace gpuassay::gpu {

struct UserCode {
  /// For messages.
  std::string file;
  std::string text;
  std::string entry = "main";
  std::map<std::string, double> overrides{};
  /// The text is an Inja template for the shader's values.
  bool templated = false;
  /// What messages call the text's first line.
  int first_line = 1;
};

/// A buffer that a shader declares.
struct Slot {
  enum class Kind { uniform, read, read_write, other };

  std::string name;
  std::uint32_t group = 0;
  std::uint32_t binding = 0;
  Kind kind = Kind::other;
  /// Such as "f32". Empty if the type is a struct or an alias.
  std::string scalar{};
};

struct Declarations {
  /// Of two at one group and binding, the first.
  std::vector<Slot> slots;
  /// From each name to the key that sets it, which is its @id if it has one.
  std::map<std::string, std::string> overrides;
  std::set<std::string> functions;
  std::set<std::string> enabled;
  bool uses_workgroup_memory = false;
};

/// Throws invalid_argument for a group or binding that is not a plain number.
Declarations declarations_of(std::string_view wgsl);

/// Makes WGSL that was written for browsers fit wgpu-native. Positions stay as they are.
std::string for_wgpu_native(std::string wgsl);

struct Rendered {
  std::string wgsl;
  /// For each of its lines, the index of the template's line that it came from.
  std::vector<std::size_t> origins;
};

/// wgpu's `message` as "file:line:column: cause", in the terms of the text that the user wrote.
std::string locate_error(const UserCode& code, const Rendered& rendered,
                         const std::string& message);

std::vector<std::string_view> lines_of(std::string_view text);

}  // namespace gpuassay::gpu
