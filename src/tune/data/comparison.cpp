#include "tune/data/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <compare>
#include <numeric>

namespace gpuassay::tune {
namespace {

/// Rounding can sort two nearly equal elements either way, so a partner is sought this far ahead.
constexpr std::size_t max_displacement = 64;

/// Whether the number at `found[at]` may stand for the one at `expected[expected_at]`.
bool is_close(const ScalarType& type, const Tolerance& tolerance, std::string_view found,
              std::size_t at, std::string_view expected, std::size_t expected_at) {
  if (found.substr(at, type.size) == expected.substr(expected_at, type.size)) return true;
  const double value = type.load(&found[at]);
  const double right = type.load(&expected[expected_at]);
  if (!type.is_integer() && (is_poison(type, found, at) || is_poison(type, expected, expected_at)))
    return false;
  if (!std::isfinite(value) || !std::isfinite(right)) return std::isnan(value) && std::isnan(right);
  const double allowed = tolerance.absolute + tolerance.relative * std::abs(right) +
                         (tolerance.ulps > 0 ? tolerance.ulps * type.spacing_at(right) : 0);
  if (tolerance.nmse && tolerance.absolute + tolerance.relative + tolerance.ulps == 0)
    return type.size == 1 || !is_poison(type, found, at);
  // Two integers of 64 bits may differ and yet round to the same double.
  return std::max(std::abs(value - right), type.is_integer() ? 1.0 : 0.0) <= allowed;
}

double nmse_of(const Field& field, std::string_view found, std::string_view expected) {
  double errors = 0;
  double squares = 0;
  for (std::uint64_t i = 0; i < field.count; ++i) {
    const std::size_t at = field.place(i).offset;
    const double right = field.scalar->load(&expected[at]);
    if (!std::isfinite(right) || is_poison(*field.scalar, expected, at)) continue;
    const double error = field.scalar->load(&found[at]) - right;
    errors += error * error;
    squares += right * right;
  }
  return errors == 0 ? 0 : errors / squares;
}

/// The elements of a list whose order is free.
class Elements {
 public:
  explicit Elements(const Standard& standard) : list_(standard.layout.list()) {
    for (std::size_t f = 0; f < standard.layout.fields.size(); ++f) {
      const Field& field = standard.layout.fields[f];
      if (field.offset < list_.offset) continue;
      for (std::uint64_t i = 0; i < field.count / list_.count; ++i)
        parts_.push_back({field.place(i).offset, field.scalar, &standard.tolerances[f]});
    }
    // Integers are seldom rounded, so they are the better keys to sort by.
    std::ranges::stable_partition(parts_, [](const Part& part) { return part.type->is_integer(); });
  }

  /// Returns `found` with each element moved to the place of its partner in `expected`. Those
  /// without a partner take the places that are left.
  std::string matched(std::string_view found, std::string_view expected) const {
    std::vector<std::size_t> from = sorted(found);
    const std::vector<std::size_t> to = sorted(expected);
    std::string moved(found);
    const auto move = [&](std::size_t source, std::size_t target) {
      found.copy(&moved[list_.offset + target], list_.stride, list_.offset + source);
    };
    std::vector<std::size_t> spare_elements;
    std::vector<std::size_t> spare_places;
    auto next = from.begin();
    for (const std::size_t place : to) {
      const auto fits = [&](std::size_t element) {
        return are_close(found, element, expected, place);
      };
      const auto window = [&] {
        return next + std::min<std::ptrdiff_t>(max_displacement, from.end() - next);
      };
      auto partner = std::find_if(next, window(), fits);
      // Elements that sort before this place and fit none so far are left over.
      while (partner == window() && next != from.end() &&
             order(found, *next, expected, place) < 0) {
        spare_elements.push_back(*next++);
        partner = std::find_if(std::max(next, window() - 1), window(), fits);
      }
      if (partner == window()) {
        spare_places.push_back(place);
        continue;
      }
      std::rotate(next, partner, partner + 1);
      move(*next++, place);
    }
    spare_elements.insert(spare_elements.end(), next, from.end());
    for (std::size_t i = 0; i < spare_places.size(); ++i) move(spare_elements[i], spare_places[i]);
    return moved;
  }

