// The readers take bytes from memory as well as from a path.
#include <zlib.h>

#include "graph/files/read.hpp"
#include "support/errors.hpp"
#include "support/folder.hpp"

namespace gpuassay::test {
namespace {

graph::MatrixFile from_memory(const std::string& bytes) {
  return graph::read_matrix(base::Files({{"edges", bytes}}), "edges", {}, true);
}

std::string gzipped(const std::string& text) {
  const Folder folder;
  gzFile file = gzopen((folder / "file").c_str(), "wb");
  gzputs(file, text.c_str());
  gzclose(file);
  return read_file(folder / "file");
}

TEST(GraphInMemory, IsReadPlainOrFromSeveralGzipMembers) {
  for (const std::string& bytes :
       {std::string("a b\nb c\n"), gzipped("a b\nb c\n"), gzipped("a b\nb") + gzipped(" c\n")}) {
    const graph::MatrixFile file = from_memory(bytes);
    EXPECT_THAT(file.edges.sources, testing::ElementsAre(0, 1));
    EXPECT_THAT(file.edges.targets, testing::ElementsAre(1, 2));
  }
}

TEST(GraphInMemory, IsRefusedIfItsGzipIsCutShort) {
  const std::string whole = gzipped("a b\nb c\n");
  EXPECT_THAT([&] { from_memory(whole.substr(0, whole.size() - 3)); }, testing::Throws<Error>());
}

}  // namespace
}  // namespace gpuassay::test
