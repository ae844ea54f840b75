// Laying out and colouring text for a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/escape.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace gpuassay::report {

using base::binary_size;
using base::printable;
using base::printable_lines;
using base::replaced;
using base::si;
using base::some_of;

/// Breaks `text` at spaces into lines of at most `width`, each indented and ended.
std::string wrap(std::string_view text, std::size_t indent, std::size_t width);

using Grid = std::vector<std::vector<std::string>>;

/// The rows as indented lines, with their columns lined up. Cells may be styled.
std::string aligned(const Grid& grid);

enum class Tone { plain, strong, faint, good, caution, bad };

struct Style {
  bool colour = false;

  std::string operator()(Tone tone, std::string_view text) const;
};

}  // namespace gpuassay::report
