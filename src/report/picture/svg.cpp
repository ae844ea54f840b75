#include <fmt/format.h>

#include "base/escape.hpp"
#include "report/picture/scene.hpp"

namespace gpuassay::report {
namespace {

std::string svg_path(const Line& line) {
  return fmt::format("<path d=\"M{:.2f} {:.2f}L{:.2f} {:.2f}\"/>\n", line.from.x, line.from.y,
                     line.to.x, line.to.y);
}

std::string svg_edges(const Scene& scene) {
  std::string text;
  for (std::size_t i = 0; i < scene.edges.size();) {
    const Colour colour = scene.edges[i].colour;
    text += fmt::format("<g stroke=\"#{:06x}\" stroke-opacity=\"{:.3f}\">\n", colour,
                        scene.edge_opacity);
    for (; i < scene.edges.size() && scene.edges[i].colour == colour; ++i)
      text += svg_path(scene.edges[i]);
    text += "</g>\n";
  }
  return text;
}

std::string svg_nodes(const Scene& scene, const Drawing& drawing) {
  std::string text = "<g id=\"nodes\">\n";
  for (const std::uint32_t node : scene.node_order) {
    const Disc& disc = scene.nodes[node];
    text += fmt::format(
        "<circle cx=\"{:.2f}\" cy=\"{:.2f}\" r=\"{:.2f}\" "
        "fill=\"#{:06x}\"{}><title>{}</title></circle>\n",
        disc.centre.x, disc.centre.y, disc.radius, disc.colour,
        scene.rim_of(disc) > 0 ? " stroke=\"#fff\"" : "", base::xml_text(drawing.name(node)));
  }
  return text + "</g>\n";
}

/// The legend's discs are ellipses, so that every circle in the file is a node.
std::string svg_legend_shapes(const Scene& scene) {
  std::string text;
  for (const Disc& disc : scene.legend_discs) {
    text += fmt::format(
        "<ellipse cx=\"{0:.2f}\" cy=\"{1:.2f}\" rx=\"{2:.2f}\" ry=\"{2:.2f}\" "
        "fill=\"#{3:06x}\"/>\n",
        disc.centre.x, disc.centre.y, disc.radius, disc.colour);
  }
  for (const auto& [box, colour] : scene.legend_boxes) {
    text += fmt::format(
        "<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" fill=\"#{:06x}\" "
        "shape-rendering=\"crispEdges\"/>\n",
        box.left, box.top, box.right - box.left, box.bottom - box.top, colour);
  }
  return text;
}

std::string svg_captions(const Scene& scene) {
  std::string text = fmt::format(
      "<g font-family=\"'DejaVu Sans',Verdana,sans-serif\" font-size=\"{}\" stroke=\"#fff\" "
      "stroke-width=\"{:.2f}\" stroke-linejoin=\"round\" paint-order=\"stroke\">\n",
      scene.font_size, 2 * scene.halo());
  for (const Caption& caption : scene.captions) {
    text +=
        fmt::format("<text x=\"{:.2f}\" y=\"{:.2f}\" fill=\"#{:06x}\">{}</text>\n", caption.start.x,
                    caption.start.y, caption.colour, base::xml_text(caption.text));
  }
  return text + "</g>\n";
}

}  // namespace

std::string svg(const Drawing& drawing) {
  const Scene scene = scene_of(drawing);
  std::string text = fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} "
      "{1}\" "
      "stroke-width=\"{2}\"><rect width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n",
      scene.width, scene.height, scene.line_width);
  text += svg_edges(scene);
  text += svg_nodes(scene, drawing);
  text += fmt::format("<g stroke=\"#{:06x}\">\n", ink_colour);
  for (const Line& leader : scene.leaders) text += svg_path(leader);
  text += "</g>\n" + svg_legend_shapes(scene) + svg_captions(scene) + "</svg>\n";
  return text;
}

}  // namespace gpuassay::report
