#pragma once

#include "command.hpp"

namespace gpuassay::test {

class GraphCommand : public testing::Test {
 protected:
  std::string saved(const std::string& name, const std::string& text) const {
    std::ofstream(folder / name) << text;
    return folder / name;
  }

  /// Runs `graph` on two triangles that are joined by the edge from c to d, and a pair apart.
  Outcome on_triangles(const std::string& algorithms, std::vector<std::string> flags = {}) const {
    flags.insert(flags.begin(),
                 {"graph", algorithms,
                  saved("triangles", "a b\nb c\nc a\nc d\nd e\ne f\nf d\nx y\n"), "--undirected"});
    return command(flags);
  }

  Folder folder;
};

}  // namespace gpuassay::test
