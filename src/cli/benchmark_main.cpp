#include <fmt/format.h>

#include <filesystem>

#include "bench/axes.hpp"
#include "bench/user/benchmarks.hpp"
#include "cli/flags.hpp"
#include "cli/launch.hpp"
#include "cli/measurement.hpp"
#include "cli/selection.hpp"

namespace gpuassay {
namespace {

std::vector<Benchmark> matching(const std::vector<Benchmark>& all,
                                const std::vector<std::string>& globs) {
  struct Entry {
    std::string id;
    std::string group;
    const Benchmark* benchmark;
  };
  std::vector<Entry> entries;
  std::string names;
  for (const Benchmark& benchmark : all) {
    if (benchmark.name.empty() || !benchmark.make ||
        std::ranges::count(all, benchmark.name, &Benchmark::name) > 1) {
      throw Error(
          ErrorCode::invalid_argument,
          fmt::format("benchmark \"{}\" needs a name of its own and a `make`", benchmark.name));
    }
    entries.push_back({benchmark.name, benchmark.name, &benchmark});
    names += " " + benchmark.name;
  }
  if (all.empty()) throw Error(ErrorCode::invalid_argument, "there is no benchmark");
  std::vector<Benchmark> chosen;
  for (const Entry& entry : cli::select(entries, globs, "benchmark", "there are:" + names))
    chosen.push_back(*entry.benchmark);
  return chosen;
}

}  // namespace

int benchmark_main(int argc, const char* const* argv, const std::vector<Benchmark>& benchmarks) {
  return cli::as_program([&] {
    CLI::App app("Verifies, times and ranks this program's GPU benchmarks.",
                 std::filesystem::path(argv[0]).filename().string());
    cli::RunRequest request;
    std::vector<std::string> axes;
    app.add_option("GLOB", request.globs, "Names of benchmarks [all]")->type_name("");
    cli::add_axis_flag(app, axes);
    cli::add_measuring_flags(app, request);
    if (!cli::parse(app, {argv + 1, argv + argc})) return 0;
    return cli::measure_and_report(
        {"kernel",
         bench::user::sweep_of(matching(benchmarks, request.globs), bench::parse_axes(axes))},
        cli::for_each_card(request).front(), {});
  });
}

}  // namespace gpuassay
