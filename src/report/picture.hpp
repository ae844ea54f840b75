// A laid-out graph as SVG or PNG. Both forms show the same scene, which picture/scene.hpp makes.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "report/colouring.hpp"

namespace gpuassay::report {

inline constexpr unsigned min_picture_side = 200;
inline constexpr unsigned max_picture_side = 8000;
inline constexpr std::size_t max_picture_labels = 1000;

struct PictureOptions {
  /// In pixels.
  unsigned width = 2000;
  unsigned height = 2000;
  /// How many of the largest nodes get a label. A label for which there is no room is left out.
  std::size_t labels = 20;
  bool legend = true;
  /// Whether components that lie far out are drawn next to the others.
  bool gather_strays = true;
};

struct Drawing {
  /// The position and the name of each node. The positions must be finite.
  std::span<const float> x;
  std::span<const float> y;
  std::function<std::string(std::size_t)> name;
  /// The two ends of each edge. If there are very many edges, an evenly spaced sample is drawn.
  std::span<const std::uint32_t> sources{};
  std::span<const std::uint32_t> targets{};
  Colouring colouring{};
  /// A node's area is proportional to its size. If there are no sizes, all nodes are drawn alike,
  /// and those with the most edges get the labels.
  std::span<const float> sizes{};
  std::string sizes_title{};
  PictureOptions options{};
};

// These throw invalid_argument if an option is beyond the limits above.

std::string svg(const Drawing& drawing);
/// If the built-in font lacks a character of the picture's text, `on_missing_glyph` is called once,
/// with that text.
std::string png(const Drawing& drawing,
                const std::function<void(const std::string&)>& on_missing_glyph = {});

}  // namespace gpuassay::report
