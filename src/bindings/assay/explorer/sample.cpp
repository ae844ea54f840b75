// The samples are social networks of a sort. Nodes form circles, circles form communities of
// unequal sizes, and within each a few nodes draw most of the links.
#include "bindings/assay/explorer/sample.hpp"

#include <cmath>
#include <numeric>
#include <random>

#include "bindings/options.hpp"

namespace gpuassay::bindings {
namespace {

struct Recipe {
  std::string_view name;
  std::uint32_t nodes;
  std::uint32_t communities;
  std::uint32_t circle_size;
  /// How many edges a node starts, on average.
  double links;
};

constexpr std::array recipes{Recipe{"small", 150, 6, 40, 2.5}, Recipe{"medium", 5'000, 10, 90, 4},
                             Recipe{"large", 100'000, 14, 700, 6},
                             Recipe{"million", 1 << 20, 20, 3'000, 10}};

/// The shares of the edges that leave their circle, and their community.
constexpr double beyond_circle = 0.12;
constexpr double beyond_community = 0.025;

/// A run of nodes.
struct Group {
  std::uint32_t first;
  std::uint32_t size;
};

/// Cuts `whole` into at most `count` parts, of which the first is about four times the last.
std::vector<Group> parts_of(Group whole, std::uint32_t count) {
  std::vector<Group> parts;
  std::uint32_t begin = 0;
  for (std::uint32_t part = 1; part <= count; ++part) {
    const auto end = static_cast<std::uint32_t>(
        std::lround(whole.size * std::log(1 + 4.0 * part / count) / std::log(5.0)));
    if (end > begin) parts.push_back({whole.first + begin, end - begin});
    begin = end;
  }
  return parts;
}

/// A word that can be spoken. No two numbers have the same word.
std::string word_for(std::uint32_t number) {
  constexpr std::string_view consonants = "blmnrstvy";
  constexpr std::string_view vowels = "aeio";
  std::string word;
  // The lowest numbers would have one syllable.
  for (std::size_t rest = std::size_t{number} + 37; rest > 0; rest = (rest - 1) / 36)
    word.append({consonants[(rest - 1) % 9], vowels[(rest - 1) % 4]});
  word[0] = static_cast<char>(word[0] - 'a' + 'A');
  return word;
}

class Generator {
 public:
  explicit Generator(const Recipe& recipe)
      : recipe_(recipe),
        communities_(parts_of({0, recipe.nodes}, recipe.communities)),
        numbers_(recipe.nodes) {
    // A file seldom lists its nodes by community, and that order would be easy on the caches.
    std::iota(numbers_.begin(), numbers_.end(), 0);
    std::ranges::shuffle(numbers_, random_);
  }

  EdgeList edges() {
    EdgeList list{.nodes = recipe_.nodes, .undirected = true};
    for (std::size_t community = 0; community < communities_.size(); ++community) {
      const Group all = communities_[community];
      for (const Group circle : parts_of(all, all.size / recipe_.circle_size + 1)) {
        for (std::uint32_t node = circle.first; node < circle.first + circle.size; ++node)
          link(node, circle, community, list);
      }
    }
    return list;
  }

 private:
  double uniform() { return (random_() + 0.5) * 0x1p-32; }

  /// The first nodes of a group are its hubs.
  std::uint32_t popular_in(Group group) {
    const double drawn = uniform();
    return group.first + static_cast<std::uint32_t>(group.size * drawn * drawn);
  }

  std::uint32_t any_in(Group group) { return group.first + random_() % group.size; }

  std::uint32_t partner(Group circle, std::size_t community) {
    const double distance = uniform();
    if (distance > beyond_circle) return popular_in(circle);
    if (distance > beyond_community) return any_in(communities_[community]);
    // Each community has close ties to two others, which gives the whole a shape.
    const std::size_t tied = distance > beyond_community / 2 ? community / 3 : community + 1;
    return any_in(communities_[tied % communities_.size()]);
  }

  void link(std::uint32_t node, Group circle, std::size_t community, EdgeList& list) {
    for (auto left = std::lround(1 - (recipe_.links - 1) * std::log(uniform())); left > 0;) {
      const std::uint32_t other = partner(circle, community);
      if (other == node) continue;
      list.sources.push_back(numbers_[node]);
      list.targets.push_back(numbers_[other]);
      --left;
    }
  }

  Recipe recipe_;
  std::vector<Group> communities_;
  std::vector<std::uint32_t> numbers_;
  std::mt19937 random_{recipe_.nodes};
};

}  // namespace

GraphFile sample_graph(const std::string& name) {
  const auto recipe = std::ranges::find(recipes, name, &Recipe::name);
  if (recipe == recipes.end()) Options::refuse("sample", "small, medium, large or million");
  GraphFile file{Generator(*recipe).edges(), NodeNames(), {}};
  for (std::uint32_t node = 0; node < recipe->nodes; ++node) file.names.push_back(word_for(node));
  return file;
}

}  // namespace gpuassay::bindings
