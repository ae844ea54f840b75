#include "gpuassay/kernel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "primitives/algorithms.hpp"
#include "primitives/call.hpp"
#include "primitives/cells.wgsl.hpp"

namespace gpuassay {
namespace {

using primitives::wgsl_name;

constexpr std::int64_t threads = 256;

gpu::Shader cell_shader(const KernelOptions& options, detail::ElementType type,
                        const std::vector<detail::KernelInput>& inputs) {
  std::vector<std::string> declarations{
      options.declarations,
      fmt::format("@group(0) @binding(0) var<storage, read_write> gpuassay_output: array<{}>;",
                  wgsl_name(type))};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    declarations.push_back(fmt::format("@group(0) @binding({}) var<storage, read> {}: array<{}>;",
                                       i + 1, options.inputs[i], wgsl_name(inputs[i].type)));
  }
  for (const auto& [name, value] : options.constants)
    declarations.push_back(fmt::format("const {} = {};", name, value.wgsl()));

  std::vector<std::string> parameters(options.shape.size());
  std::vector<std::string> cell(options.shape.size());
  std::uint64_t stride = 1;
  for (std::size_t axis = options.shape.size(); axis-- > 0; stride *= options.shape[axis]) {
    parameters[axis] = fmt::format("{}: u32", "ijk"[axis]);
    cell[axis] = fmt::format("index / {}u % {}u", stride, options.shape[axis]);
  }
  const gpu::Shader frame{wgsl::cells,
                          {{"threads", threads},
                           {"declarations", declarations},
                           {"cell", fmt::to_string(fmt::join(cell, ", "))}}};
  return {.label = "kernel",
          .user = {{.file = "body",
                    .text = fmt::format("fn gpuassay_cell({}) -> {} {{\n{}\n}}\n{}",
                                        fmt::join(parameters, ", "), wgsl_name(type), options.body,
                                        frame.render()),
                    .entry = "gpuassay_main",
                    .first_line = 0}}};
}

}  // namespace

Constant::Constant(double value) : wgsl_(fmt::format("{:.17e}", value)) {
  if (!std::isfinite(value))
    throw Error(ErrorCode::invalid_argument, "Kernel: a constant must be finite");
}

detail::Bytes detail::run_kernel(Target target, const KernelOptions& options, ElementType type,
                                 const std::vector<KernelInput>& inputs,
                                 const std::optional<Bytes>& output) {
  primitives::Call call(target, "Kernel");
  call.require(!options.shape.empty() && options.shape.size() <= 3,
               "the shape must have one to three dimensions");
  call.require(inputs.size() == options.inputs.size(),
               fmt::format("the kernel declares {} inputs, but was called with {}",
                           options.inputs.size(), inputs.size()));
  std::uint64_t cells = 1;
  for (const std::size_t side : options.shape) {
    call.require_bindable("the output", side, 4 * std::max<std::uint64_t>(cells, 1));
    cells *= side;
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) call.input(options.inputs[i], inputs[i].bytes);
  const Bytes result = call.separate_output("the output", output, cells);
  if (cells == 0) return output.value_or(result);

  // The user's code indexes from 0, so an input that cannot be bound as it is goes through a copy.
  const gpu::Device& device = call.device();
  std::vector buffers{result};
  for (const auto& [element, bytes] : inputs) {
    const bool binds_directly = bytes.size > 0 && call.is_aligned(bytes);
    buffers.push_back(binds_directly ? bytes
                                     : device.allocate(std::max<std::uint64_t>(bytes.size, 4)));
    if (!binds_directly && bytes.size > 0) call.copy(bytes, buffers.back());
  }
  call.commands.emplace_back(device.prepare_user(cell_shader(options, type, inputs), buffers,
                                                 device.fold(base::divide_up(cells, threads))));
  call.finish();
  return output.value_or(result);
}

}  // namespace gpuassay
