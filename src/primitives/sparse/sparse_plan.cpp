#include "primitives/sparse/sparse_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "primitives/algorithms.hpp"
#include "primitives/call.hpp"
#include "primitives/engine.hpp"
#include "primitives/fold.hpp"
#include "primitives/segments/cuts.hpp"
#include "primitives/sparse/check_offsets.wgsl.hpp"
#include "primitives/sparse/sparse_bins.wgsl.hpp"

namespace gpuassay {
namespace primitives {
namespace {

using gpu::word;

/// The host reads what planning has found from one buffer. These are the words at which each part
/// starts, far enough apart that any device can bind them.
enum Finding : std::uint32_t {
  first_offset = 0,
  last_offset = 1,
  inverted_fall = 2,
  highest_column = 3,
  direct_summary = 64,
  binned_summary = 128,
  bin_totals = 192
};

gpu::Shader bins_shader(const Tuning& tuning, const std::string& phase) {
  gpu::Shader shader = shader_with_cuts(wgsl::sparse_bins, 256);
  shader.values.insert({{"phase", phase},
                        {"tile", static_cast<std::int64_t>(tuning.binned_spmv.tile.size())},
                        {"most_bins", tuning.binned_spmv.most_bins},
                        {"partial", "count"}});
  add_workgroup_scan(shader, tuning);
  return shader;
}

class Planner {
 public:
  Planner(Recorder recorder, const Csr& csr)
      : recorder_(std::move(recorder)),
        csr_(csr),
        rows_{csr.row_offsets.bytes(), csr.column_indices.size()},
        shape_(recorder_.tuning.binned_spmv),
        bin_width_(std::max(word(shape_.bin_columns),
                            word(base::divide_up(csr.columns, shape_.most_bins)))),
        bins_(word(base::divide_up(csr.columns, bin_width_))),
        findings_(recorder_.device().allocate(bin_totals + bins_ + 1, 4)) {}

  SparsePlan plan() {
    record_checks();
    SparsePlan direct = record_tiles(recorder_.tuning.spmv, 0, direct_summary);
    SparsePlan binned;
    if (may_be_binned()) {
      binned = record_tiles(shape_.tile, bins_ + 1, binned_summary);
      record_bins(binned, "count", {counts(binned), findings_from(bin_totals)});
    }
    submit();
    const std::vector<std::uint32_t> found = recorder_.device().download(findings_);
    require_sound(found);
    direct.splits_rows = found[direct_summary + 1] != 0;
    if (binned.tiles == 0 || found.back() <= rows_.values / 2) return direct;
    binned.splits_rows = found[binned_summary + 1] != 0;
    place_entries(binned, std::span(found).subspan(bin_totals, bins_));
    return binned;
  }

 private:
  gpu::Bytes findings_from(Finding first) const {
    return findings_.slice(first, findings_.size / 4 - first, 4);
  }

  gpu::Bytes counts(const SparsePlan& plan) const {
    return recorder_.scratch(Scratch::group_counts, std::uint64_t{plan.tiles} * bins_);
  }

  void submit() { recorder_.device().submit(std::exchange(recorder_.commands, {})); }

  /// Bins pay only if x is too long for the caches, and has many entries to serve.
  bool may_be_binned() const {
    const std::uint64_t limit =
        std::min(recorder_.max_binding_bytes(), recorder_.tuning.limits.buffer_bytes) / 4;
    return csr_.columns > shape_.most_direct_columns &&
           rows_.values >= std::max<std::uint64_t>(csr_.columns, rows_.offsets.size / 4 - 1) &&
           rows_.values + 4 * std::uint64_t{bins_} <= limit &&
           (most_tiles(rows_, shape_.tile) + 1) * shape_.tile.size() <= limit;
  }

  void record_checks() {
    const Binding offsets = recorder_.bind(rows_.offsets, Access::read);
    recorder_.dispatch({wgsl::check_offsets}, {word(rows_.offsets.size / 4), offsets.skip},
                       {offsets.bytes, findings_}, base::divide_up(rows_.offsets.size / 4, 256));
    record(recorder_, detail::Reduce{.op = Builtin::max, .input = csr_.column_indices.bytes()},
           findings_.slice(highest_column, 1, 4));
  }

  void require_sound(const std::vector<std::uint32_t>& found) const {
    const auto refuse = [](const std::string& fault) {
      throw Error(ErrorCode::invalid_argument, "SparseMatrix: " + fault);
    };
    if (found[first_offset] != 0 || found[last_offset] != rows_.values) {
      refuse(fmt::format("row_offsets runs from {} to {}, but must run from 0 to the {} entries",
                         found[first_offset], found[last_offset], rows_.values));
    }
    if (found[inverted_fall] != 0) {
      refuse(fmt::format("row_offsets falls at element {}, but must never decrease",
                         ~found[inverted_fall]));
    }
    if (rows_.values > 0 && found[highest_column] >= csr_.columns) {
      refuse(fmt::format("column_indices holds {}, but there are only {} columns",
                         found[highest_column], csr_.columns));
    }
  }

