#include "primitives/fold.hpp"

#include <algorithm>

#include "primitives/algorithms.hpp"
#include "primitives/combine.wgsl.hpp"
#include "primitives/fold.wgsl.hpp"
#include "primitives/look_back.wgsl.hpp"
#include "primitives/tile_states.wgsl.hpp"
#include "primitives/workgroup_scan.wgsl.hpp"

namespace gpuassay::primitives {
namespace {

using detail::ElementType;

/// A tile's state fills a cache line.
constexpr std::int64_t state_words = 32;

}  // namespace

void add_workgroup_scan(gpu::Shader& shader, const Tuning& tuning) {
  shader.parts.push_back(wgsl::workgroup_scan);
  shader.subgroups = tuning.subgroups;
}

void add_operator(gpu::Shader& shader, ElementType type, const Operator& op) {
  const auto* builtin = std::get_if<Builtin>(&op);
  const CustomOperator text = builtin == nullptr
                                  ? std::get<CustomOperator>(op)
                                  : CustomOperator{std::array{"a + b", "min(a, b)", "max(a, b)"}.at(
                                                       static_cast<std::size_t>(*builtin)),
                                                   "bitcast<T>(parameters.identity)"};
  shader.values.insert({{"type", std::string(wgsl_name(type))},
                        {"commutes", builtin != nullptr},
                        {"combine", text.combine},
                        {"identity", text.identity},
                        {"declarations", text.declarations}});
  shader.parts.push_back(wgsl::combine);
  shader.evictable = builtin == nullptr;
}

std::uint32_t identity_bits(ElementType type, const Operator& op) {
  const auto* builtin = std::get_if<Builtin>(&op);
  if (builtin == nullptr || *builtin == Builtin::add) return 0;
  const bool highest = *builtin == Builtin::min;
  switch (type) {
    case ElementType::u32: return highest ? 0xffffffff : 0;
    case ElementType::i32: return highest ? 0x7fffffff : 0x80000000;
    case ElementType::f32: return highest ? 0x7f800000 : 0xff800000;
  }
  return 0;
}

void add_tile_states(gpu::Shader& shader) {
  shader.values.emplace("state_words", state_words);
  shader.parts.push_back(wgsl::tile_states);
}

gpu::Bytes tile_states(const Recorder& recorder, std::uint64_t tiles) {
  // A dispatch clears the states of the one before it, which may have had more tiles.
  return recorder.whole_scratch(Scratch::tile_states, (1 + tiles) * state_words);
}

void add_look_back(gpu::Shader& shader) {
  add_tile_states(shader);
  shader.parts.push_back(wgsl::look_back);
}

gpu::Shader fold_shader(gpu::ShaderTemplate source, Tile tile, ElementType type,
                        const Operator& op) {
  gpu::Shader shader{.source = source,
                     .values = {{"threads", tile.threads},
                                {"items", tile.items},
                                {"arrays", std::vector<std::string>{"input"}},
                                {"access", "read"}},
                     .parts = {wgsl::fold}};
  add_operator(shader, type, op);
  return shader;
}

std::uint64_t vector_tiles(const gpu::Bytes& input, Tile tile) {
  return std::max<std::uint64_t>(1, base::divide_up(input.size, tile.size() * 16));
}

}  // namespace gpuassay::primitives
