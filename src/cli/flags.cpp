#include "cli/flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "cli/output.hpp"

namespace gpuassay::cli {
namespace {

using measure::Seconds;
using measure::Settings;

/// Turns a number with one of `units`, or with none, into a plain number. CLI11's own transform
/// rounds to six digits, which would change a size.
CLI::Validator with_units(const base::Units& units, const std::string& example) {
  return {[=](std::string& text) {
            const auto quantity = base::parse_quantity(base::lower_case(text), units);
            if (!quantity)
              return fmt::format("expected something like {}, not \"{}\"", example, text);
            text = fmt::format("{:.15g}", quantity->number * quantity->unit);
            return std::string();
          },
          ""};
}

CLI::Validator duration() {
  return with_units({{"us", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}},
                    "50ms or 1.5s");
}

CLI::Validator share() { return with_units({{"%", 0.01}}, "5% or 0.05"); }

CLI::Validator byte_count() {
  return with_units(
      {{"mb", 1e6}, {"gb", 1e9}, {"m", 0x1p20}, {"g", 0x1p30}, {"mib", 0x1p20}, {"gib", 0x1p30}},
      "512MiB or 2.5GiB");
}

/// Adds flags that each change one setting, whatever its default turns out to be.
class SettingFlags {
 public:
  SettingFlags(CLI::App& command, workflow::MeasureOptions& options)
      : command_(command), options_(options) {}

  template <class Parsed, class Apply>
  CLI::Option* add(const std::string& flag, const std::string& help, Apply apply) {
    return command_.add_option_function<Parsed>(
        flag,
        [&options = options_, apply](const Parsed& value) {
          options.overrides.emplace_back([=](Settings& settings) { apply(settings, value); });
        },
        help);
  }

  void count(const std::string& flag, int measure::SamplerSettings::* field,
             const std::string& help) {
    add<int>(flag, help, [=](Settings& s, int value) { s.sampler.*field = value; })->type_name("N");
  }

  void fraction(const std::string& flag, double measure::SamplerSettings::* field,
                const std::string& help) {
    add<double>(flag, help, [=](Settings& s, double value) { s.sampler.*field = value; })
        ->transform(share())
        ->type_name("SHARE");
  }

  void time(const std::string& flag, Seconds measure::SamplerSettings::* field,
            const std::string& help) {
    add<double>(flag, help, [=](Settings& s, double value) { s.sampler.*field = Seconds(value); })
        ->transform(duration())
        ->type_name("TIME");
  }

