#include "graph/each.hpp"

#include "graph/each.wgsl.hpp"
#include "graph/partial_sums.wgsl.hpp"
#include "primitives/call.hpp"
#include "primitives/engine.hpp"
#include "primitives/workgroup_scan.wgsl.hpp"

namespace gpuassay::graph {
namespace {

/// Each thread visits `items` indices. If `sums` is set, each workgroup writes its sum there.
void record(primitives::Call& call, const Step& step, std::uint64_t count, std::uint64_t items,
            std::vector<Argument> arguments, const std::optional<Vectors>& sums) {
  if (sums) arguments.push_back(writes("sums", *sums));

  std::vector parameters{gpu::word(count), gpu::word(items)};
  std::vector<gpu::Bytes> buffers;
  for (const auto& [declaration, value] : arguments) {
    const auto* const bytes = std::get_if<gpu::Bytes>(&value);

    if (bytes == nullptr) {
      parameters.push_back(std::get<std::uint32_t>(value));
      continue;
    }
    call.require_bindable(step.kernel, bytes->size, 1);
    buffers.push_back(call.bind(*bytes, declaration.starts_with("<storage, read>")
                                            ? primitives::Access::read
                                            : primitives::Access::write)
                          .bytes);
  }
  call.dispatch(shader_of(step, arguments, sums.has_value()), parameters, buffers,
                std::max<std::uint64_t>(1, base::divide_up(count, each_threads * items)));
}

}  // namespace

gpu::Shader shader_of(const Step& step, const std::vector<Argument>& arguments, bool sums) {
  std::vector<std::string> numbers;
  std::vector<std::string> arrays;
  for (const auto& [declaration, value] : arguments)
    (std::holds_alternative<gpu::Bytes>(value) ? arrays : numbers).push_back(declaration);
  gpu::Shader shader{wgsl::each, step.values, std::string(step.file.name) + "-" + step.kernel,
                     step.helpers};
  shader.values.insert({{"kernel", step.kernel},
                        {"numbers", numbers},
                        {"arrays", arrays},
                        {"sums", sums},
                        {"in_groups", step.values.contains("threads")},
                        {"threads", each_threads}});
  shader.parts.push_back(step.file);
  if (sums) shader.parts.push_back(wgsl::workgroup_scan);
  return shader;
}

void each(Target target, const Step& step, std::uint64_t count,
          const std::vector<Argument>& arguments) {
  primitives::Call call(target, step.file.name);
  if (count > 0) record(call, step, count, 1, arguments, {});
  call.finish();
}

void sum_each(Target target, const Step& step, std::uint64_t count,
              const std::vector<Argument>& arguments, const Vectors& total) {
  primitives::Call call(target, step.file.name);
  // Few enough partial sums that one workgroup adds them up quickly.
  const std::uint64_t items =
      std::max<std::uint64_t>(1, base::divide_up(count, each_threads * 2048));
  const std::uint64_t groups =
      std::max<std::uint64_t>(1, base::divide_up(count, each_threads * items));
  const Vectors partials(call.scratch(primitives::Scratch::partial_sums, groups * 4));
  record(call, step, count, items, arguments, partials);
  record(call, {wgsl::partial_sums, "total"}, groups, base::divide_up(groups, each_threads),
         {reads("partials", partials)}, total);
  call.finish();
}

Words make_grid(const Context& context) {
  return Words(
      context.engine().device().allocate_indirect(std::uint64_t{3} * sizeof(std::uint32_t)));
}

void each_group(Target target, const Step& step, const Words& grid,
                const std::vector<Argument>& arguments) {
  primitives::Call call(target, step.file.name);
  record(call, step, 1, 1, arguments, {});
  std::get<gpu::Dispatch>(call.commands.back()).grid = grid.bytes();
  call.finish();
}

void repeat(const Batch& round, std::size_t times) {
  const gpu::Commands& once = round.recording().commands;
  Batch batch(round.context());
  gpu::Commands& commands = batch.recording().commands;
  for (std::size_t i = 0; i < times; ++i) commands.insert(commands.end(), once.begin(), once.end());
  batch.submit();
}

}  // namespace gpuassay::graph
