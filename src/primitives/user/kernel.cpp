#include "gpuassay/kernel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "primitives/algorithms.hpp"
#include "primitives/call.hpp"
#include "primitives/scalars.hpp"
#include "primitives/user/cells.wgsl.hpp"
#include "reflect/tokens.hpp"

namespace gpuassay {
namespace {

using primitives::wgsl_name;
using Inputs = std::vector<detail::KernelInput>;

constexpr std::int64_t threads = 256;

/// `rewritten` is the input that the kernel writes in place of an output, if any.
gpu::Shader cell_shader(const KernelOptions& options, detail::ElementType type,
                        const Inputs& inputs, std::optional<std::size_t> rewritten) {
  std::vector<std::string> declarations{options.declarations};
  std::vector<gpu::Slot> slots;
  const auto declare = [&](std::string_view name, bool written, detail::ElementType element) {
    declarations.push_back(fmt::format("@group(0) @binding({}) var<storage, {}> {}: array<{}>;",
                                       slots.size(), written ? "read_write" : "read", name,
                                       wgsl_name(element)));
    slots.push_back({.binding = gpu::word(slots.size()),
                     .access = written ? gpu::Slot::Access::read_write : gpu::Slot::Access::read});
  };
  const std::string output = rewritten ? options.inputs[*rewritten] : "gpuassay_output";
  for (std::size_t i = 0; i < inputs.size(); ++i)
    declare(options.inputs[i], i == rewritten, inputs[i].type);
  if (!rewritten) declare(output, true, type);
  const auto last_binding = static_cast<std::int64_t>(slots.size());
  slots.push_back({.binding = gpu::word(slots.size()), .kind = gpu::Slot::Kind::uniform});
  for (const auto& [name, value] : options.constants)
    declarations.push_back(fmt::format("const {} = {};", name, value.wgsl()));
  std::vector<std::string> names;
  std::vector<std::string> types;
  for (const auto& [name, value] : options.parameters) {
    names.push_back(name);
    types.emplace_back(wgsl_name(value.type()));
  }

  std::vector<std::string> indices(options.shape.size());
  std::vector<std::string> cell(options.shape.size());
  std::uint64_t stride = 1;
  for (std::size_t axis = options.shape.size(); axis-- > 0; stride *= options.shape[axis]) {
    indices[axis] = fmt::format("{}: u32", "ijk"[axis]);
    // The first side is left out, so that kernels that differ only in it share a pipeline.
    cell[axis] = fmt::format("gpuassay_index / {}u", stride);
    if (axis > 0) cell[axis] += fmt::format(" % {}u", options.shape[axis]);
  }
  const gpu::Shader frame{wgsl::cells,
                          {{"threads", threads},
                           {"declarations", declarations},
                           {"names", names},
                           {"types", types},
                           {"last_binding", last_binding},
                           {"output", output},
                           {"cell", fmt::to_string(fmt::join(cell, ", "))}}};
  const std::string text =
      fmt::format("fn gpuassay_cell({}) -> {} {{\n{}\n}}\n{}", fmt::join(indices, ", "),
                  wgsl_name(type), options.body, frame.render());
  gpu::UserCode code = gpu::UserCode::of(reflect::Source::of({"body", text, 0}));
  code.entry = "gpuassay_main";
  code.slots = std::move(slots);
  return {.label = "kernel", .user = std::move(code), .evictable = true};
}

void require_unhidden_names(const primitives::Call& call, const KernelOptions& options) {
  for (std::size_t axis = 0; axis < options.shape.size(); ++axis) {
    const std::string index(1, "ijk"[axis]);
    call.require(!options.constants.contains(index) && !options.parameters.contains(index) &&
                     std::ranges::count(options.inputs, index) == 0,
                 fmt::format("{0} is an index of the cell, so an input, constant or parameter "
                             "cannot be named {0}",
                             index));
  }
}

/// Whether each cell reads no element of the input `name` but its own.
bool reads_own_cell_only(const KernelOptions& options, std::string_view name) {
  if (options.shape.size() > 1 || reflect::holds(reflect::tokens_of(options.declarations), name))
    return false;
  const std::vector<std::string_view> tokens = reflect::tokens_of(options.body);
  const std::array<std::string_view, 4> own_cell{name, "[", "i", "]"};
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const reflect::Tokens next =
        reflect::Tokens(tokens).subspan(at, std::min<std::size_t>(4, tokens.size() - at));
    if (next[0] == name && !std::ranges::equal(next, own_cell)) return false;
    // The body may declare an `i` of its own. The > ends `var<function>`.
    const bool declares = next[0] == "let" || next[0] == "var" || next[0] == "const" ||
                          (next[0] == ">" && at > 0 && tokens[at - 1] == "function");
    if (declares && next.size() > 1 && next[1] == "i") return false;
  }
  return true;
}

/// The input that the kernel can overwrite as it goes, because it is the output, and no other cell
/// or input can see the change.
std::optional<std::size_t> input_to_rewrite(const primitives::Call& call,
                                            const KernelOptions& options, detail::ElementType type,
                                            const Inputs& inputs, const gpu::Bytes& output) {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const gpu::Bytes& bytes = inputs[i].bytes;
    if (bytes.size == 0 || output.size == 0 || !gpu::share_a_buffer(bytes, output)) continue;
    if (found || !primitives::are_same_bytes(bytes, output) || inputs[i].type != type ||
        !call.is_aligned(output) || !reads_own_cell_only(options, options.inputs[i]))
      return std::nullopt;
    found = i;
  }
  return found;
}

}  // namespace

