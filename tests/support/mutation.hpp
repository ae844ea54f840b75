#pragma once

#include <string>

#include "gpuassay/context.hpp"

namespace gpuassay::test {

/// Replaces the first `from` in the shaders named `shader`. A mutation that no longer fits its
/// shader leaves the answer right, which fails the test that expects a wrong one.
inline ShaderRewriter mutate(const std::string& shader, const std::string& from,
                             const std::string& to) {
  return [=](std::string_view name, std::string wgsl) {
    const std::size_t at = wgsl.find(from);
    if (name == shader && at != std::string::npos) wgsl.replace(at, from.size(), to);
    return wgsl;
  };
}

/// A scan that leaves words 4096 to 4099 of its output alone.
inline ShaderRewriter scan_that_skips_a_word() {
  return mutate("scan", "output_bulk[first + 4u * THREADS]",
                "output_bulk[first + select(4u, 5u, first == 0u) * THREADS]");
}

/// A scan that gets every tile but the first wrong.
inline ShaderRewriter scan_that_loses_the_carry() {
  return mutate("scan", "combine(prefix, scanned.before)", "scanned.before");
}

/// A scan that is wrong only in its single-pass form.
inline ShaderRewriter scan_with_a_broken_look_back() {
  return mutate("scan", "let prefix = look_back(tile, lane, scanned.total);",
                "let prefix = identity();");
}

/// Two tiles in three publish nothing, as if their workgroups were never scheduled again.
inline ShaderRewriter tiles_that_stay_silent(const std::string& shader) {
  return mutate(shader, "let bits = bitcast<u32>(value);",
                "if tile % 3u != 0u { return; } let bits = bitcast<u32>(value);");
}

/// A scan that is wrong only with subgroups.
inline ShaderRewriter scan_with_broken_shuffles() {
  return mutate("scan", "subgroupShuffleUp(sum, 2u)", "subgroupShuffleUp(sum, 1u)");
}

/// The line break before the first step in the loop of an arithmetic probe's shader.
inline std::size_t before_first_step(const std::string& wgsl) {
  const std::size_t new_lap = wgsl.find("if trip %");
  return wgsl.find('\n',
                   new_lap != std::string::npos ? wgsl.find('}', new_lap) : wgsl.find("trip++"));
}

}  // namespace gpuassay::test
