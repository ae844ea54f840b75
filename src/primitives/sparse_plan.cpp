#include "primitives/sparse_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "gpuassay/reduce.hpp"
#include "primitives/call.hpp"
#include "primitives/engine.hpp"
#include "primitives/sparse_order.wgsl.hpp"
#include "primitives/workgroup_scan.wgsl.hpp"

namespace gpuassay {
namespace primitives {
namespace {

/// Above this many columns, the column indices are reordered (see sparse_order.wgsl). The TLB of an
/// H200 multiprocessor covers two to three times this many floats.
constexpr std::uint64_t max_unordered_columns = 1 << 20;

Tasks gathering_tasks(Recorder& recorder, const Csr& csr, const std::vector<std::uint32_t>& list) {
  const gpu::Device& device = recorder.device();
  const Tile tile = recorder.tuning.spmv;
  Tasks tasks{device.upload(list)};
  const std::uint64_t bytes = tasks.count() * (tile.size() + tile.threads) * 4;
  const Limits& limits = device.adapter().limits;
  const bool packs = csr.columns <= (std::uint64_t{16} << 32) / tile.size() &&
                     bytes <= std::min({limits.storage_binding_bytes, limits.buffer_bytes,
                                        std::uint64_t{1} << 32});
  if (list.empty() || csr.columns <= max_unordered_columns || !packs) return tasks;
  const Binding columns = recorder.bind(csr.column_indices.bytes(), Access::read);
  recorder.dispatch(
      order_shader(recorder.tuning),
      {gpu::word(tasks.count()), columns.skip,
       gpu::word(std::bit_width((csr.columns - 1) / gpu::word(tile.threads)))},
      {tasks.ordered_columns.emplace(device.allocate(bytes)), tasks.list, columns.bytes},
      tasks.count());
  return tasks;
}

}  // namespace

gpu::Shader order_shader(const Tuning& tuning) {
  return {.source = wgsl::sparse_order,
          .values = {{"threads", tuning.spmv.threads}, {"items", tuning.spmv.items}},
          .parts = {wgsl::workgroup_scan}};
}

SparsePlan plan_rows(Recorder recorder, const Csr& csr, std::span<const std::uint32_t> offsets) {
  const std::uint32_t capacity = gpu::word(recorder.tuning.spmv.size());
  const std::uint32_t rows = gpu::word(offsets.size() - 1);
  std::vector<std::uint32_t> blocks;
  std::vector<std::uint32_t> pieces;
  std::vector<std::uint32_t> long_rows;
  for (std::uint32_t row = 0; row < rows;) {
    const std::uint32_t first = offsets[row];
    const std::uint32_t length = offsets[row + 1] - first;
    if (length > capacity) {
      long_rows.insert(long_rows.end(), {row++, 0, gpu::word(pieces.size() / 4),
                                         gpu::word(base::divide_up(length, capacity))});
      for (std::uint32_t done = 0; done < length; done += capacity) {
        pieces.insert(pieces.end(), {0, 0, first + done, std::min(capacity, length - done)});
      }
      continue;
    }
    const auto ends = offsets.subspan(row + 1, std::min(capacity, rows - row));
    const std::uint32_t taken =
        gpu::word(std::ranges::upper_bound(ends, first + capacity) - ends.begin());
    blocks.insert(blocks.end(), {row, taken, first, offsets[row + taken] - first});
    row += taken;
  }
  SparsePlan plan{csr,
                  gathering_tasks(recorder, csr, blocks),
                  gathering_tasks(recorder, csr, pieces),
                  {recorder.device().upload(long_rows)}};
  recorder.device().submit(recorder.commands);
  return plan;
}

}  // namespace primitives

SparseMatrix::SparseMatrix(const Context& context, const Csr& csr) {
  primitives::Call call(context, "SparseMatrix");
  const std::size_t count = csr.column_indices.size();
  call.input("row_offsets", csr.row_offsets.bytes());
  call.input("column_indices", csr.column_indices.bytes());
  call.input("weights", detail::bytes_of(csr.weights), count);
  call.require(!csr.row_offsets.empty(), "row_offsets needs one element more than there are rows");

  const std::vector<std::uint32_t> offsets = context.download(csr.row_offsets);
  call.require(offsets.front() == 0 && offsets.back() == count,
               fmt::format("row_offsets runs from {} to {}, but must run from 0 to the {} entries",
                           offsets.front(), offsets.back(), count));
  const auto decrease = std::ranges::is_sorted_until(offsets);
  call.require(decrease == offsets.end(),
               fmt::format("row_offsets falls at element {}, but must never decrease",
                           decrease - offsets.begin()));
  if (count > 0) {
    const std::uint32_t highest =
        context.download(reduce(context, csr.column_indices, {.op = Builtin::max})).front();
    call.require(highest < csr.columns,
                 fmt::format("column_indices holds {}, but there are only {} columns", highest,
                             csr.columns));
  }
  plan_ = std::make_shared<primitives::SparsePlan>(
      primitives::plan_rows({call.device(), context.engine().scratch()}, csr, offsets));
}

std::size_t SparseMatrix::rows() const { return plan_->csr.row_offsets.size() - 1; }
std::size_t SparseMatrix::columns() const { return plan_->csr.columns; }
std::size_t SparseMatrix::entries() const { return plan_->csr.column_indices.size(); }

}  // namespace gpuassay