  /// Each tile's record gets `more_words` to spare.
  SparsePlan record_tiles(Tile tile, std::uint32_t more_words, Finding summary) {
    SparsePlan plan{.csr = csr_,
                    .record_words = cut_words + more_words,
                    .tiles = word(most_tiles(rows_, tile))};
    plan.cuts = recorder_.device().allocate(plan.tiles + 1, std::uint64_t{plan.record_words} * 4);
    record_cuts(recorder_, rows_, tile, plan.cuts, plan.record_words, findings_from(summary));
    return plan;
  }

  bool packs_columns() const { return std::cmp_equal(bin_width_, shape_.bin_columns); }

  void record_bins(const SparsePlan& plan, const std::string& phase,
                   std::vector<gpu::Bytes> buffers) {
    const Binding columns = recorder_.bind(csr_.column_indices.bytes(), Access::read);
    buffers.insert(buffers.begin(), {plan.cuts, columns.bytes});
    recorder_.dispatch(bins_shader(recorder_.tuning, phase),
                       {plan.tiles, plan.record_words, bins_, bin_width_, columns.skip,
                        word(packs_columns() ? 1 : 0)},
                       buffers, plan.tiles);
  }

  void place_entries(SparsePlan& plan, std::span<const std::uint32_t> totals) {
    std::vector<std::uint32_t> paddings{0};
    std::vector<std::uint32_t> tasks;
    std::uint64_t vectors = 0;
    for (std::uint32_t bin = 0; bin < bins_; ++bin) {
      const std::uint64_t in_bin = base::divide_up(totals[bin], 4);
      const std::uint64_t shares = base::divide_up(in_bin * 4, shape_.task_entries);
      for (std::uint64_t share = 0; share < shares; ++share) {
        tasks.insert(tasks.end(), {bin * bin_width_, word(vectors + in_bin * share / shares),
                                   word(vectors + in_bin * (share + 1) / shares), 0});
      }
      vectors += in_bin;
      paddings.push_back(paddings.back() + word(in_bin * 4) - totals[bin]);
    }
    // The entries that fill up a tile read the start of the gathered array.
    vectors = std::max(vectors, shape_.tile.size() / 4);
    const gpu::Device& device = recorder_.device();
    Bins& bins =
        plan.bins.emplace(Bins{bins_, device.allocate(plan.tiles, shape_.tile.size() * 4),
                               device.allocate(vectors, packs_columns() ? 8 : 16), vectors * 4});
    if (packs_columns()) bins.tasks = device.upload(tasks);
    const gpu::Bytes starts = recorder_.scratch(Scratch::group_offsets, counts(plan).size / 4);
    record(recorder_, detail::Scan{.input = counts(plan)}, starts);
    record_bins(plan, "place",
                {counts(plan), starts, device.upload(paddings), bins.order, bins.columns});
    submit();
  }

  Recorder recorder_;
  const Csr& csr_;
  Segments rows_;
  BinnedSpmv shape_;
  std::uint32_t bin_width_;
  std::uint32_t bins_;
  gpu::Bytes findings_;
};

}  // namespace

SparsePlan plan_rows(Recorder recorder, const Csr& csr) {
  return Planner(std::move(recorder), csr).plan();
}

Shaders planning_shaders(const Tuning& tuning, bool binned) {
  Shaders all = shaders(tuning, detail::Reduce{.op = Builtin::max});
  all.insert(all.end(), {{wgsl::check_offsets}, cuts_shader()});
  if (binned) all.insert(all.end(), {bins_shader(tuning, "count"), bins_shader(tuning, "place")});
  return all;
}

}  // namespace primitives

SparseMatrix::SparseMatrix(const Context& context, const Csr& csr) {
  primitives::Call call(context, "SparseMatrix");
  call.input("row_offsets", csr.row_offsets.bytes());
  call.input("column_indices", csr.column_indices.bytes());
  call.input("weights", detail::bytes_of(csr.weights), csr.column_indices.size());
  call.require(!csr.row_offsets.empty(), "row_offsets needs one element more than there are rows");
  // Planning keeps its counts across a wait, when another thread may use the shared scratch memory.
  primitives::ScratchPool scratch;
  plan_ = std::make_shared<primitives::SparsePlan>(
      primitives::plan_rows({call.device(), scratch}, csr));
}

std::size_t SparseMatrix::rows() const { return plan().csr.row_offsets.size() - 1; }
std::size_t SparseMatrix::columns() const { return plan().csr.columns; }
std::size_t SparseMatrix::entries() const { return plan().csr.column_indices.size(); }

}  // namespace gpuassay
