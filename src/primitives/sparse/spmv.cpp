#include <bit>

#include "primitives/algorithms.hpp"
#include "primitives/call.hpp"
#include "primitives/fold.hpp"
#include "primitives/segments/cuts.hpp"
#include "primitives/sparse/sparse_gather.wgsl.hpp"
#include "primitives/sparse/sparse_plan.hpp"
#include "primitives/sparse/spmv.wgsl.hpp"
#include "primitives/sparse/spmv_rows.wgsl.hpp"

namespace gpuassay {
namespace primitives {
namespace {

using gpu::word;

constexpr std::int64_t row_threads = 256;

/// `source` is as in spmv.wgsl.
gpu::Shader product_shader(const Tuning& tuning, const std::string& source, bool weighted) {
  gpu::Shader shader{wgsl::spmv_rows, {{"threads", row_threads}}};
  if (source == "direct") shader = tiles_shader(tuning, tuning.spmv, "total");
  if (source == "gathered") shader = tiles_shader(tuning, tuning.binned_spmv.tile, "total");
  if (source == "none") shader = carries_shader(tuning, "total");
  shader.label = source == "none" ? "spmv-carries" : "spmv-" + source;
  shader.values.insert(
      {{"source", source},
       {"weighted", weighted && source != "none"},
       {"bin_loads", tuning.binned_spmv.most_bins / tuning.binned_spmv.tile.threads + 1}});
  shader.parts.push_back(wgsl::spmv);
  add_operator(shader, detail::ElementType::f32, Builtin::add);
  // With a constant for the identity, the compiler drops many additions.
  shader.values["identity"] = "0.0";
  return shader;
}

gpu::Shader gathering_shader(const Tuning& tuning) {
  const BinnedSpmv& shape = tuning.binned_spmv;
  return {wgsl::sparse_gather,
          {{"threads", shape.gathering.threads},
           {"items", shape.gathering.items},
           {"bin_columns", shape.bin_columns},
           {"loads", shape.bin_columns / shape.gathering.threads}}};
}

/// Returns the element of x for each entry, in the order of the bins.
gpu::Bytes record_gathering(Recorder& recorder, const Bins& bins, const gpu::Bytes& x) {
  gpu::Bytes gathered = recorder.scratch(Scratch::gathered, bins.gathered);
  const std::uint64_t tasks = bins.tasks.size / 16;
  if (tasks == 0) {
    record_gather(recorder, {.values = x, .indices = bins.columns}, gathered);
    return gathered;
  }
  const Binding in = recorder.bind(x, Access::read);
  recorder.dispatch(gathering_shader(recorder.tuning), {word(tasks), in.skip, word(x.size / 4 - 1)},
                    {gathered, bins.tasks, bins.columns, in.bytes}, tasks);
  return gathered;
}

Shaders product_shaders(const Tuning& tuning, bool weighted, bool binned) {
  Shaders all{product_shader(tuning, "direct", weighted), product_shader(tuning, "none", weighted)};
  if (binned)
    all.insert(all.begin(),
               {product_shader(tuning, "gathered", weighted), gathering_shader(tuning)});
  return all;
}

}  // namespace

Shaders shaders(const Tuning& tuning, const Spmv& spmv) {
  Shaders all = product_shaders(tuning, spmv.weighted, spmv.binned);
  std::ranges::move(planning_shaders(tuning, spmv.binned), std::back_inserter(all));
  return all;
}

void record(Recorder& recorder, const Spmv& spmv, const gpu::Bytes& output) {
  const SparsePlan& plan = *spmv.plan;
  const SpmvOptions& options = spmv.options;
  const bool weighted = plan.csr.weights.has_value();
  if (recorder.rehearsal)
    recorder.compile_all(product_shaders(recorder.tuning, weighted, plan.bins.has_value()));
  const bool by_rows = options.method == SpmvMethod::thread_per_row;
  const Bins* const bins = plan.bins && !by_rows ? &*plan.bins : nullptr;
  const auto read = [&](const std::optional<gpu::Bytes>& array) {
    return recorder.bind(array, Access::read);
  };
  const Binding offsets = read(plan.csr.row_offsets.bytes());
  const Binding out = recorder.bind(output, Access::write);
  const Binding p = read(detail::bytes_of(options.personalization));
  const Binding dangling = read(detail::bytes_of(options.dangling));
  const Binding columns = read(bins != nullptr ? bins->order : plan.csr.column_indices.bytes());
  const Binding x = read(bins != nullptr ? record_gathering(recorder, *bins, spmv.x) : spmv.x);
  const Binding weights = weighted ? read(detail::bytes_of(plan.csr.weights)) : Binding{};
  const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
  const gpu::Bytes parameters = recorder.uniform(
      {by_rows ? word(output.size / 4) : plan.tiles, plan.record_words, offsets.skip,
       bins != nullptr ? bins->count : 0, bits(options.alpha), bits(options.beta),
       bits(options.uniform), word(options.personalization ? 1 : 0), word(options.dangling ? 1 : 0),
       bits(spmv.output_scale), out.skip, p.skip, dangling.skip, columns.skip, weights.skip,
       x.skip});

  const std::string source = by_rows ? "rows" : (bins != nullptr ? "gathered" : "direct");
  recorder.dispatch_with(product_shader(recorder.tuning, source, weighted), parameters,
                         {by_rows ? gpu::Bytes() : plan.cuts, offsets.bytes, out.bytes, p.bytes,
                          dangling.bytes, columns.bytes, x.bytes, weights.bytes},
                         by_rows ? base::divide_up(output.size / 4, row_threads) : plan.tiles);
  if (by_rows || !plan.splits_rows) return;
  recorder.dispatch_with(product_shader(recorder.tuning, "none", weighted), parameters,
                         {plan.cuts, {}, out.bytes, p.bytes, dangling.bytes},
                         carry_workgroups(plan.tiles));
}

}  // namespace primitives

namespace {

Buffer<float> multiply_as(std::string_view function, Target target, const primitives::Spmv& spmv) {
  primitives::Call call(target, function);
  const Csr& csr = spmv.plan->csr;
  const SpmvOptions& options = spmv.options;
  const std::uint64_t rows = csr.row_offsets.size() - 1;
  call.input("row_offsets", csr.row_offsets.bytes());
  call.input("column_indices", csr.column_indices.bytes());
  call.input("weights", detail::bytes_of(csr.weights));
  call.input("x", spmv.x, csr.columns);
  call.input("personalization", detail::bytes_of(options.personalization), rows);
  call.input("dangling", detail::bytes_of(options.dangling), 1);
  const gpu::Bytes output = call.output("the output", detail::bytes_of(options.output), rows);
  record(call, spmv, output);
  call.finish();
  return options.output.value_or(Buffer<float>(output));
}

}  // namespace

Buffer<float> spmv(Target target, const SparseMatrix& matrix, const Buffer<float>& x,
                   const SpmvOptions& options) {
  return multiply_as("spmv", target, {&matrix.plan(), x.bytes(), options});
}

void csrmv(Target target, const SparseMatrix& matrix, const Buffer<float>& x,
           const Buffer<float>& y, const CsrmvOptions& options) {
  multiply_as("csrmv", target,
              {.plan = &matrix.plan(),
               .x = x.bytes(),
               .options = {.output = y, .alpha = options.alpha},
               .output_scale = options.beta});
}

}  // namespace gpuassay
