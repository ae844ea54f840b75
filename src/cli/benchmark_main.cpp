#include <filesystem>

#include "cli/flags.hpp"

namespace gpuassay {

int benchmark_main(int argc, const char* const* argv, const std::vector<Benchmark>& benchmarks) {
  return cli::as_program([&] {
    CLI::App app("Verifies, times and ranks this program's GPU benchmarks.",
                 std::filesystem::path(argv[0]).filename().string());
    cli::ProgramArguments arguments;
    app.add_option("GLOB", arguments.globs, "Names of the benchmarks to run [all]")->type_name("");
    cli::add_axis_flag(app, arguments.axes);
    cli::add_measuring_flags(app, arguments.measure);
    return cli::parse(app, {argv + 1, argv + argc}) ? cli::program_command(arguments, benchmarks)
                                                    : 0;
  });
}

}  // namespace gpuassay
