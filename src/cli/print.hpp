// Standard output holds the answer; progress and messages go to standard error.
#pragma once

#include <cstdio>
#include <string_view>

#include "report/text.hpp"

namespace gpuassay::cli {

/// The style for `stream`: colour only on a terminal, and never if NO_COLOR is set.
report::Style style_for(std::FILE* stream);

/// Writes "gpuassay: `message`" to standard error, with any options in it named as flags.
void complain(std::string_view message);
/// Like `complain`, but marks the message as a warning and keeps it to one line.
void warn(std::string_view warning);

/// Throws Error (io) if the text cannot be written, unless the reader has closed the pipe or a
/// signal has ended the wait for the reader.
void print(std::string_view text);

}  // namespace gpuassay::cli