 private:
  /// One scalar of the first element.
  struct Part {
    std::size_t offset;
    const ScalarType* type;
    const Tolerance* tolerance;
  };

  /// An element is named by its distance in bytes from the first.
  int order(std::string_view left, std::size_t a, std::string_view right, std::size_t b) const {
    for (const auto& [offset, type, tolerance] : parts_) {
      const double x = type->load(&left[offset + a]);
      const double y = type->load(&right[offset + b]);
      if (std::isnan(x) != std::isnan(y)) return std::isnan(x) ? 1 : -1;
      if (x < y || x > y) return x < y ? -1 : 1;
    }
    return 0;
  }

  bool are_close(std::string_view found, std::size_t a, std::string_view expected,
                 std::size_t b) const {
    return std::ranges::all_of(parts_, [&](const Part& part) {
      return is_close(*part.type, *part.tolerance, found, part.offset + a, expected,
                      part.offset + b);
    });
  }

  std::vector<std::size_t> sorted(std::string_view bytes) const {
    std::vector<std::size_t> all(list_.count);
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = i * list_.stride;
    std::ranges::sort(all,
                      [&](std::size_t a, std::size_t b) { return order(bytes, a, bytes, b) < 0; });
    return all;
  }

  Layout::List list_;
  std::vector<Part> parts_;
};

std::string described(const ScalarType& type, std::string_view found, std::string_view expected,
                      std::size_t at) {
  if (is_poison(type, found, at)) return " was never written";
  const double value = type.load(&found[at]);
  const double right = type.load(&expected[at]);
  if (type.size > 1 && is_poison(type, expected, at))
    return fmt::format(" is {:.10g}, where the reference writes nothing", value);
  std::string text = fmt::format(" is {:.10g}, not {:.10g}", value, right);
  if (const double error = std::abs(value - right);
      !type.is_integer() && error < 0.01 * std::abs(right))
    text += fmt::format(", which is {:.3g} ULPs off and past the tolerance",
                        error / type.spacing_at(right));
  return text;
}

std::optional<std::string> excess_nmse(const Standard& standard, std::string_view found,
                                       std::string_view expected) {
  for (std::size_t f = 0; f < standard.layout.fields.size(); ++f) {
    const Field& field = standard.layout.fields[f];
    const std::optional<double> limit = standard.tolerances[f].nmse;
    const double nmse = limit ? nmse_of(field, found, expected) : 0;
    if (!limit || nmse <= *limit) continue;
    return fmt::format(
        "{}{} has a normalised mean squared error of {:.3g}, over the tolerance of {:g}",
        field.name.empty() ? "" : ".", field.name, nmse, *limit);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> Standard::first_difference(std::string found,
                                                      std::string_view expected) const {
  if (found == expected) return std::nullopt;
  if (any_order && layout.list().count > 0) found = Elements(*this).matched(found, expected);
  std::size_t first = expected.size();
  const ScalarType* first_type = nullptr;
  std::uint64_t count = 0;
  for (std::size_t f = 0; f < layout.fields.size(); ++f) {
    const Field& field = layout.fields[f];
    for (std::uint64_t i = 0; i < field.count; ++i) {
      const std::size_t at = field.place(i).offset;
      if (is_close(*field.scalar, tolerances[f], found, at, expected, at)) continue;
      ++count;
      if (at < first) std::tie(first, first_type) = std::pair(at, field.scalar);
    }
  }
  if (first_type == nullptr) return excess_nmse(*this, found, expected);
  return fmt::format("{}{} ({} of {} numbers are wrong{})", layout.label(first),
                     described(*first_type, found, expected, first), count, layout.scalars,
                     any_order ? ", with the elements put in the right answer's order" : "");
}

bool Standard::accepts(std::string_view found, std::string_view expected) const {
  for (std::size_t f = 0; f < layout.fields.size(); ++f) {
    for (std::uint64_t i = 0; i < layout.fields[f].count; ++i) {
      const std::size_t at = layout.fields[f].place(i).offset;
      if (!is_close(*layout.fields[f].scalar, tolerances[f], found, at, expected, at)) return false;
    }
  }
  return !excess_nmse(*this, found, expected);
}

}  // namespace gpuassay::tune
