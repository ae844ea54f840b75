#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "gpuassay/graph_file.hpp"
#include "support/errors.hpp"
#include "support/folder.hpp"

namespace gpuassay::test {

class GraphFiles : public testing::Test {
 protected:
  std::string saved(const std::string& text, const std::string& name = "g.txt") const {
    std::ofstream(folder / name) << text;
    return folder / name;
  }

  /// Each edge as "source>target:weight ".
  static std::string listed(const GraphFile& file) {
    const EdgeList& edges = file.edges;
    std::string text;
    for (std::size_t i = 0; i < edges.sources.size(); ++i) {
      text += fmt::format("{}>{}:{} ", file.names[edges.sources[i]], file.names[edges.targets[i]],
                          edges.weights.empty() ? 1 : edges.weights[i]);
    }
    return text;
  }

  /// Each attribute as "name:type=value|value ".
  static std::string attributes(const GraphFile& file) {
    constexpr std::array types{"text", "integer", "real", "boolean"};
    std::string text;
    for (const auto& [name, type, values] : file.attributes)
      text += fmt::format("{}:{}={} ", name, types.at(static_cast<std::size_t>(type)),
                          fmt::join(values, "|"));
    return text;
  }

  GraphFile whole(const std::string& text, const ReadOptions& options = {}) const {
    return read_graph(saved(text), options);
  }

  std::string read(const std::string& text, const ReadOptions& options = {}) const {
    return listed(whole(text, options));
  }

  void expect_refused(const std::string& text, const std::string& message,
                      const ReadOptions& options = {}) const {
    EXPECT_THAT([&] { whole(text, options); }, throws(ErrorCode::invalid_argument, message))
        << text;
  }

  Folder folder;
};

inline auto one_warning(const std::string& text) {
  return testing::ElementsAre(testing::HasSubstr(text));
}

}  // namespace gpuassay::test
