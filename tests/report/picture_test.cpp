#include <cmath>
#include <set>

#include "report/picture/font.hpp"
#include "report/picture/scene.hpp"
#include "support/errors.hpp"

namespace gpuassay::test {
namespace {

using measure::NodeColumn;

/// A ring of 100 nodes with a radius of 1, and a path of three nodes at x = `far`.
struct RingAndStray {
  explicit RingAndStray(float far) {
    for (std::uint32_t node = 0; node < 103; ++node) {
      const float angle = 0.0628F * static_cast<float>(node);
      x.push_back(node < 100 ? std::cos(angle) : far);
      y.push_back(node < 100 ? std::sin(angle) : 0.05F * static_cast<float>(node - 100));
      sizes.push_back(static_cast<float>(node));
      if (node == 0 || node == 100) continue;
      sources.push_back(node - 1);
      targets.push_back(node);
    }
  }

  report::Drawing drawing(const report::PictureOptions& options) const {
    const auto name = [](std::size_t node) { return "node " + std::to_string(node); };
    return {x, y, name, sources, targets, {}, sizes, "size", options};
  }

  std::vector<float> x, y, sizes;
  std::vector<std::uint32_t> sources, targets;
};

double share_of_ring(const report::Scene& scene) {
  return (scene.nodes[0].centre.x - scene.nodes[50].centre.x) / scene.width;
}

TEST(Picture, AStrayComponentLeavesMostOfTheWidthToTheRest) {
  for (const float far : {2.4F, 50.0F}) {
    const RingAndStray graph(far);
    EXPECT_GT(share_of_ring(scene_of(graph.drawing({}))), 0.8) << far;
    EXPECT_LT(share_of_ring(scene_of(graph.drawing({.gather_strays = false}))), 0.6) << far;
  }
}

TEST(Picture, TheLargestNodesGetLabelsThatDoNotOverlap) {
  const RingAndStray graph(1.2F);
  const report::Scene scene = scene_of(graph.drawing({800, 600, 12, false}));
  ASSERT_EQ(scene.captions.size(), 12);
  EXPECT_EQ(scene.captions.front().text, "node 102");
  for (const report::Caption& a : scene.captions) {
    const double end = a.start.x + report::text_width(a.text) * scene.font_size;
    EXPECT_TRUE(a.start.x >= 0 && end <= 800) << a.text;
    for (const report::Caption& b : scene.captions) {
      EXPECT_FALSE(&a != &b && b.start.x >= a.start.x && b.start.x < end &&
                   std::abs(a.start.y - b.start.y) < scene.font_size)
          << a.text << " and " << b.text;
    }
  }
  // A disc's area follows its size.
  EXPECT_DOUBLE_EQ(scene.nodes[100].radius, 2 * scene.nodes[25].radius);
}

TEST(Picture, CategoriesAreColouredLargestFirstAndNumbersOnARamp) {
  using namespace report;
  const Colouring groups = colouring_of(
      {"team", std::vector<std::string>{"b", "a", "a", ""}, NodeColumn::Kind::category});
  EXPECT_THAT(groups.nodes, testing::ElementsAre(category_colours[1], category_colours[0],
                                                 category_colours[0], other_colour));
  EXPECT_THAT(groups.keys.front(), testing::FieldsAre(category_colours[0], "a", 2));

  // Of 13 pairs, the last has no key but still a colour. The single node has neither.
  std::vector<std::uint32_t> labels(27);
  for (std::uint32_t node = 0; node < labels.size(); ++node) labels[node] = node / 2;
  const Colouring many = colouring_of({"community", labels, NodeColumn::Kind::category});
  EXPECT_EQ(std::set(many.nodes.begin(), many.nodes.end()).size(), 14);
  EXPECT_EQ(many.nodes.back(), other_colour);
  EXPECT_EQ(many.keys.back().count, 3);

  const Colouring amounts = colouring_of({"age", std::vector<float>{10, 30, 20, NAN}});
  EXPECT_THAT(amounts.nodes, testing::ElementsAre(ramp_colours.front(), ramp_colours.back(),
                                                  ramp_colours[2], other_colour));
  EXPECT_THAT(amounts.ramp_marks, testing::ElementsAre("10", "20", "30"));
}

TEST(Picture, APngHasTheChosenSizeAndSaysWhenItsFontLacksACharacter) {
  const RingAndStray graph(1.2F);
  report::Drawing drawing = graph.drawing({512, 256, 1});
  std::string lacking;
  const auto note = [&](const std::string& text) { lacking = text; };
  EXPECT_EQ(png(drawing, note).substr(16, 8), std::string("\0\0\2\0\0\0\1\0", 8));
  EXPECT_EQ(lacking, "");
  drawing.name = [](std::size_t) { return "東京"; };
  png(drawing, note);
  EXPECT_EQ(lacking, "東京");
  drawing.options.width = 100'000;
  EXPECT_THAT([&] { png(drawing); }, throws(ErrorCode::invalid_argument, "8000"));
}

}  // namespace
}  // namespace gpuassay::test
