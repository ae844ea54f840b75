// The commands `list` and `explain`.
#include <fmt/format.h>

#include "cli/output.hpp"
#include "workflow/catalogue.hpp"

namespace gpuassay::cli {
namespace {

std::string explanation(const workflow::Description& benchmark) {
  const report::Style style = style_for(stdout);
  const auto section = [&](std::string_view title, const std::string& body) {
    return body.empty() ? "" : fmt::format("\n{}\n{}", style(report::Tone::strong, title), body);
  };
  const auto paragraph = [](std::string_view text) { return report::wrap(text, 2, 80); };
  std::string shapes;
  for (const measure::Fields& shape : benchmark.shapes)
    shapes += paragraph(measure::to_string(shape));
  report::Grid axes;
  for (const auto& [axis, meaning, values] : benchmark.axes) {
    axes.push_back(
        {axis, meaning + (values.empty() ? ""
                                         : fmt::format(" [{} values from {} to {}]", values.size(),
                                                       measure::to_string(values.front()),
                                                       measure::to_string(values.back())))});
  }
  std::string needs;
  for (const Feature feature : benchmark.needs) needs += paragraph(name(feature));
  return fmt::format("{}: {}, in {}\n", style(report::Tone::strong, benchmark.id),
                     benchmark.summary, benchmark.unit) +
         section("Why it matters", paragraph(benchmark.why)) +
         section("Counted", paragraph(benchmark.counted)) +
         section("Checked", paragraph(benchmark.checked)) + section("Needs", needs) +
         section("Axes of `sweep`", axes.empty() ? "" : report::aligned(axes)) +
         section("Shapes (the fastest is used; --quick and --wgsl take the first)", shapes);
}

}  // namespace

int list_command(const ListArguments& arguments) {
  const Output output(arguments.json);
  const auto benchmarks = workflow::list_benchmarks(arguments.globs);
  std::size_t width = 0;
  for (const auto& benchmark : benchmarks) width = std::max(width, benchmark.id.size());

  const report::Style style = style_for(stdout);
  std::string text;
  std::string group;
  for (const workflow::Description& benchmark : benchmarks) {
    if (std::exchange(group, benchmark.group) != benchmark.group)
      text += style(report::Tone::strong, group) + "\n";
    text += fmt::format("  {:{}}  {}\n", benchmark.id, width, benchmark.summary);
  }
  return output.deliver(text, {{"benchmarks", benchmarks}});
}

int explain_command(const ExplainArguments& arguments) {
  const Output output(arguments.json);
  const workflow::Description benchmark = workflow::describe_benchmark(arguments.id);
  Json entry = benchmark;
  if (!arguments.wgsl) return output.deliver(explanation(benchmark), entry);
  const std::optional<std::string> wgsl = workflow::wgsl_of_benchmark(benchmark.id);
  if (!wgsl)
    throw Error(ErrorCode::invalid_argument, "--wgsl: " + benchmark.id + " uses no shader");
  entry["wgsl"] = *wgsl;
  return output.deliver(*wgsl, entry);
}

}  // namespace gpuassay::cli
