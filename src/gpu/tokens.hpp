// Splits WGSL text into tokens and statements, without checking it.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace gpuassay::gpu {

using Tokens = std::span<const std::string_view>;

/// The words and single punctuation marks of `text`, without its comments. They point into `text`.
std::vector<std::string_view> tokens_of(std::string_view text);

/// The pieces between semicolons and braces, each with the mark that ends it.
std::vector<Tokens> statements_of(Tokens tokens);

bool holds(Tokens tokens, std::string_view token);

}  // namespace gpuassay::gpu
