// Edited copies of a user's shader, which find out what the shader itself cannot show. They are
// never timed. No edit adds a line before the end, so positions in messages stay right.
#pragma once

#include "gpu/shader.hpp"

namespace gpuassay::tune {

/// For buffers that are bound with room for `elements` more after their ends: `arrayLength` does
/// not count that room. A store that lands there is past the end.
gpu::Shader with_hidden_room(const gpu::Shader& shader, std::uint64_t elements);

/// The entry point starts by zeroing its workgroup memory, which WGSL promises that runtimes do.
gpu::Shader with_zeroed_memory(const gpu::Shader& shader);

/// Has one more slot, for a word of storage. The word is set to 1 if the loops of any one thread
/// take `turns` turns in all.
gpu::Shader with_loop_alarm(const gpu::Shader& shader, std::uint32_t turns);

/// Has two more slots: a uniform word, and a word of storage that starts as 0. A loop is left once
/// it has taken as many turns as the uniform says, and then leaves its mark in the storage.
gpu::Shader with_bounded_loops(const gpu::Shader& shader);
/// Throws shader_compile, with the place of the loop that left `mark`.
[[noreturn]] void refuse_loop(const gpu::UserCode& code, std::uint32_t mark,
                              std::string_view cause);

/// The shader's text, with the value of each override as its default.
std::string with_overrides_set(const gpu::UserCode& code);

}  // namespace gpuassay::tune
