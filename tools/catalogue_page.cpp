// Prints docs/catalogue.md. `make docs` saves it, and a test fails while the saved page is stale.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "workflow/catalogue.hpp"

int main() try {
  using namespace gpuassay;
  fmt::print(
      "# Catalogue\n\n<!-- Generated from the code by `make docs`. -->\n\n"
      "`gpuassay explain ID` also says how each is checked, and `--wgsl` prints its shader. A "
      "heading\n"
      "is a group, which can be given to `run` like an id, but for the last. "
      "A benchmark is skipped where the "
      "device\n"
      "lacks the feature that it needs, or where the device or the memory budget cannot hold "
      "it.\n");
  std::string group;
  for (const workflow::Description& entry : workflow::list_benchmarks({})) {
    if (std::exchange(group, entry.group) != entry.group) {
      fmt::print(
          "\n## {}\n\n| id | measures | unit | needs | counted |\n| --- | --- | --- | --- | --- "
          "|\n",
          group);
    }
    fmt::print("| `{}` | {} | {} | {} | {} |\n", entry.id, entry.summary, entry.unit,
               entry.needs.empty() ? "" : name(entry.needs.front()), entry.counted);
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
