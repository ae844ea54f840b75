#include "tune/search/explorer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace gpuassay::tune {
namespace {

constexpr std::size_t sample_size = 4096;
/// This many are tried at random before there is anything to predict from.
constexpr std::size_t random_starts = 16;
/// The neighbours of this many of the fastest are candidates too.
constexpr std::size_t leaders = 4;
/// A prediction costs the square of this. Past it, the slowest configurations are forgotten.
constexpr std::size_t max_remembered = 320;

/// How much less alike two configurations are for each axis in which they are at opposite ends.
constexpr double fading = 0.7;
/// The share of the variance in speed that likeness cannot explain.
constexpr double unexplained = 0.02;
/// A candidate is rated by its predicted speed plus this many standard deviations.
constexpr double optimism = 1.5;

/// A Gaussian process over a fixed list of places, which learns one place at a time.
class Predictor {
 public:
  Predictor(const std::vector<measure::Axis>& axes, const std::vector<Coordinates>& places)
      : axes_(axes), places_(places), mean_(places.size()), variance_(places.size(), 1) {}

  double mean(std::size_t i) const { return mean_[i]; }
  double rating(std::size_t i) const {
    return mean_[i] + optimism * std::sqrt(std::max(0.0, variance_[i]));
  }

  /// `value` is in standard deviations from the mean of all values. This adds one row to the
  /// Cholesky factor of the covariances.
  void learn(std::size_t at, double value) {
    std::vector<double> row(places_.size());
    for (std::size_t i = 0; i < row.size(); ++i) row[i] = likeness(places_[at], places_[i]);
    for (const std::vector<double>& earlier : rows_) {
      const double weight = earlier[at];
      for (std::size_t i = 0; i < row.size(); ++i) row[i] -= weight * earlier[i];
    }
    const double deviation = std::sqrt(std::max(0.0, variance_[at]) + unexplained);
    const double surprise = (value - mean_[at]) / deviation;
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] /= deviation;
      mean_[i] += row[i] * surprise;
      variance_[i] -= row[i] * row[i];
    }
    rows_.push_back(std::move(row));
  }

 private:
  double likeness(const Coordinates& a, const Coordinates& b) const {
    double distance = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
      if (a[i] == b[i]) continue;
      const std::vector<measure::Field>& values = axes_[i].values;
      // Words have no order, and a choice of two is taken for a step and not for a whole range.
      const bool ordered = values.size() > 2 && !std::holds_alternative<std::string>(values[a[i]]);
      distance += ordered ? std::abs(a[i] - b[i]) / static_cast<double>(values.size() - 1) : 0.5;
    }
    return std::exp(-fading * distance);
  }

  const std::vector<measure::Axis>& axes_;
  const std::vector<Coordinates>& places_;
  std::vector<double> mean_;
  std::vector<double> variance_;
  std::vector<std::vector<double>> rows_;
};

}  // namespace

std::vector<Coordinates> Explorer::next(const Speeds& tried, std::size_t count) {
  const auto is_tried = [&](const Coordinates& place) { return tried.contains(place); };
  for (std::erase_if(sample_, is_tried); sample_.size() < std::max(count, sample_size / 2);
       std::erase_if(sample_, is_tried)) {
    const std::vector<Coordinates> drawn = space_.draw(sample_size - sample_.size());
    sample_.insert(sample_.end(), drawn.begin(), drawn.end());
    if (drawn.empty() || sample_.size() >= count) break;
  }
  std::erase_if(sample_, is_tried);
  std::ranges::shuffle(sample_, random_);

  std::vector<std::pair<Coordinates, double>> known(tried.begin(), tried.end());
  std::ranges::stable_sort(known, std::greater(), [](const auto& one) { return one.second; });
  if (known.size() < random_starts || known.front().second == known.back().second)
    return {sample_.begin(),
            sample_.begin() + static_cast<std::ptrdiff_t>(std::min(count, sample_.size()))};
  known.resize(std::min(known.size(), max_remembered));

  std::set<Coordinates> candidates(sample_.begin(), sample_.end());
  for (std::size_t i = 0; i < leaders; ++i) {
    for (Coordinates& place : space_.neighbours_of(known[i].first)) {
      if (!is_tried(place)) candidates.insert(std::move(place));
    }
  }
  std::vector<Coordinates> places(candidates.begin(), candidates.end());
  double mean = 0;
  double variance = 0;
  for (const auto& [place, speed] : known) {
    places.push_back(place);
    mean += speed / static_cast<double>(known.size());
  }
  for (const auto& one : known)
    variance += std::pow(one.second - mean, 2) / static_cast<double>(known.size());
  Predictor predictor(space_.axes(), places);
  for (std::size_t i = 0; i < known.size(); ++i)
    predictor.learn(candidates.size() + i,
                    variance > 0 ? (known[i].second - mean) / std::sqrt(variance) : 0);

  std::vector<std::size_t> open(candidates.size());
  std::iota(open.begin(), open.end(), 0);
  std::vector<Coordinates> chosen;
  while (chosen.size() < count && !open.empty()) {
    const auto best =
        std::ranges::max_element(open, {}, [&](std::size_t i) { return predictor.rating(i); });
    chosen.push_back(places[*best]);
    // Taking the prediction for a result makes the places around it less tempting.
    predictor.learn(*best, predictor.mean(*best));
    open.erase(best);
  }
  return chosen;
}

}  // namespace gpuassay::tune
