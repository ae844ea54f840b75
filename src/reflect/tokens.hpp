// Splits WGSL text into tokens, without checking it.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace gpuassay::reflect {

using Tokens = std::span<const std::string_view>;

/// The names, numbers and single punctuation marks of `text`, without its comments. They point into
/// `text`.
std::vector<std::string_view> tokens_of(std::string_view text);

/// The length of the comment that `text` starts with, or 0. Block comments nest.
std::size_t comment_length(std::string_view text);

/// Whether a token is a name or a keyword.
bool is_name(std::string_view token);
bool is_number(std::string_view token);

/// Whether `second` follows `first` with nothing between, as the two marks of `<=` do.
bool touches(std::string_view first, std::string_view second);

bool holds(Tokens tokens, std::string_view token);

/// The index of the bracket that closes the one at `open`, or `tokens.size()` if there is none.
std::size_t closing(Tokens tokens, std::size_t open);

}  // namespace gpuassay::reflect
