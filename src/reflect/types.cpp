#include "reflect/types.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/sizes.hpp"

namespace gpuassay::reflect {
namespace {

/// Reading recurses, so deeper nesting could overflow the stack. This also ends a cycle of names.
constexpr int max_type_depth = 64;
constexpr std::uint64_t max_type_bytes = std::uint64_t{1} << 48;

TypePointer built_in_scalar(std::string_view name) {
  if (name == "f16") return scalar_of("f16", 2);
  if (name == "f64" || name == "i64" || name == "u64") return scalar_of(std::string(name), 8);
  if (name == "f32" || name == "i32" || name == "u32" || name == "bool")
    return scalar_of(std::string(name), 4);
  return nullptr;
}

TypePointer vector_of(const TypePointer& scalar, std::uint64_t count) {
  return std::make_shared<const Type>(Type{.kind = Type::Kind::vector,
                                           .name = fmt::format("vec{}<{}>", count, scalar->name),
                                           .size = count * scalar->size,
                                           .alignment = std::bit_ceil(count) * scalar->size,
                                           .element = scalar,
                                           .count = count});
}

/// Null unless `name` is such as "vec3" or "mat4x3", with or without a letter for its scalar.
TypePointer vector_or_matrix(std::string_view name, const TypePointer& scalar) {
  if (!scalar_of_shorthand(name).empty()) name.remove_suffix(1);
  const auto side = [&](std::size_t i) -> std::uint64_t {
    return name[i] >= '2' && name[i] <= '4' ? name[i] - '0' : 0;
  };
  if (!scalar || scalar->kind != Type::Kind::scalar) return nullptr;
  if (name.size() == 4 && name.starts_with("vec") && side(3) > 0) return vector_of(scalar, side(3));
  if (name.size() != 6 || !name.starts_with("mat") || side(3) * side(5) == 0) return nullptr;
  Type matrix = *array_of(vector_of(scalar, side(5)), side(3));
  matrix.kind = Type::Kind::matrix;
  matrix.name = fmt::format("{}<{}>", name, scalar->name);
  return std::make_shared<const Type>(std::move(matrix));
}

}  // namespace

std::uint64_t Type::stride() const { return base::round_up(element->size, element->alignment); }

const Type* Type::open_array() const {
  if (kind == Kind::structure) return members.back().type->open_array();
  return kind == Kind::array && count == 0 ? this : nullptr;
}

TypePointer scalar_of(std::string name, std::uint64_t size) {
  return std::make_shared<const Type>(
      Type{.name = std::move(name), .size = size, .alignment = size});
}

TypePointer array_of(TypePointer element, std::uint64_t count) {
  Type array{.kind = Type::Kind::array,
             .name = count == 0 ? fmt::format("array<{}>", element->name)
                                : fmt::format("array<{}, {}>", element->name, count),
             .alignment = element->alignment,
             .count = count,
             .depth = element->depth + 1};
  array.element = std::move(element);
  if (!base::product_fits(array.stride(), count, max_type_bytes))
    throw Error(ErrorCode::too_large, array.name + " takes over 2^48 bytes");
  array.size = count * array.stride();
  return std::make_shared<const Type>(std::move(array));
}

TypePointer with_length(const TypePointer& type, std::uint64_t count) {
  if (type->kind == Type::Kind::array) return array_of(type->element, count);
  Type sized = *type;
  Member& last = sized.members.back();
  last.type = with_length(last.type, count);
  sized.size = last.offset + last.type->size;
  return std::make_shared<const Type>(std::move(sized));
}

std::string path_to(const Type& type, std::uint64_t offset) {
  if (type.kind == Type::Kind::scalar) return {};
  if (type.kind == Type::Kind::structure) {
    const Member& member = std::ranges::upper_bound(type.members, offset, {}, &Member::offset)[-1];
    return "." + member.name + path_to(*member.type, offset - member.offset);
  }
  const std::uint64_t index = offset / type.stride();
  if (type.kind == Type::Kind::vector) return {'.', "xyzw"[index % 4]};
  return fmt::format("[{}]{}", index, path_to(*type.element, offset % type.stride()));
}

TypePointer Types::of(Tokens tokens) { return whole(tokens, 0); }

TypePointer Types::whole(Tokens tokens, int depth) {
  std::size_t at = 0;
  TypePointer type = read(tokens, at, depth);
  if (at < tokens.size()) module_.refuse(tokens[at], "this does not belong to the type before it");
  return type;
}

TypePointer Types::read(Tokens tokens, std::size_t& at, int depth) {
  const auto take = [&](std::string_view token) {
    const bool there = at < tokens.size() && tokens[at] == token;
    if (there) ++at;
    return there;
  };
  if (at >= tokens.size()) module_.refuse(tokens.back(), "expected a type after this");
  const std::string_view name = tokens[at++];
  const auto require = [&](bool holds, std::string_view cause) {
    if (!holds) module_.refuse(name, fmt::format("`{}` {}", name, cause));
  };
  require(depth < max_type_depth, "holds itself, or is nested over 64 deep");
  if (const Declaration* const declared = module_.find(name)) {
    const bool is_alias = declared->kind == Declaration::Kind::alias;
    require(is_alias || declared->kind == Declaration::Kind::structure, "is not a type");
    if (!known_.contains(name))
      known_[name] = is_alias ? whole(declared->type, depth + 1) : structure(*declared, depth + 1);
    require(depth + known_[name]->depth < max_type_depth, "is nested over 64 deep");
    return known_[name];
  }
  if (TypePointer scalar = built_in_scalar(name)) return scalar;

  TypePointer element = built_in_scalar(scalar_of_shorthand(name));
  std::uint64_t count = 0;
  if (!element && take("<")) {
    element = read(tokens, at, depth + 1);
    if (take(",") && at < tokens.size() && tokens[at] != ">") {
      count = constants_.length(tokens, at);
      require(count > 0, "needs a length over 0");
      take(",");
    }
    require(take(">"), "lacks its `>`");
  }
  require(element && element->open_array() == nullptr, "is not a type that memory can hold");
  if (name == "array") {
    require(base::product_fits(element->size + element->alignment, count, max_type_bytes),
            "takes over 2^48 bytes");
    return array_of(element, count);
  }
  if (name == "atomic" && element->kind == Type::Kind::scalar) {
    Type atomic = *element;
    atomic.atomic = true;
    return std::make_shared<const Type>(std::move(atomic));
  }
  TypePointer type = vector_or_matrix(name, element);
  require(type != nullptr, "is not a type that memory can hold");
  return type;
}

TypePointer Types::structure(const Declaration& declared, int depth) {
  if (declared.members.empty()) module_.refuse(declared.name, "a struct needs a member");
  Type made{.kind = Type::Kind::structure, .name = std::string(declared.name)};
  for (const Declaration& member : declared.members) {
    const TypePointer type = whole(member.type, depth);
    const auto given = [&](std::string_view name, std::uint64_t otherwise) -> std::uint64_t {
      const Attribute* const attribute = member.attribute(name);
      return attribute != nullptr ? constants_.counts(*attribute).front() : otherwise;
    };
    const std::uint64_t alignment = given("align", type->alignment);
    const std::uint64_t size = given("size", type->size);
    if (!std::has_single_bit(alignment) || size < type->size || made.size > max_type_bytes ||
        (type->open_array() != nullptr && &member != &declared.members.back()))
      module_.refuse(member.name, "this member cannot be laid out");
    made.members.push_back({std::string(member.name), base::round_up(made.size, alignment), type});
    made.size = made.members.back().offset + size;
    made.alignment = std::max(made.alignment, alignment);
    made.depth = std::max(made.depth, type->depth + 1);
  }
  if (made.open_array() == nullptr) made.size = base::round_up(made.size, made.alignment);
  return std::make_shared<const Type>(std::move(made));
}

}  // namespace gpuassay::reflect
