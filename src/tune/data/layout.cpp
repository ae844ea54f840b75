#include "tune/data/layout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "base/sizes.hpp"

namespace gpuassay::tune {
namespace {

constexpr std::size_t max_fields = 4096;

/// Appends the fields of `type`, which lies where `outer` says. Returns how many scalars it holds.
std::uint64_t add_fields(const reflect::Type& type, Field outer, std::vector<Field>& fields) {
  using Kind = reflect::Type::Kind;
  if (type.kind == Kind::scalar) {
    if (fields.size() == max_fields)
      throw Error(ErrorCode::too_large, "a buffer's type has over the limit of 4,096 fields");
    // A bool can stand only in a shader that will not compile.
    outer.scalar = scalar_type(type.name == "bool" ? "u32" : type.name);
    fields.push_back(std::move(outer));
    return 1;
  }
  if (type.kind != Kind::structure) {
    const std::size_t first = fields.size();
    const std::size_t depth = outer.dimensions.size();
    outer.dimensions.push_back({type.count, type.stride(), 0});
    outer.count *= type.count;
    const std::uint64_t each = add_fields(*type.element, std::move(outer), fields);
    for (std::size_t i = first; i < fields.size(); ++i) fields[i].dimensions[depth].scalars = each;
    return each * type.count;
  }
  std::uint64_t scalars = 0;
  for (const reflect::Member& member : type.members) {
    Field inner = outer;
    inner.name += (outer.name.empty() ? "" : ".") + member.name;
    inner.has_siblings |= type.members.size() > 1;
    inner.offset += member.offset;
    inner.ordinal += scalars;
    scalars += add_fields(*member.type, std::move(inner), fields);
  }
  return scalars;
}

}  // namespace

Place Field::place(std::uint64_t index) const {
  std::uint64_t byte = offset;
  std::uint64_t before = ordinal;
  for (std::size_t i = dimensions.size(); i-- > 0;) {
    const std::uint64_t step = i == 0 ? index : index % dimensions[i].count;
    if (i > 0) index /= dimensions[i].count;
    byte += step * dimensions[i].stride;
    before += step * dimensions[i].scalars;
  }
  return {static_cast<std::size_t>(byte), static_cast<std::size_t>(before)};
}

bool Field::is_named(std::string_view part) const {
  return fmt::format(".{}.", name).find(fmt::format(".{}.", part)) != std::string::npos;
}

Layout::Layout(reflect::TypePointer whole, std::vector<std::uint64_t> sides)
    : type(std::move(whole)), shape(std::move(sides)) {
  scalars = add_fields(*type, {}, fields);
}

Layout Layout::flat(const ScalarType& scalar, const std::vector<std::uint64_t>& shape) {
  return Layout(reflect::array_of(
                    reflect::scalar_of(std::string(scalar.name), scalar.size),
                    std::reduce(shape.begin(), shape.end(), std::uint64_t{1}, std::multiplies())),
                shape);
}

bool Layout::is_flat() const {
  return fields.size() == 1 && scalars * fields[0].scalar->size == bytes();
}

std::string Layout::label(std::uint64_t offset) const {
  if (shape.size() < 2 || type->kind != reflect::Type::Kind::array) return path_to(*type, offset);
  std::vector<std::uint64_t> indices(shape.size());
  std::uint64_t index = offset / type->stride();
  for (std::size_t i = shape.size(); i-- > 0; index /= shape[i]) indices[i] = index % shape[i];
  return fmt::format("[{}]{}", fmt::join(indices, ", "),
                     path_to(*type->element, offset % type->stride()));
}

Layout::List Layout::list() const {
  const reflect::Type* array = type.get();
  std::uint64_t offset = 0;
  for (; array->kind == reflect::Type::Kind::structure; array = array->members.back().type.get())
    offset += array->members.back().offset;
  if (array->kind != reflect::Type::Kind::array) return {};
  return {base::host_size(offset), base::host_size(array->count), base::host_size(array->stride())};
}

}  // namespace gpuassay::tune
