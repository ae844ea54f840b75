// Gives each node a colour from a column of values, and says what the colours mean.
#pragma once

#include <array>

#include "measure/node_table.hpp"

namespace gpuassay::report {

/// Written as 0xRRGGBB.
using Colour = std::uint32_t;

/// The colours of the largest categories, largest first. Further categories take pale forms of
/// these in turn, which tell neighbours apart but are not in the legend.
inline constexpr std::array<Colour, 12> category_colours{0x2f66c9, 0xee8418, 0x2a9d4f, 0xd6363c,
                                                         0x8a4fc4, 0x17aebd, 0xe66fb4, 0x8c5a33,
                                                         0xc4b412, 0x0b6b62, 0x8ccb4f, 0x8f1d56};
/// For missing values, and for categories of one node where there are many categories.
inline constexpr Colour other_colour = 0xb0b5bd;
/// Numbers get a blend of these evenly spaced colours, which darken from the least to the greatest.
inline constexpr std::array<Colour, 5> ramp_colours{0xecc94b, 0x74bd5c, 0x259b8f, 0x2c62a8,
                                                    0x38206e};

/// The colour at `share`, from 0 to 1, along the ramp.
Colour ramp_colour(double share);

struct Colouring {
  struct Key {
    Colour colour = 0;
    std::string name;
    /// How many nodes have this colour.
    std::size_t count = 0;
  };

  std::string title{};
  /// The colour of each node. If this is empty, all nodes have the first category's colour.
  std::vector<Colour> nodes{};
  /// For a quantity: the values at the start, the middle and the end of the ramp.
  std::vector<std::string> ramp_marks{};
  /// The categories that have a colour of their own, and then one key for all other nodes.
  std::vector<Key> keys{};
};

/// A quantity gets the ramp, and any other column gets the categories' colours.
Colouring colouring_of(const measure::NodeColumn& column);

/// A number as a legend shows it: whole, or to three digits.
std::string legend_number(double number);

}  // namespace gpuassay::report
