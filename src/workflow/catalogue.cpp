#include "workflow/catalogue.hpp"

#include "bench/relevance.hpp"
#include "workflow/selection.hpp"

namespace gpuassay::workflow {
namespace {

Description description_of(const bench::Definition& benchmark) {
  Description description{benchmark.id,      benchmark.group,   benchmark.unit, benchmark.summary,
                          benchmark.counted, benchmark.checked, benchmark.needs};
  description.why = bench::relevance_of(benchmark);
  for (const bench::Parameter& parameter : benchmark.kernels.front().parameters)
    description.axes.push_back({parameter.name, parameter.meaning, parameter.values});
  for (const bench::KernelVariant& kernel : benchmark.kernels) {
    if (!kernel.shape.empty()) description.shapes.push_back(kernel.shape);
  }
  return description;
}

}  // namespace

void to_json(Json& json, const Description& benchmark) {
  json = {{"id", benchmark.id},           {"group", benchmark.group},
          {"unit", benchmark.unit},       {"summary", benchmark.summary},
          {"counted", benchmark.counted}, {"checked", benchmark.checked},
          {"why", benchmark.why},         {"needs", Json::array()},
          {"axes", Json::array()}};
  for (const SweepAxis& axis : benchmark.axes)
    json["axes"].push_back({{"name", axis.name}, {"meaning", axis.meaning}});
  for (const Feature feature : benchmark.needs) json["needs"].push_back(name(feature));
}

std::vector<Description> list_benchmarks(const std::vector<std::string>& globs) {
  std::vector<Description> all;
  std::ranges::transform(listed_benchmarks(globs), std::back_inserter(all), description_of);
  return all;
}

Json benchmark_notes() {
  Json notes = Json::object();
  for (const Description& benchmark : list_benchmarks({})) {
    // A summary may end in the command that runs the benchmark, which a report has no use for.
    const std::string summary = benchmark.summary.substr(0, benchmark.summary.find(": `"));
    notes[benchmark.id] = {{"summary", summary}, {"why", benchmark.why}};
  }
  return notes;
}

Description describe_benchmark(const std::string& id) { return description_of(the_benchmark(id)); }

std::optional<std::string> wgsl_of_benchmark(const std::string& id) {
  const auto shaders = the_benchmark(id).kernels.front().shaders({});
  return shaders.empty() ? std::nullopt : std::optional(shaders.front().render());
}

}  // namespace gpuassay::workflow
