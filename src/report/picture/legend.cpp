#include <algorithm>
#include <cmath>
#include <utility>

#include "report/picture/font.hpp"
#include "report/picture/scene.hpp"

namespace gpuassay::report {
namespace {

/// Sets a legend's items from left to right, in as many rows as they need. The rows start at y = 0.
class LegendRows {
 public:
  explicit LegendRows(const Scene& scene)
      : shapes{scene.width, scene.height}, em_(scene.font_size), x_(em_) {}

  /// Starts a row that is at least `height` high.
  void begin_row(double height = 0) {
    top_ += height_;
    height_ = std::max(1.6 * em_, height);
    x_ = em_;
  }

  void text(const std::string& text, Colour colour = ink_colour) {
    const std::string fitted = shortened(text, shapes.width / em_ - 2);
    make_room(text_width(fitted) * em_);
    shapes.captions.push_back({{x_, middle() + 0.35 * em_}, fitted, colour});
    x_ += (text_width(fitted) + 1.1) * em_;
  }

  void key(double radius, Colour colour, const std::string& meaning) {
    const std::string fitted = shortened(meaning, std::min(16.0, shapes.width / em_ - 5));
    make_room(2 * radius + (0.35 + text_width(fitted)) * em_);
    shapes.legend_discs.push_back({{x_ + radius, middle()}, radius, colour});
    x_ += 2 * radius + 0.35 * em_;
    text(fitted);
  }

  /// Takes a row of its own for the marks, under the ramp.
  void ramp(const std::vector<std::string>& marks) {
    constexpr int steps = 64;
    const double width = std::min(20 * em_, shapes.width - 2 * em_);
    make_room(width);
    for (int step = 0; step < steps; ++step) {
      const Box box{std::round(x_ + width * step / steps), std::round(middle() - 0.4 * em_),
                    std::round(x_ + width * (step + 1) / steps), std::round(middle() + 0.4 * em_)};
      shapes.legend_boxes.emplace_back(box, ramp_colour(step / (steps - 1.0)));
    }
    for (std::size_t i = 0; i < marks.size(); ++i) {
      const double share = static_cast<double>(i) / static_cast<double>(marks.size() - 1);
      shapes.captions.push_back(
          {{x_ + share * (width - text_width(marks[i]) * em_), middle() + 1.5 * em_}, marks[i]});
    }
    x_ += width + 1.1 * em_;
    below_ = em_;
  }

  /// Ends the rows of one legend, and returns the height so far.
  double finish() {
    top_ += std::exchange(height_, 0) + std::exchange(below_, 0);
    return top_;
  }

  Scene shapes;

 private:
  double middle() const { return top_ + height_ / 2; }

  void make_room(double width) {
    if (x_ == em_ || x_ + width <= shapes.width - em_) return;
    top_ += std::exchange(below_, 0);
    begin_row(height_);
  }

  double em_;
  double x_;
  double top_ = 0;
  double height_ = 0;
  /// The room that the current row needs under it.
  double below_ = 0;
};

}  // namespace

double add_legend(Scene& scene, const Drawing& drawing, const std::vector<SizeKey>& sizes,
                  bool strays_moved) {
  const Colouring& colouring = drawing.colouring;
  LegendRows rows(scene);
  if (!colouring.nodes.empty()) {
    rows.begin_row();
    rows.text(colouring.title, faint_ink_colour);
    if (!colouring.ramp_marks.empty()) rows.ramp(colouring.ramp_marks);
    for (const Colouring::Key& key : colouring.keys)
      rows.key(0.42 * scene.font_size, key.colour,
               key.name + " (" + std::to_string(key.count) + ")");
    rows.finish();
  }
  if (!sizes.empty()) {
    rows.begin_row(2 * sizes.back().radius);
    rows.text(drawing.sizes_title, faint_ink_colour);
    for (const SizeKey& key : sizes)
      rows.key(key.radius, faint_ink_colour, legend_number(key.size));
  } else if (strays_moved) {
    rows.begin_row();
  }
  if (strays_moved) rows.text("Distant components are drawn closer.", faint_ink_colour);
  const double used = rows.finish();
  const double height = used + scene.font_size / 2;
  // In a tiny picture, a long legend would leave no room for the graph.
  if (used == 0 || height > 0.5 * scene.height) return 0;

  scene.legend_discs = std::move(rows.shapes.legend_discs);
  scene.legend_boxes = std::move(rows.shapes.legend_boxes);
  scene.captions = std::move(rows.shapes.captions);
  const double top = std::floor(scene.height - height);
  for (Disc& disc : scene.legend_discs) disc.centre.y += top;
  for (Caption& caption : scene.captions) caption.start.y += top;
  for (auto& [box, colour] : scene.legend_boxes)
    box = {box.left, box.top + top, box.right, box.bottom + top};
  return height;
}

}  // namespace gpuassay::report
