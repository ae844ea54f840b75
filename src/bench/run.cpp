#include "bench/run.hpp"

#include <fmt/format.h>

#include "bench/calibrator.hpp"
#include "bench/compilation.hpp"
#include "bench/families.hpp"
#include "bench/forecast.hpp"
#include "gpuassay/error.hpp"
#include "measure/statistics.hpp"
#include "primitives/call.hpp"
#include "primitives/engine.hpp"

namespace gpuassay::bench {
namespace {

using measure::Seconds;
using measure::Status;
using primitives::Shaders;

/// Hashes the templates of all variants without compiling them, so a quick run, which compiles only
/// the first variant, gets the same hash as a full run.
std::uint64_t hash_of_shapes(const std::vector<KernelVariant>& variants) {
  std::string text;
  for (const KernelVariant& variant : variants) {
    if (!variant.shader) continue;
    text += variant.shader->key() + std::string(variant.shader->source.text);
    for (const gpu::ShaderTemplate& part : variant.shader->parts) text += part.text;
  }
  return gpu::hash_text(text);
}

}  // namespace

struct Session::WarmDevice {
  WarmDevice(const gpu::Device& device, const measure::Settings& settings)
      : bench(device, settings.memory_budget, settings.sampler.seed),
        calibrator(bench, settings.sample_time) {
    calibrator.warm_up(load);
  }

  KernelVariant load = warm_up_load();
  Workbench bench;
  Calibrator calibrator;
};

class Session::Run {
 public:
  Run(Session& session, std::span<const Definition> benchmarks, const measure::Settings& settings,
      const RunEvents& events)
      : session_(session),
        context_(session.context_),
        device_(context_.engine().device()),
        benchmarks_(benchmarks),
        settings_(settings),
        clock_(session.clock_),
        events_(events) {}

  void execute() {
    std::map<std::size_t, Error> unsupported;
    for (std::size_t i = 0; i < benchmarks_.size(); ++i) {
      try {
        require_support(benchmarks_[i]);
        kernels_[i] = benchmarks_[i].kernels_on(tuning_);
        runnable_.push_back(i);
      } catch (const Error& error) {
        unsupported.emplace(i, error);
      }
    }
    const auto check_device = [&] {
      events_.self_checked(context_.self_check());
      tuning_ = primitives::tuning_for(context_.engine().checked_device());
      for (const auto& [i, error] : unsupported) fail(i, blank_row(benchmarks_[i]), error);
    };
    if (runnable_.empty()) return check_device();
    report(std::string(compiling));
    Compilation& compilation =
        compilation_.emplace(device_, shaders_by_stage(), session_.compiles_one_at_a_time_);
    const auto count = static_cast<double>(runnable_.size());
    const Seconds sample = settings_.sample_time;
    forecast_.expect(Forecast::calibrate, count, sample * (settings_.tune_shapes ? 6 : 4));
    forecast_.expect(Forecast::sample, count * settings_.sampler.min_rounds,
                     sample * 1.5 + settings_.sampler.idle_gap);

    forecast_.expect(Forecast::compile, static_cast<double>(compilation.remaining()),
                     Seconds(0.02));

    // A device that has just been opened runs at full clocks, and may not after a long compilation.
    const bool is_first = !session_.warm_;
    if (is_first) {
      report("warming up");
      session_.warm_ = std::make_shared<WarmDevice>(device_, settings_);
    }
    Workbench& bench = session_.warm_->bench;
    Calibrator& calibrator = session_.warm_->calibrator;
    calibrator.set_sample_time(sample);
    last_step_ = busy_until_ = clock_.now();
    wait_for(compilation, 0);
    check_device();
    if (is_first) bench.use_self_check(context_.self_check());
    clock_steps_ = bench.clock_steps();

    // A discrete card that times its own work can be calibrated while the host still compiles.
    // Samples always wait for a quiet host.
    const bool calibrates_early = may_be_discrete() && calibrator.trusts_timestamps();
    const auto finish_compiling = [&] {
      if (std::exchange(host_is_quiet_, true)) return;
      wait_for(compilation, runnable_.size());
      bench.measure_overhead();
    };

    std::vector<Active> active;
    for (std::size_t k = 0; k < runnable_.size(); ++k) {
      const std::size_t i = runnable_[k];
      if (!calibrates_early) finish_compiling();
      const bool waited = wait_for(compilation, k + 1);
      if (waited || active.empty()) keep_clocks_up(calibrator);
      if (auto trial = calibrate(calibrator, i)) active.push_back({i, std::move(*trial)});
      in_later_batches_ = runnable_.size() - k - 1;
      if (in_later_batches_ > 0 && benchmarks_[runnable_[k + 1]].batch == benchmarks_[i].batch)
        continue;
      finish_compiling();
      sample_all(calibrator, active);
      active.clear();
    }
  }

