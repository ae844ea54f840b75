#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/exit_code.hpp"
#include "cli/output.hpp"
#include "cli/selection.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::cli {
namespace {

std::string explanation(const bench::Benchmark& benchmark, const Json& entry) {
  const report::Style style = style_for(stdout);
  const auto section = [&](std::string_view title, const std::string& body) {
    return body.empty() ? "" : fmt::format("\n{}\n{}", style(report::Tone::strong, title), body);
  };
  const auto paragraph = [](const std::string& text) { return report::wrap(text, 2, 80); };
  std::string shapes;
  for (const bench::Kernel& kernel : benchmark.kernels) {
    if (!kernel.shape.empty()) shapes += paragraph(measure::to_string(kernel.shape));
  }
  report::Grid axes;
  for (const bench::Parameter& axis : benchmark.kernels.front().parameters) {
    const auto& values = axis.values;
    axes.push_back(
        {axis.name,
         axis.meaning + (values.empty() ? ""
                                        : fmt::format(" [{} values from {} to {}]", values.size(),
                                                      measure::to_string(values.front()),
                                                      measure::to_string(values.back())))});
  }
  std::string needs;
  for (const auto& feature : entry["needs"]) needs += paragraph(feature);
  return fmt::format("{}: {}, in {}\n", style(report::Tone::strong, benchmark.id),
                     benchmark.summary, benchmark.unit) +
         section("Counted", paragraph(benchmark.counted)) +
         section("Checked", paragraph(benchmark.checked)) + section("Needs", needs) +
         section("Axes of `sweep`", axes.empty() ? "" : report::aligned(axes)) +
         section("Shapes (the fastest is used; --quick and --wgsl take the first)", shapes);
}

}  // namespace

int explain(const ExplainRequest& request) {
  const Output output(request.json);
  const bench::Benchmark benchmark = the_benchmark(request.id);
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
