#include "graph/adjacency.hpp"

#include "gpuassay/scan.hpp"
#include "gpuassay/sort.hpp"
#include "graph/adjacency.wgsl.hpp"

namespace gpuassay::graph {
namespace {

Step adjacency_step(const std::string& kernel) { return {wgsl::adjacency, kernel}; }

/// `starts` holds where each run of equal entries begins in `order`, and where the last ends.
Floats merged_weights(const Context& context, const Entries& entries, const Words& order,
                      const Words& starts, bool adds) {
  const std::size_t count =
      adds ? context.download(starts.slice(starts.size() - 1, 1)).front() : starts.size() - 1;
  Floats weights = context.allocate<float>(count);
  each(context, adjacency_step("weigh"), count,
       {writes("output", weights), reads("order", order), reads("starts", starts),
        reads("weights", entries.weights.value_or(Floats())),
        flag("weighted", entries.weights.has_value()), flag("all", adds),
        flag("mirrored", entries.mirrored), real("scale", entries.scale)});
  if (!adds) return weights;
  // Multiplying this one-column matrix by the vector [1] sums each run, however long the run is.
  const SparseMatrix runs(context, {1, starts, context.allocate<std::uint32_t>(count), weights});
  return spmv(context, runs, context.upload(std::array{1.0F}));
}

}  // namespace

Entries Adjacency::flipped() const {
  return {csr.columns, csr.row_offsets.size() - 1, csr.column_indices, rows, csr.weights};
}

Adjacency compress(const Context& context, const Entries& entries) {
  const std::size_t count = entries.rows.size() * (entries.mirrored ? 2 : 1);
  const auto words = [&](std::size_t size) { return context.allocate<std::uint32_t>(size); };
  const Words order = words(count);
  const Words rows = words(count);
  const Words columns = words(count);
  const Argument mirrored = flag("mirrored", entries.mirrored);
  const Argument row_count = whole("row_count", entries.row_count);
  const auto look_up = [&](const Words& keys, bool of_rows, bool first) {
    each(context, adjacency_step("look_up"), count,
         {writes("keys", keys), writes("order", order), reads("rows", entries.rows),
          reads("columns", entries.columns), mirrored, row_count, flag("of_rows", of_rows),
          flag("first", first)});
  };
  // The sort is stable, so repeats stay in the order of the list.
  look_up(columns, false, true);
  sort_by_key(context, columns, order,
              {.end_bit = gpu::word(std::bit_width(entries.column_count))});
  look_up(rows, true, false);
  sort_by_key(context, rows, order, {.end_bit = gpu::word(std::bit_width(entries.row_count))});
  look_up(columns, false, false);

  const Words repeated = words(1);
  Words places = words(count + 1);
  each(context, adjacency_step("mark"), count,
       {writes("is_new", places), reads("rows", rows), reads("columns", columns),
        shares("repeated", repeated), mirrored, row_count});
  places = exclusive_scan(context, places);
  const std::size_t distinct = context.download(places.slice(count, 1)).front();

  Adjacency made{{gpu::word(entries.column_count), words(entries.row_count + 1), words(distinct)},
                 words(distinct),
                 context.download(repeated).front()};
  const Words starts = words(distinct + 1);
  each(context, adjacency_step("compact"), count,
       {writes("kept_rows", made.rows), writes("kept_columns", made.csr.column_indices),
        writes("starts", starts), reads("places", places), reads("rows", rows),
        reads("columns", columns), row_count});
  each(context, adjacency_step("offsets"), entries.row_count + 1,
       {writes("offsets", made.csr.row_offsets), reads("rows", made.rows),
        whole("entries", distinct)});
  const bool adds = entries.repeats == Repeats::add && made.repeated > 0;
  if (entries.weights || adds)
    made.csr.weights = merged_weights(context, entries, order, starts, adds);
  return made;
}

}  // namespace gpuassay::graph
