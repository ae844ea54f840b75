// The self-check runs two scans on the device and compares them with the host's. Each Context runs
// it once, before the first computation, to catch a driver that computes wrong answers.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "gpuassay/adapter.hpp"

namespace gpuassay {

/// What the device self-check found. Passing does not certify a device; failing rules it out.
struct SelfCheck {
  struct Mismatch {
    /// "first scan", "first total", "second scan" or "second total".
    std::string output;
    std::uint64_t index = 0;
    std::uint32_t expected = 0;
    std::uint32_t actual = 0;
    /// Set if the word still held the 0xdeadbeef that the output was filled with beforehand.
    bool never_written = false;
  };

  AdapterInfo adapter;
  std::uint64_t elements = 0;
  std::chrono::nanoseconds time{};
  /// The first wrong word, if there was one.
  std::optional<Mismatch> mismatch;
  /// Set if the usual single-pass scan was wrong but the slower multi-pass scan was right. The
  /// device then passes, and the library uses the multi-pass scan on it.
  std::optional<Mismatch> single_pass_mismatch{};
  /// Set if the scan was wrong with subgroup operations but right without. The device then passes,
  /// and the library uses no subgroup operations in its algorithms there.
  std::optional<Mismatch> subgroup_mismatch{};

  bool ok() const { return !mismatch; }
};

/// The verdict as a sentence, with the mismatch and any known remedy.
std::string describe(const SelfCheck& check);

}  // namespace gpuassay
