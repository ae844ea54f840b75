#include "analysis/profile.hpp"

#include <algorithm>
#include <array>

#include "analysis/noise.hpp"

namespace gpuassay::analysis {
namespace {

struct Theme {
  const char* title;
  const char* purpose;
  const char* id;
  /// False for work that depends on the host as much as on the device. A small device always looks
  /// good at such work beside a large one, so it is never called a strength or a weakness.
  bool on_device = true;
};

constexpr auto themes = std::to_array<Theme>(
    {{"Arithmetic", "Physics, simulation and shading", "f32-fma-scalar"},
     {"Half-precision arithmetic", "Neural networks and image filters", "f16-fma-vec4"},
     {"8-bit arithmetic", "Compressed neural networks", "i8-dp4a"},
     {"Reading memory", "Language models and large data sets", "read-linear"},
     {"Multiplying matrices", "Machine learning and science", "matmul"},
     {"Sorting", "Particles, databases and 3D scenes", "sort"},
     {"Following links", "Networks and recommendations", "pagerank"},
     {"Sampling images", "Photo and video effects", "texture-interp-builtin"},
     {"Handing back data", "Moving results from the GPU to the CPU", "download", false},
     {"Answering quickly", "Small jobs whose result is needed at once", "submit-roundtrip",
      false}});

/// Two kinds of work must differ by this factor, beyond their noise, to be told apart.
constexpr double min_contrast = 1.25;

const measure::Row* verified_row(const measure::Result& result, std::string_view id) {
  const auto row = std::ranges::find_if(result.rows, [&](const measure::Row& one) {
    return one.id == id && one.params.empty() && one.status == measure::Status::ok;
  });
  return row == result.rows.end() ? nullptr : &*row;
}

}  // namespace

Profile profile_of(const measure::Result& result, const measure::Result& reference) {
  const Noise own_noise(result.rows);
  const Noise reference_noise(reference.rows);
  Profile profile;
  std::vector<std::pair<Range, std::string>> ranked;
  for (const Theme& theme : themes) {
    const measure::Row* const own = verified_row(result, theme.id);
    if (own == nullptr) continue;
    const Range figure = own_noise.figure(*own);
    Trait& trait = profile.traits.emplace_back(
        Trait{theme.title, theme.purpose, theme.id, own->unit, figure.value});
    const measure::Row* const other = verified_row(reference, theme.id);
    if (other == nullptr || other->unit != own->unit) continue;
    const Range theirs = reference_noise.figure(*other);
    const Range speed = own->better == measure::Better::higher ? figure / theirs : theirs / figure;
    trait.speed = speed.value;
    if (theme.on_device) ranked.emplace_back(speed, theme.title);
  }
  if (ranked.size() < 3) return profile;
  const auto [worst, best] =
      std::ranges::minmax(ranked, {}, [](const auto& entry) { return entry.first.value; });
  if (best.first.low >= min_contrast * worst.first.high) {
    profile.strongest = best.second;
    profile.weakest = worst.second;
  }
  return profile;
}

void to_json(Json& json, const Profile& profile) {
  json = {
      {"traits", Json::array()}, {"strongest", profile.strongest}, {"weakest", profile.weakest}};
  for (const auto& [title, purpose, id, unit, value, speed] : profile.traits) {
    json["traits"].push_back(
        {{"title", title}, {"purpose", purpose}, {"id", id}, {"unit", unit}, {"value", value}});
    if (speed) json["traits"].back()["speed"] = *speed;
  }
}

}  // namespace gpuassay::analysis
