#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/exit_code.hpp"
#include "cli/output.hpp"
#include "cli/selection.hpp"

namespace gpuassay::cli {

int list(const ListRequest& request) {
  const Output output(request.json);
  const std::vector<bench::Benchmark> benchmarks = listed_benchmarks(request.globs);
  std::size_t width = 0;
  for (const auto& benchmark : benchmarks) width = std::max(width, benchmark.id.size());

  const report::Style style = style_for(stdout);
  std::string text;
  std::string group;
  Json entries = Json::array();
  for (const bench::Benchmark& benchmark : benchmarks) {
    if (std::exchange(group, benchmark.group) != benchmark.group) {
      text += style(report::Tone::strong, group) + "\n";
    }
    text += fmt::format("  {:{}}  {}\n", benchmark.id, width, benchmark.summary);
    entries.push_back(describe(benchmark));
  }
  return output.deliver(text, {{"benchmarks", entries}});
}

}  // namespace gpuassay::cli