 private:
  struct Active {
    std::size_t benchmark;
    Trial trial;
    int samples_left = 0;
  };

  void report(std::string activity, std::optional<std::size_t> benchmark = {}) const {
    events_.progress({std::move(activity), benchmark, forecast_.left(),
                      !compilation_ || compilation_->remaining() > 0});
  }

  bool may_be_discrete() const {
    const AdapterType type = device_.adapter().type;
    return type == AdapterType::discrete || type == AdapterType::unknown;
  }

  void step_done(Forecast::Step step) {
    const Seconds now = clock_.now();
    forecast_.done(step, now - std::exchange(last_step_, now));
  }

  std::span<const KernelVariant> kernels_of(std::size_t i) const {
    const std::vector<KernelVariant>& kernels = kernels_.at(i);
    return {kernels.data(), settings_.tune_shapes ? kernels.size() : 1};
  }

  void require_support(const Definition& benchmark) const {
    for (const Feature feature : benchmark.needs) {
      if (!device_.adapter().has(feature))
        throw Error(ErrorCode::unsupported, gpu::lack_of(feature));
    }
    benchmark.kernels.front().admit(device_);
  }

  /// The self-check's shaders, and then each benchmark's.
  std::vector<Shaders> shaders_by_stage() const {
    std::vector<Shaders> stages{primitives::self_check_shaders(device_)};
    for (const std::size_t i : runnable_) {
      const auto end = std::back_inserter(stages.emplace_back());
      for (const KernelVariant& kernel : kernels_of(i)) {
        std::ranges::move(kernel.shaders(tuning_), end);
        if (kernel.rehearse)
          std::ranges::move(primitives::shaders_used_by(device_, kernel.rehearse), end);
      }
    }
    return stages;
  }

  /// Returns whether any shader was still missing.
  bool wait_for(Compilation& compilation, std::size_t stage) {
    bool waited = false;
    const auto report_compiling = [&] {
      const std::size_t current = compilation.current_stage();
      const bool is_a_benchmark = current > 0 && current <= runnable_.size();
      report(std::string(compiling),
             is_a_benchmark ? std::optional(runnable_[current - 1]) : std::nullopt);
    };
    if (compilation.current_stage() <= stage) report_compiling();
    compilation.wait_for(stage, [&] {
      waited = true;
      step_done(Forecast::compile);
      report_compiling();
    });
    forecast_.remaining(Forecast::compile, static_cast<double>(compilation.remaining()));
    return waited;
  }

  /// A discrete card drops its clocks to a third while the host checks an answer or compiles, and
  /// short work does not raise them again.
  void keep_clocks_up(Calibrator& calibrator) {
    if (!may_be_discrete() || clock_.now() - busy_until_ < Seconds(0.1)) return;
    report("warming up");
    calibrator.regain_clocks();
    busy_until_ = clock_.now();
  }

