#include <bit>
#include <map>

#include "primitives/algorithms.hpp"
#include "primitives/call.hpp"
#include "primitives/sparse_plan.hpp"
#include "primitives/spmv.wgsl.hpp"
#include "primitives/workgroup_scan.wgsl.hpp"

namespace gpuassay {
namespace primitives {
namespace {

using gpu::word;

/// The arrays that a kernel of spmv.wgsl binds, in order. Only the first is written.
std::vector<std::string> arrays_of(const std::string& kernel, bool weighted) {
  std::vector<std::string> names{"output"};
  if (kernel != "plain") names.emplace_back("tasks");
  if (kernel != "pieces") names.insert(names.end(), {"personalization", "dangling"});
  if (kernel == "blocks" || kernel == "plain") names.emplace_back("offsets");
  if (kernel == "long_rows") {
    names.emplace_back("piece_sums");
  } else {
    names.insert(names.end(), {"columns", "x"});
    if (weighted) names.emplace_back("weights");
  }
  return names;
}

gpu::Shader kernel_shader(const Tuning& tuning, const std::string& kernel, bool weighted,
                          bool ordered) {
  std::vector<std::string> arrays = arrays_of(kernel, weighted);
  for (std::string& name : arrays) {
    const bool indices = name == "offsets" || name == "columns";
    name += name == "tasks" ? ": array<vec4u>" : (indices ? ": array<u32>" : ": array<f32>");
  }
  return {.source = wgsl::spmv,
          .values = {{"kernel", kernel},
                     {"weighted", weighted},
                     {"ordered", ordered},
                     {"arrays", arrays},
                     {"threads", kernel == "long_rows" ? 64 : tuning.spmv.threads},
                     {"items", tuning.spmv.items}},
          .label = "spmv-" + kernel,
          .parts = {wgsl::workgroup_scan}};
}

}  // namespace

Shaders shaders(const Tuning& tuning, const Spmv& spmv) {
  return {kernel_shader(tuning, "blocks", spmv.weighted, true),
          kernel_shader(tuning, "blocks", spmv.weighted, false),
          kernel_shader(tuning, "pieces", spmv.weighted, true),
          kernel_shader(tuning, "pieces", spmv.weighted, false),
          kernel_shader(tuning, "long_rows", spmv.weighted, false),
          order_shader(tuning)};
}

void record(Recorder& recorder, const Spmv& spmv, const gpu::Bytes& output) {
  const SparsePlan& plan = *spmv.plan;
  const SpmvOptions& options = spmv.options;
  const bool weighted = plan.csr.weights.has_value();
  const auto read = [&](const std::optional<gpu::Bytes>& array) {
    return recorder.bind(array, Access::read);
  };
  const gpu::Bytes piece_sums = recorder.scratch(Scratch::partial_sums, plan.pieces.count());
  std::map<std::string, Binding> arrays{
      {"personalization", read(detail::bytes_of(options.personalization))},
      {"dangling", read(detail::bytes_of(options.dangling))},
      {"offsets", read(plan.csr.row_offsets.bytes())},

      {"weights", read(detail::bytes_of(plan.csr.weights))},
      {"x", read(spmv.x)},
      {"piece_sums", {piece_sums}}};

  const auto run = [&](const std::string& kernel, const Tasks& tasks, const gpu::Bytes& to) {
    const bool plain = kernel == "plain";
    const std::uint64_t count = plain ? output.size / 4 : tasks.count();
    if (count == 0) return;
    arrays["tasks"] = {tasks.list};
    arrays["columns"] = read(tasks.ordered_columns.value_or(plan.csr.column_indices.bytes()));
    arrays["output"] = recorder.bind(to, Access::write);
    std::vector parameters{word(count),
                           std::bit_cast<std::uint32_t>(options.alpha),
                           std::bit_cast<std::uint32_t>(options.beta),
                           std::bit_cast<std::uint32_t>(options.uniform),
                           word(options.personalization ? 1 : 0),
                           word(options.dangling ? 1 : 0)};
    for (const char* name :
         {"output", "personalization", "dangling", "offsets", "columns", "weights", "x"}) {
      parameters.push_back(arrays.at(name).skip);
    }
    std::vector<gpu::Bytes> buffers;
    for (const std::string& name : arrays_of(kernel, weighted))
      buffers.push_back(arrays.at(name).bytes);
    recorder.dispatch(
        kernel_shader(recorder.tuning, kernel, weighted, tasks.ordered_columns.has_value()),
        parameters, buffers, plain ? base::divide_up(count, recorder.tuning.spmv.threads) : count);
  };
  if (options.method == SpmvMethod::thread_per_row) return run("plain", {}, output);
  run("pieces", plan.pieces, piece_sums);
  run("blocks", plan.blocks, output);
  run("long_rows", plan.long_rows, output);
}

}  // namespace primitives

Buffer<float> spmv(Target target, const SparseMatrix& matrix, const Buffer<float>& x,
                   const SpmvOptions& options) {
  primitives::Call call(target, "spmv");
  const Csr& csr = matrix.plan().csr;
  call.input("row_offsets", csr.row_offsets.bytes());
  call.input("column_indices", csr.column_indices.bytes());
  call.input("weights", detail::bytes_of(csr.weights));
  call.input("x", x.bytes(), matrix.columns());
  call.input("personalization", detail::bytes_of(options.personalization), matrix.rows());
  call.input("dangling", detail::bytes_of(options.dangling), 1);
  const gpu::Bytes output =
      call.output("the output", detail::bytes_of(options.output), matrix.rows());
  record(call, primitives::Spmv{&matrix.plan(), x.bytes(), options}, output);
  call.finish();
  return options.output.value_or(Buffer<float>(output));
}

}  // namespace gpuassay