 private:
  CLI::App& command_;
  workflow::MeasureOptions& options_;
};

void add_sampling_flags(CLI::App& command, workflow::MeasureOptions& options) {
  using Sampler = measure::SamplerSettings;
  command.option_defaults()->group("Sampling");
  SettingFlags flags(command, options);
  // Given alone, --min-rounds raises the default maximum if needed, and --max-rounds lowers the
  // default minimum. If both are given, the minimum must not exceed the maximum.
  flags
      .add<int>("--min-rounds", "Keep at least N samples of each benchmark [3]",
                [](Settings& s, int value) {
                  s.sampler.min_rounds = value;
                  s.sampler.max_rounds = std::max(s.sampler.max_rounds, value);
                })
      ->type_name("N");
  flags
      .add<int>("--max-rounds", "Keep at most N samples of each benchmark [10]",
                [&command](Settings& s, int value) {
                  s.sampler.max_rounds = value;
                  if (command.count("--min-rounds") == 0)
                    s.sampler.min_rounds = std::max(1, std::min(s.sampler.min_rounds, value));
                })
      ->type_name("N");
  flags.count("--stable-rounds", &Sampler::stable_rounds,
              "Finish a benchmark once its last N samples have not improved its best time [2]");
  flags.fraction("--improvement-tolerance", &Sampler::improvement_tolerance,
                 "Ignore improvements up to this size when deciding to finish [1%]");
  flags.fraction("--throttle-threshold", &Sampler::throttle_threshold,
                 "Set a sample aside if it is this much slower than the benchmark's best [20%]");
  flags.fraction("--throttled-fraction", &Sampler::throttled_fraction,
                 "Treat the device as throttled when this share of a round is set aside; a round "
                 "is one sample of each benchmark [50%]");
  flags.time("--cooldown", &Sampler::cooldown,
             "Pause this long to let a throttled device cool [3s]");
  flags.count("--max-cooldowns", &Sampler::max_cooldowns,
              "Stop sampling if the device is still throttled after N pauses [3]");
  flags.time("--idle-gap", &Sampler::idle_gap,
             "Pause between samples [100ms on integrated and unknown adapters]");
  flags
      .add<double>("--sample-time",
                   "Size each benchmark so that one sample takes about this long [10ms]",
                   [](Settings& s, double value) { s.sample_time = Seconds(value); })
      ->transform(duration())
      ->check(within(0.0001, 0.25, "from 0.1ms to 250ms"))
      ->type_name("TIME");
  flags
      .add<std::uint32_t>("--seed", "Random seed for the inputs and the order of samples [random]",
                          [](Settings& s, std::uint32_t value) { s.sampler.seed = value; })
      ->type_name("N");
  flags
      .add<double>(
          "--memory-budget",
          "Device memory to use, 64MB or more [2.5GiB on a discrete GPU, else 800MiB]",
          [](Settings& s, double value) { s.memory_budget = static_cast<std::uint64_t>(value); })
      ->transform(byte_count())
      ->check(within(measure::min_memory_budget, 0x1p50, "64MB or more"))
      ->type_name("SIZE");
  add_timeout_flag(command, options.timeout);
}

}  // namespace

CLI::Validator within(double min_value, double max_value, const std::string& range) {
  return {[=](const std::string& text) {
            double value = 0;
            return CLI::detail::lexical_cast(text, value) && value >= min_value &&
                           value <= max_value
                       ? std::string()
                       : "must be " + range;
          },
          ""};
}

void add_file_flag(CLI::App& command, const std::string& flag, const std::string& what,
                   FileTarget& target) {
  command
      .add_option_function<std::string>(
          flag, [&target](const std::string& path) { target = path; },
          "Write " + what + " to FILE; - is standard output")
      ->type_name("FILE");
}

void add_json_flag(CLI::App& command, FileTarget& target) {
  add_file_flag(command, "--json", "JSON", target);
}

void add_timeout_flag(CLI::App& command, Seconds& timeout) {
  command
      .add_option_function<double>(
          "--timeout", [&timeout](double value) { timeout = Seconds(value); },
          "Give up on a device that does not answer for this long [60s]")
      ->transform(duration())
      ->check(within(1, 86400, "from 1s to a day"))
      ->type_name("TIME");
}

void add_soak_flags(CLI::App& command, workflow::CheckRequest& request) {
  command.option_defaults()->group("Soak");
  CLI::Option* const soak =
      command
          .add_option_function<double>(
              "--soak", [&request](double value) { request.soak = Seconds(value); },
              "Stress test: keep the device at full load for this long, verifying its answers")
          ->transform(duration())
          ->check(within(0.1, 30 * 86400, "from 0.1s to 30 days"))
          ->type_name("TIME");
  const auto set_amount = [&request](std::string text) {
    const bool is_share = text.ends_with('%');
    const double value =
        (is_share ? share() : byte_count()).operator()(text).empty() ? std::stod(text) : 0;
    if (is_share ? value <= 0 || value > 0.95 : value < 0x1p20 || value > 0x1p50) {
      throw CLI::ValidationError("--soak-memory",
                                 "must be a share up to 95%, or a size of 1MiB or more");
    }
    request.soak_memory_share = is_share ? value : 0;
    request.soak_memory_bytes = is_share ? 0 : static_cast<std::uint64_t>(value);
  };
  command
      .add_option_function<std::string>("--soak-memory", set_amount,
                                        "Memory for --soak to test, as a share of free device "
                                        "memory or as a size [80% on a discrete GPU, else 512MiB]")
      ->needs(soak)
      ->type_name("AMOUNT");
}

void add_adapter_flags(CLI::App& command, AdapterChoice& choice) {
  command.option_defaults()->group("Adapter");
  command
      .add_option("--adapter", choice.index_or_name,
                  "The device to use: an index from `devices`, part of its name, or local-rank to "
                  "choose by this process's MPI or Slurm rank on the host")
      ->type_name("NAME");
  std::map<std::string, Backend> backends;
  for (const Backend backend : {Backend::vulkan, Backend::metal, Backend::dx12, Backend::gl}) {
    backends.emplace(name(backend), backend);
  }
  command
      .add_option_function<std::string>(
          "--backend",
          [&choice, backends](const std::string& text) { choice.backend = backends.at(text); },
          "Use only adapters of this graphics API: vulkan, metal, dx12 or gl")
      ->transform(CLI::IsMember(backends, CLI::ignore_case).description(""))
      ->type_name("NAME");
  command.add_flag("--require-gpu", choice.require_gpu,
                   "Fail rather than use a software adapter, which runs on the CPU");
  command.add_flag("--default-limits", choice.default_limits,
                   "Restrict the device to WebGPU's default limits, with no optional features");
}

void add_export_flags(CLI::App& command, FileTargets& files) {
  add_file_flag(command, "--html", "an HTML page with plots", files["--html"]);
  add_file_flag(command, "--csv", "CSV", files["--csv"]);
  add_file_flag(command, "--markdown", "Markdown", files["--markdown"]);
  add_file_flag(command, "--gbench", "Google Benchmark's JSON", files["--gbench"]);
}

void add_threshold_flag(CLI::App& command, double& threshold) {
  command
      .add_option(
          "--threshold", threshold,
          fmt::format("Ignore differences in time up to this size [{:g}%]", 100 * threshold))
      ->transform(share())
      ->check(within(1e-4, 0.999, "over 0% and under 100%, such as 5% or 0.05"))
      ->type_name("SHARE");
}

void add_search_flags(CLI::App& command, KernelArguments& arguments) {
  command
      .add_option_function<double>(
          "--search-time", [&arguments](double value) { arguments.search_time = Seconds(value); },
          "Search for the fastest configuration for about this long, and do not measure them all")
      ->transform(duration())
      ->check(within(1, 30 * 86400, "from 1s to 30 days"))
      ->type_name("TIME");
  command
      .add_option("--search-count", arguments.search_count,
                  "Like --search-time, but try at most N configurations of each problem size")
      ->check(within(1, 20000, "from 1 to 20000"))
      ->type_name("N");
}

void add_axis_flag(CLI::App& command, std::vector<std::string>& axes) {
  command
      .add_option("--axis", axes,
                  "Values to try for the parameter NAME: a list (64,128), a range (1..8) or powers "
                  "of two (2^10..2^26)")
      ->allow_extra_args(false)
      ->type_name("NAME=VALUES");
}

void add_measuring_flags(CLI::App& command, MeasureArguments& arguments) {
  command.add_flag("--quick", arguments.options.quick,
                   "Faster but less precise: take two 2 ms samples of each benchmark, and skip the "
                   "search for its fastest variant. Answers are still verified");
  add_json_flag(command, arguments.files["--json"]);
  add_export_flags(command, arguments.files);
  add_adapter_flags(command, arguments.options.adapter);
  add_sampling_flags(command, arguments.options);
}

bool parse(CLI::App& app, std::vector<std::string> arguments) {
  std::ranges::reverse(arguments);
  try {
    app.parse(arguments);
    return true;
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    print(text.str());
    return false;
  } catch (const CLI::ParseError& error) {
    throw Error(ErrorCode::invalid_argument, std::string(error.what()) + " (see --help)");
  }
}

}  // namespace gpuassay::cli
