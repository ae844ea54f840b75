#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "cli/exit_code.hpp"
#include "cli/output.hpp"
#include "cli/selection.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::cli {
namespace {

std::string shape_text(const measure::Fields& shape) {
  std::vector<std::string> parts;
  for (const auto& field : shape) {
    std::visit(
        [&](const auto& value) { parts.push_back(fmt::format("{}={}", field.first, value)); },
        field.second);
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string explanation(const bench::Benchmark& benchmark, const Json& entry) {
  const report::Style style = style_for(stdout);
  const auto section = [&](std::string_view title, const std::string& body) {
    return body.empty() ? "" : fmt::format("\n{}\n{}", style(report::Tone::strong, title), body);
  };
  const auto paragraph = [](const std::string& text) { return report::wrap(text, 2, 80); };
  std::string shapes;
  for (const bench::Kernel& kernel : benchmark.kernels) {
    if (!kernel.shape.empty()) shapes += paragraph(shape_text(kernel.shape));
  }
  std::string needs;
  for (const auto& feature : entry["needs"]) needs += paragraph(feature);
  return fmt::format("{}: {}, in {}\n", style(report::Tone::strong, benchmark.id),
                     benchmark.summary, benchmark.unit) +
         section("Counted", paragraph(benchmark.counted)) +
         section("Checked", paragraph(benchmark.checked)) + section("Needs", needs) +
         section("Shapes (the fastest is used; --quick and --wgsl take the first)", shapes);
}

}  // namespace

int explain(const ExplainRequest& request) {
  const Output output(request.json);
  const std::vector<bench::Benchmark> matches = one_for_each_id(select_benchmarks({request.id}));
  if (matches.size() > 1) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("\"{}\" matches {} benchmarks; name one, such as {}", request.id,
                            matches.size(), matches.front().id));
  }
  const bench::Benchmark& benchmark = matches.front();
  Json entry = describe(benchmark);
  if (request.wgsl) {
    const auto shaders = benchmark.kernels.front().shaders({.workgroup_storage_bytes = 32768});
    if (shaders.empty())
      throw Error(ErrorCode::invalid_argument, "--wgsl: " + benchmark.id + " uses no shader");
    entry["wgsl"] = shaders.front().render();
  }
  return output.deliver(
      request.wgsl ? entry["wgsl"].get<std::string>() : explanation(benchmark, entry), entry);
}

}  // namespace gpuassay::cli
