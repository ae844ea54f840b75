// Every call to the operating system. A port replaces posix.cpp.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gpuassay::os {

std::string host_name();

/// The width in columns, or nothing if `stream` is not a terminal.
std::optional<int> terminal_width(std::FILE* stream);

/// Shell-style matching, with `*`, `?` and `[…]`.
bool glob_matches(const std::string& pattern, const std::string& text);

/// Throws Error (io), also for a file past `most_bytes`.
std::string read_file(const std::filesystem::path& path, std::uint64_t most_bytes);
/// The same for UTF-8, without a byte-order mark.
std::string read_text(const std::filesystem::path& path, std::uint64_t most_bytes);

/// Throws Error (io) unless replace_file can be expected to work.
void require_writable(const std::filesystem::path& path);

/// Writes the file whole or not at all. Throws Error (io).
void replace_file(const std::filesystem::path& path, std::string_view content);

/// From now on Ctrl-C, SIGTERM, a hang-up and a closed pipe are noted in place of ending the
/// process.
void catch_signals();

/// The number of the first signal that was noted, or 0.
int caught_signal();

/// A test of whether the process was stopped, or the machine slept, since it was last called.
std::function<bool()> watch_suspension();

using SendMessage = std::function<void(std::string_view)>;

struct Child {
  /// Runs in a copy of this process. Whatever it prints goes to standard error.
  std::function<void(const SendMessage&)> body;
  std::function<void(std::string_view)> on_message;
  /// Called about ten times a second with the time that has passed since the last message, not
  /// counting time during which this process was stopped. The child is killed if it returns false.
  std::function<bool(std::chrono::duration<double> silence)> keep_waiting;
};

/// Runs all at once. This process must not have started any thread. Returns how each ended, unless
/// its body returned.
std::vector<std::optional<std::string>> run_children(std::span<const Child> children);

/// A function of the Vulkan loader, which an open Vulkan adapter has loaded already.
void* vulkan_function(const char* name);

}  // namespace gpuassay::os
