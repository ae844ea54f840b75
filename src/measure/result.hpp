// What a run found. docs/results.md describes the file that holds it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "gpuassay/adapter.hpp"
#include "gpuassay/error.hpp"
#include "gpuassay/self_check.hpp"
#include "measure/check.hpp"
#include "measure/sampler.hpp"
#include "measure/timer.hpp"

namespace gpuassay::measure {

enum class Status { ok, unverified, skipped, not_run, wrong, error };
enum class Better { higher, lower };

std::string name(Status status);
std::string name(Stop stop);
std::string name(Timer timer);

/// Work per second where higher is better, and seconds per unit of work where lower is.
struct Figures {
  /// The figure from the best sample that a second sample confirms.
  double value = 0;
  /// The figure from the median of all samples, including those set aside. Never better than
  /// `value`.
  double sustained = 0;
};

/// Four times the 64 MiB or so of last-level cache that large GPUs have. A figure for device memory
/// from a smaller working set gets the note below.
inline constexpr std::uint64_t past_cache_bytes = 256 << 20;
inline constexpr std::string_view may_fit_in_cache = "working set may fit in cache";

/// A search gives the first as the reason of a row that it skips, and the second as a note on a row
/// that is not one of its finalists.
inline constexpr std::string_view dropped_by_search =
    "dropped by the search as too slow, unchecked";
inline constexpr std::string_view measured_briefly = "measured only briefly by the search";
/// Starts each note that says why a row of a user's kernel is unverified although it matched.
inline constexpr std::string_view doubt_prefix = "unverified: ";

/// A ceiling is a probe whose rate is an upper bound on a row's rate, as the rate of copying memory
/// is for a scan.
struct Ceiling {
  std::string id;
  /// The minimum amount of the probe's work that one unit of the row's work needs.
  double work_ratio = 1;
  /// The row's value as a share of that bound, once both are measured.
  std::optional<double> share{};
};

/// What one unit of a row's work takes, which places the row on the roofline.
struct OperationsAndBytes {
  double operations = 0;
  double bytes = 0;
};

/// The result of one benchmark at one set of parameters.
struct Row {
  std::string id;
  /// The parameters that were asked for. Together with the id, they identify the row.
  Fields params;
  std::string group;
  std::string unit;
  Better better = Better::higher;

  std::optional<Ceiling> ceiling{};
  /// For a row with both an arithmetic and a memory ceiling. Once they are measured, `ceiling` is
  /// the tighter bound and this is the looser.
  std::optional<Ceiling> other_ceiling{};
  std::optional<OperationsAndBytes> demand{};
  /// True if the row was not asked for, and is measured only because it is another row's ceiling.
  /// Such rows come last.
  bool auxiliary = false;

  Status status = Status::not_run;
  /// Why there is no value.
  std::string reason;
  std::optional<ErrorCode> error{};
  /// Cautions about the value.
  std::vector<std::string> notes;

  /// The values that calibration chose, such as the number of threads.
  Fields tuned;
  /// A hash of the shader that ran.
  std::string wgsl_hash;
  /// For a benchmark with several shapes, a hash of all their shaders. It is equal for two runs of
  /// one build, whichever shape each run chose.
  std::string shapes_hash;
  Timer timer = Timer::timestamp;
  /// The smallest time that the timer can show, or 0 if that is not known.
  double clock_step_ns = 0;
  double work_per_sample = 0;
  Series series;

  /// Returns nothing unless the row is ok or unverified.
  std::optional<Figures> figures() const;
  /// The figure, in the row's unit, for a sample that took `ns`.
  double figure_at(double ns) const;
};

/// The row's id and params, for people: "cache-latency 4 MiB", "madd ops=16".
std::string label(const Row& row);

/// "memory" or "arithmetic", for a row that was measured against both ceilings. Otherwise empty.
std::string bound_by(const Row& row);

/// Works out each row's value as a share of its ceilings, and puts the tighter ceiling first.
void relate_to_ceilings(std::vector<Row>& rows);

inline constexpr std::uint64_t min_memory_budget = 64'000'000;
/// The defaults for a discrete card, and for any other adapter.
inline constexpr std::uint64_t large_memory_budget = std::uint64_t{2560} << 20;
inline constexpr std::uint64_t small_memory_budget = std::uint64_t{800} << 20;

struct Settings {
  SamplerSettings sampler;
  /// The time that one sample should take. Calibration sizes each benchmark to match.
  Seconds sample_time{0.010};
  /// Whether each probe tries several kernel shapes and keeps the fastest.
  bool tune_shapes = true;
  std::uint64_t memory_budget = 0;
};

/// A cache level or device memory, seen as a flat stretch of the curve of latency by working set.
struct MemoryLevel {
  /// "L1", "L2", … and last "memory", or "beyond" if the curve was too short to be sure of that.
  std::string name;
  /// The level's capacity. It is not known for the last level.
  std::optional<std::uint64_t> bytes;
  double latency = 0;
  std::optional<double> bandwidth;
};

/// The fastest configuration of a user's kernel at one problem size.
struct Winner {
  std::string id;
  Fields problem;
  Fields params;
  bool verified = false;
  /// The time of one run.
  double seconds = 0;
  /// The other configurations whose times are within the noise of the winner's.
  std::vector<Fields> tied{};
};

struct Result {
  /// The command that made this result.
  std::string kind = "run";
  /// Whether every benchmark that was asked for came to its own end.
  bool complete = false;
  /// Why the result is not complete.
  std::string failure;
  std::string host;
  std::string started;
  double seconds = 0;
  std::string tool_version;
  /// The WebGPU runtime with its version, the operating system, and the runtime's settings that
  /// gpuassay changed.
  std::string runtime;
  std::string system;
  std::vector<std::string> toggles;
  /// What the user calls the device, since a browser may hide its name.
  std::string device_name;
  Settings settings;
  std::uint64_t peak_memory = 0;
  std::optional<AdapterInfo> adapter;
  /// The card's UUID, if the back end reports it.
  std::string uuid;
  std::optional<SelfCheck> self_check;
  /// The axes of a `sweep` or `kernel` result.
  std::vector<Axis> axes;
  std::vector<Row> rows;
  /// Only a `check` result has these two.
  std::vector<CheckedAdapter> checked;
  std::vector<Check> checks;
  /// analysis::interpret works these three out from the rows.
  std::vector<MemoryLevel> memory_levels;
  std::vector<std::string> findings;
  std::vector<Winner> winners;
};

/// The name that the user gave the device, or else the adapter's own. A check of several adapters
/// is named for their number and host.
std::string device_title(const Result& result);

struct ResultFile {
  std::string path;
  Result result;
};

}  // namespace gpuassay::measure