  /// Finishes `row` as a failure. A lost device is also thrown, since no other benchmark can run.
  void fail(std::size_t i, measure::Row row, const std::exception& exception) const {
    const auto* error = dynamic_cast<const Error*>(&exception);
    const auto is = [&](ErrorCode code) { return error != nullptr && error->code() == code; };
    row.status = Status::error;
    if (is(ErrorCode::device_incorrect)) row.status = Status::wrong;
    if (is(ErrorCode::too_large) || is(ErrorCode::unsupported)) row.status = Status::skipped;
    if (error != nullptr) row.error = error->code();
    row.reason = exception.what();
    events_.finished(i, row);
    if (is(ErrorCode::device_lost)) throw Error(*error);
  }

  measure::Row describe(std::size_t i, const Trial& trial) const {
    measure::Row row = blank_row(benchmarks_[i]);
    row.tuned = trial.kernel->shape;
    row.tuned.insert(trial.job.tuned.begin(), trial.job.tuned.end());
    row.notes = trial.job.notes;
    primitives::Tuning used = tuning_;
    if (trial.job.on_matrix_units) {
      row.ceiling = benchmarks_[i].matrix_ceiling;
    } else {
      used.matrix_units = {};
    }
    if (const auto shaders = trial.kernel->shaders(used); !shaders.empty()) {
      row.wgsl_hash = fmt::format("{:016x}", device_.source_hash(shaders.front()));
    }
    if (const auto& variants = kernels_.at(i); variants.size() > 1)
      row.shapes_hash = fmt::format("{:016x}", hash_of_shapes(variants));
    row.timer = trial.timer.timer();
    row.clock_step_ns = clock_steps_.of(row.timer);
    row.work_per_sample = trial.job.work;
    row.demand = trial.job.demand;
    if (row.demand && row.other_ceiling) row.other_ceiling->work_ratio = row.demand->bytes;
    return row;
  }

  std::optional<Trial> calibrate(Calibrator& calibrator, std::size_t i) {
    report("calibrating", i);
    measure::Row row = blank_row(benchmarks_[i]);
    std::optional<Trial> trial;
    try {
      if (events_.is_worth_measuring &&
          !events_.is_worth_measuring(i, calibrator.least_time(kernels_of(i).front()))) {
        row.status = Status::skipped;
        row.reason = measure::dropped_by_search;
        events_.finished(i, row);
        return std::nullopt;
      }
      trial = calibrator.calibrate(kernels_of(i));
      // A busy host can wake late so often that sound timestamps seem false. The samples decide.
      if (!host_is_quiet_) trial->timer = calibrator.new_timer();
      row = describe(i, *trial);
      (trial->job.first_check ? trial->job.first_check : trial->job.check)();
    } catch (const std::exception& exception) {
      trial.reset();
      fail(i, row, exception);
    }
    step_done(Forecast::calibrate);
    return trial;
  }

  void finish(const Active& active, const measure::Series& series) const {
    report("checking", active.benchmark);
    measure::Row row = describe(active.benchmark, active.trial);
    try {
      if (series.error) std::rethrow_exception(series.error);
      active.trial.job.check();
      row.status = active.trial.job.verified ? Status::ok : Status::unverified;
      if (active.trial.job.observe) active.trial.job.observe(row);
    } catch (const std::exception& exception) {
      return fail(active.benchmark, row, exception);
    }
    row.series = series;
    for (auto* samples : {&row.series.kept, &row.series.set_aside}) {
      for (double& at : samples->at_seconds)
        at += (batch_began_ - sampling_began_.value_or(batch_began_)).count();
    }
    if (series.is_noisy()) {
      row.notes.push_back(
          fmt::format("noisy: samples differ by {:.0f}%", 100 * measure::spread(series.all_ns())));
    }
    if (const double share = row.clock_step_ns / std::ranges::min(series.kept.ns);
        share > measure::max_step_share) {
      row.notes.push_back(
          fmt::format("coarse: the clock's step is {:.1f}% of a sample", 100 * share));
    }
    events_.finished(active.benchmark, row);
  }

