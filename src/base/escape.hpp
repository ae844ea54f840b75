// Keeps text from a driver, a file or a user as plain text in each kind of output.
#pragma once

#include <string>
#include <string_view>

namespace gpuassay::base {

/// For a terminal: one line, with each control character replaced by a space.
std::string printable(std::string_view text);
/// The same for a message of several lines. All lines but the first are indented.
std::string printable_lines(std::string_view text);

/// For XML, between tags or in an attribute. Bytes that are not UTF-8 are replaced.
std::string xml_text(std::string_view text);

/// For a cell of CSV. A spreadsheet takes it for text or a number, and never for a formula.
std::string csv_text(std::string_view text);

/// For Markdown, also inside a table.
std::string markdown_text(std::string_view text);

}  // namespace gpuassay::base