Constant::Constant(double value) : wgsl_(fmt::format("{:.17e}", value)) {
  if (!std::isfinite(value))
    throw Error(ErrorCode::invalid_argument, "Kernel: a constant must be finite");
}

KernelOptions detail::with_parameters(KernelOptions options, const Scalars& parameters) {
  for (const auto& [name, given] : parameters) {
    const auto declared = options.parameters.find(name);
    if (declared == options.parameters.end())
      throw Error(ErrorCode::invalid_argument, "Kernel: there is no parameter named " + name);
    declared->second = {declared->second.type(), given.value()};
  }
  return options;
}

detail::Bytes detail::run_kernel(Target target, const KernelOptions& options, ElementType type,
                                 const Inputs& inputs, const std::optional<Bytes>& output) {
  primitives::Call call(target, "Kernel");
  call.require(!options.shape.empty() && options.shape.size() <= 3,
               "the shape must have one to three dimensions");
  call.require(inputs.size() == options.inputs.size(),
               fmt::format("the kernel declares {} inputs, but was called with {}",
                           options.inputs.size(), inputs.size()));
  require_unhidden_names(call, options);
  std::uint64_t cells = 1;
  for (const std::size_t side : options.shape) {
    call.require_bindable("the output", side, 4 * std::max<std::uint64_t>(cells, 1));
    cells *= side;
  }
  std::vector parameters{gpu::word(cells)};
  for (const auto& [name, value] : options.parameters)
    parameters.push_back(primitives::bits_of(name, value));
  const auto is_output = [&](const Bytes& bytes) {
    return output && primitives::are_same_bytes(bytes, *output);
  };
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!is_output(inputs[i].bytes)) call.input(options.inputs[i], inputs[i].bytes);
  }
  call.input("length", bytes_of(options.length), 1);
  const Bytes result =
      call.separate_output("the output", output, cells, options.length.has_value());
  if (cells == 0) return output.value_or(result);

  // If the result is a detour, the inputs are not written until the kernel is done.
  const auto rewritten = input_to_rewrite(call, options, type, inputs, result);
  std::vector<gpu::Resource> buffers;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Bytes& bytes = inputs[i].bytes;
    const bool is_written = primitives::are_same_bytes(bytes, result) && i != rewritten;
    buffers.emplace_back(is_written ? call.copy_of(bytes) : call.from_zero(bytes));
  }
  if (!rewritten) buffers.emplace_back(result);
  buffers.emplace_back(call.uniform(parameters, bytes_of(options.length)));
  const gpu::Device& device = call.device();
  call.commands.emplace_back(device.prepare_user(cell_shader(options, type, inputs, rewritten),
                                                 buffers,
                                                 device.fold(base::divide_up(cells, threads))));
  call.finish();
  return output.value_or(result);
}

}  // namespace gpuassay