  void sample_all(Calibrator& calibrator, std::vector<Active>& all) {
    const int min_rounds = settings_.sampler.min_rounds;
    std::vector<measure::Subject> subjects;
    for (Active& active : all) {
      active.samples_left = min_rounds;
      subjects.emplace_back([&] {
        keep_clocks_up(calibrator);
        report("sampling", active.benchmark);
        const measure::Reading reading = active.trial.read();
        busy_until_ += Seconds(reading.ns * 1e-9);
        return reading;
      });
    }

    // A long pause is cut into pieces, so that the caller keeps hearing from the run.
    measure::Clock clock = clock_;
    clock.sleep = [&](Seconds time) {
      constexpr Seconds piece{0.25};
      for (Seconds left = time; left > Seconds::zero(); left -= piece) {
        if (time > piece) events_.progress({"cooling down", {}, forecast_.left() + left});
        clock_.sleep(std::min(left, piece));
      }
    };

    batch_began_ = clock_.now();
    if (!sampling_began_) sampling_began_ = batch_began_;
    measure::sample(
        subjects, settings_.sampler, clock,
        {.sampled =
             [&](std::size_t i, const measure::Series& series) {
               const int rounds_missing = min_rounds - static_cast<int>(series.kept.ns.size());
               all[i].samples_left = series.finished() ? 0 : std::max(1, rounds_missing);
               step_done(Forecast::sample);
               auto left = static_cast<double>(in_later_batches_) * min_rounds;
               for (const Active& active : all) left += active.samples_left;
               forecast_.remaining(Forecast::sample, left);
             },
         .finished = [&](std::size_t i,
                         const measure::Series& series) { finish(all[i], series); }});
  }

  Session& session_;
  const Context& context_;
  const gpu::Device& device_;
  primitives::Tuning tuning_ = primitives::tuning_for(device_);
  std::span<const Definition> benchmarks_;
  /// The benchmarks that can run on this device, and the variants of each.
  std::vector<std::size_t> runnable_;
  std::map<std::size_t, std::vector<KernelVariant>> kernels_;
  const measure::Settings& settings_;
  const measure::Clock& clock_;
  const RunEvents& events_;
  std::optional<Compilation> compilation_;
  measure::ClockSteps clock_steps_;
  Forecast forecast_;
  bool host_is_quiet_ = false;
  std::size_t in_later_batches_ = 0;
  /// The time of the last warm-up, plus all the time sampled since. The device has been idle for
  /// about as long as the clock is ahead of this value.
  Seconds busy_until_{};
  Seconds batch_began_{};
  std::optional<Seconds> sampling_began_;
  Seconds last_step_ = clock_.now();
};

void Session::run(std::span<const Definition> benchmarks, const measure::Settings& settings,
                  const RunEvents& events) {
  Run(*this, benchmarks, settings, events).execute();
}

measure::Row blank_row(const Definition& benchmark) {
  return {.id = benchmark.id,
          .params = benchmark.params,
          .group = benchmark.group,
          .unit = benchmark.unit,
          .better = benchmark.better,
          .ceiling = benchmark.ceiling,
          .other_ceiling = benchmark.memory_ceiling,
          .auxiliary = benchmark.auxiliary};
}

measure::Settings default_settings(AdapterType type, bool quick) {
  measure::Settings settings{.memory_budget = type == AdapterType::discrete
                                                  ? measure::large_memory_budget
                                                  : measure::small_memory_budget};
  // A pause lets a laptop or phone shed heat, but would make a discrete card drop its clocks.
  // Browsers hide the type, so an unknown adapter gets no pause, and cools down if it throttles.
  if (type == AdapterType::integrated) settings.sampler.idle_gap = Seconds(0.1);
  return quick ? brief_settings(settings) : settings;
}

measure::Settings brief_settings(measure::Settings settings) {
  settings.sample_time = std::min(settings.sample_time, Seconds(0.002));
  settings.tune_shapes = false;
  settings.sampler.min_rounds = settings.sampler.max_rounds = 2;
  settings.sampler.stable_rounds = 1;
  return settings;
}

void run(const Context& context, std::span<const Definition> benchmarks,
         const measure::Settings& settings, const measure::Clock& clock, const RunEvents& events) {
  Session(context, clock).run(benchmarks, settings, events);
}

}  // namespace gpuassay::bench
