#include "gpu/user_slots.hpp"

namespace gpuassay::gpu {
namespace {

Slot::Access access_in(reflect::Tokens tokens) {
  if (reflect::holds(tokens, "read_write")) return Slot::Access::read_write;
  return reflect::holds(tokens, "write") ? Slot::Access::write : Slot::Access::read;
}

}  // namespace

Slot slot_of(const reflect::Module& module, const reflect::BoundVariable& variable) {
  const reflect::Declaration& declared = *variable.declared;
  Slot slot{variable.group, variable.binding, Slot::Kind::storage, access_in(declared.space)};
  if (reflect::holds(declared.space, "uniform")) slot.kind = Slot::Kind::uniform;
  if (!declared.space.empty()) return slot;

  const reflect::Tokens type = reflect::without_alias(module, declared.type);
  slot.kind = Slot::Kind::sampler;
  if (type[0] == "sampler") return slot;
  const bool is_storage = type[0].starts_with("texture_storage_");
  slot.kind = is_storage ? Slot::Kind::storage_texture : Slot::Kind::texture;
  slot.access = access_in(type);
  constexpr std::array<std::string_view, 4> dimensions{"1d", "2d", "2d_array", "3d"};
  const auto dimension = std::ranges::find_if(dimensions, [&](std::string_view name) {
    return type[0] == (is_storage ? "texture_storage_" : "texture_") + std::string(name);
  });
  if (dimension == dimensions.end() || type.size() < 3) {
    module.refuse(declared.type[0],
                  "gpuassay binds buffers, samplers, and colour textures that are 1d, 2d, 2d_array "
                  "or 3d");
  }
  slot.dimension = static_cast<Dimension>(dimension - dimensions.begin());
  if (!is_storage) return slot;
  slot.format = texel_format(type[2]);
  if (slot.format == nullptr) module.refuse(type[2], "gpuassay has no textures of this format");
  return slot;
}

}  // namespace gpuassay::gpu
