#include "tune/plan/data.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "tune/plan/values.hpp"

namespace gpuassay::tune {
namespace {

constexpr std::uint64_t max_elements = std::uint64_t{1} << 40;

reflect::TypePointer type_named(const std::string& name, const Resource& buffer,
                                std::deque<PassShader>& shaders) {
  for (PassShader& shader : shaders) {
    if (const reflect::Declaration* const declared = shader.module.find(name))
      return shader.types.of({&declared->name, 1});
  }
  try {
    const reflect::Module module(reflect::Source::of({"", "alias a = " + name + ";"}));
    reflect::Constants constants(module);
    return reflect::Types(constants).of(module.declarations()[0].type);
  } catch (const Error&) {
    refuse_at(buffer.origin,
              fmt::format(
                  "the type \"{}\" is no struct or alias of the shader, no vector or matrix, and "
                  "none of: {}",
                  name, fmt::join(scalar_types | std::views::transform(&ScalarType::name), ", ")));
  }
}

Layout layout_of(const Resource& resource, const Evaluator& at, std::deque<PassShader>& shaders) {
  std::vector<std::uint64_t> shape;
  std::uint64_t count = 1;
  for (const Expression& side : resource.shape) {
    if (shape.emplace_back(at.count(side)) > max_elements / count)
      at.refuse(side, "makes over 2^40 elements");
    count *= shape.back();
  }
  if (resource.format != nullptr) {
    std::ranges::reverse(shape);
    shape.push_back(resource.format->channels);
    return Layout::flat(*scalar_type(resource.format->scalar), shape);
  }
  const std::string name = at.filled_in(resource.type);
  if (const ScalarType* const scalar = scalar_type(name)) return Layout::flat(*scalar, shape);
  const reflect::TypePointer type = type_named(name, resource, shaders);
  if (type->open_array() == nullptr)
    return Layout(shape.empty() ? type : array_of(type, count), shape);
  if (shape.empty())
    refuse_at(resource.origin, fmt::format("{} needs a length, for the array that {} ends with",
                                           resource.title(), name));
  return Layout(with_length(type, count), type->element ? shape : std::vector<std::uint64_t>());
}

/// The entry under `fields` with the longest name that fits `field` and passes `test`, or null.
const FieldSpec* spec_of(const Resource& resource, const Field& field,
                         bool (*test)(const FieldSpec&)) {
  const FieldSpec* best = nullptr;
  std::size_t longest = 0;
  for (const auto& [name, one] : resource.fields) {
    if (name.size() > longest && field.is_named(name) && test(one))
      std::tie(best, longest) = std::pair(&one, name.size());
  }
  return best;
}

bool has_floats(const Layout& layout) {
  return std::ranges::any_of(layout.fields,
                             [](const Field& field) { return !field.scalar->is_integer(); });
}

Range range_of(const Resource& resource, const Layout& layout, const Field& field,
               const Evaluator& at) {
  const ScalarType& scalar = *field.scalar;
  const FieldSpec* given =
      spec_of(resource, field, [](const FieldSpec& one) { return one.fill || !one.range.empty(); });
  if (given == nullptr) given = &resource.whole;
  if (given->fill) {
    const double value = scalar_at(at, scalar, *given->fill);
    return {value, value};
  }
  // Where integers stand beside floats, the range of the whole buffer is meant for the floats.
  if (given->range.empty() ||
      (given == &resource.whole && scalar.is_integer() && has_floats(layout))) {
    if (!scalar.is_integer()) return {-1, 1};
    return {scalar.size == 1 ? scalar.min_value : 0, std::min(255.0, scalar.max_value)};
  }
  const Range range{scalar_at(at, scalar, given->range[0]), scalar_at(at, scalar, given->range[1])};
  if (range.low > range.high)
    at.refuse(given->range[0], "is over the end of its range; write the range as [low, high]");
  return range;
}

void require_known_fields(const Resource& resource, const Layout& layout) {
  for (const auto& entry : resource.fields) {
    if (std::ranges::any_of(layout.fields,
                            [&](const Field& field) { return field.is_named(entry.first); }))
      continue;
    refuse_at(
        resource.origin,
        fmt::format("{} has no field {}; {}", resource.title(), entry.first,
                    layout.fields[0].name.empty()
                        ? "give it the name of the shader's struct as its type"
                        : fmt::format("its fields are: {}",
                                      fmt::join(layout.fields | std::views::transform(&Field::name),
                                                ", "))));
  }
}

/// Whether `outer` is `inner`, or an array of it, or a struct that holds nothing but such an array.
bool is_made_of(const reflect::Type& outer, const reflect::Type& inner) {
  if (outer.name == inner.name) return true;
  if (outer.members.size() == 1) return is_made_of(*outer.members[0].type, inner);
  return outer.kind == reflect::Type::Kind::array && is_made_of(*outer.element, inner);
}

/// The layout that a variable of this type sees in a buffer of `bytes`, if it covers the buffer.
std::optional<Layout> view_of(const reflect::TypePointer& type, std::uint64_t bytes) {
  const reflect::Type* const open = type->open_array();
  if (open == nullptr)
    return base::round_up(type->size, 16) >= bytes && type->size <= bytes
               ? std::optional(Layout(type))
               : std::nullopt;
  if (bytes < type->size + open->stride()) return std::nullopt;
  return Layout(with_length(type, (bytes - type->size) / open->stride()));
}

}  // namespace

Data data_of(const Spec& spec, const Resource& resource, const Evaluator& at,
             std::deque<PassShader>& shaders) {
  const auto path_of = [&](const std::string& name) {
    return name.empty() ? std::filesystem::path() : spec.path.parent_path() / at.filled_in(name);
  };
  Data data{.layout = layout_of(resource, at, shaders),
            .file = path_of(resource.file),
            .expected = path_of(resource.expected)};
  require_known_fields(resource, data.layout);
  for (const Field& field : data.layout.fields)
    data.ranges.push_back(range_of(resource, data.layout, field, at));
  if (resource.values) {
    std::set<std::string_view> used;
    for (const PassShader& shader : shaders)
      used.insert(shader.uses.members.begin(), shader.uses.members.end());
    data.bytes = packed(*resource.values, *data.layout.type, resource.name, used, at);
  }
  if (resource.format == nullptr) return data;
  gpu::TextureOptions& texture = data.texture.emplace(gpu::TextureOptions{resource.format});
  if (resource.shape.size() == 3) texture.dimension = gpu::Dimension::three;
  for (std::size_t i = 0; i < resource.shape.size(); ++i) {
    if (at.count(resource.shape[i]) > 65536) at.refuse(resource.shape[i], "is over 65,536 texels");
    texture.size.at(i) = gpu::word(at.count(resource.shape[i]));
  }
  return data;
}

void bind_buffer(const Resource& buffer, Data& data, const PassShader& shader,
                 const reflect::BoundVariable& variable, const reflect::TypePointer& type) {
  if (!type) return;
  const reflect::Type* const open = type->open_array();
  const std::uint64_t bytes = data.layout.bytes();
  if (const std::uint64_t least = type->size + (open != nullptr ? open->stride() : 0);
      base::round_up(bytes, 4) < least) {
    refuse_at(buffer.origin,
              fmt::format("{} has {} bytes, and {} needs {}{}", buffer.title(), bytes,
                          shader.title_of(variable), open != nullptr ? "at least " : "", least));
  }
  if (buffer.reinterpret) return;
  const reflect::Type& whole = *data.layout.type;
  const reflect::Type& element = whole.kind == reflect::Type::Kind::array ? *whole.element : whole;
  const auto refuse_type = [&](const std::string& theirs) {
    refuse_at(buffer.origin,
              fmt::format("{} holds {}, and {} holds {}; if that is meant, add reinterpret = true",
                          buffer.title(), element.name, shader.title_of(variable), theirs));
  };
  const Layout declared(open != nullptr ? with_length(type, 1) : type);
  if (element.kind != reflect::Type::Kind::scalar) {
    const bool same_numbers = declared.is_flat() && data.layout.is_flat() &&
                              declared.fields[0].scalar == data.layout.fields[0].scalar;
    if (!same_numbers && !is_made_of(*type, element)) refuse_type(type->name);
    return;
  }
  const ScalarType& ours = *data.layout.fields[0].scalar;
  const ScalarType& theirs = *declared.fields[0].scalar;
  // WGSL has no narrow integers, so shaders read them packed in words.
  if (ours.is_integer() && ours.size < 4) {
    if (declared.is_flat() && !theirs.is_integer()) refuse_type(std::string(theirs.name));
    return;
  }
  // Specs have always been free to give any scalar type for a struct or an alias.
  const bool is_spelt_out =
      reflect::holds(variable.declared->type, theirs.name) ||
      std::ranges::any_of(variable.declared->type, [](std::string_view token) {
        return !reflect::scalar_of_shorthand(token).empty();
      });
  if (is_spelt_out && declared.fields[0].name.empty() && &ours != &theirs)
    refuse_type(std::string(theirs.name));
  if (!data.view && (buffer.any_order || !declared.is_flat() || &ours != &theirs))
    data.view = view_of(type, bytes);
}

void bind_texture(const Resource& texture, Data& data, const PassShader& shader,
                  const reflect::BoundVariable& variable, gpu::Slot& slot) {
  const auto require = [&](bool holds, const std::string& ours, std::string_view theirs) {
    if (holds) return;
    refuse_at(texture.origin, fmt::format("{} {}, and {} needs {}", texture.title(), ours,
                                          shader.title_of(variable), theirs));
  };
  const gpu::TexelFormat& format = *texture.format;
  const std::string has_format = fmt::format("is {}", format.name);
  if (slot.kind == gpu::Slot::Kind::storage_texture) {
    require(slot.format->name == format.name, has_format, slot.format->name);
  } else {
    const reflect::Tokens type = without_alias(shader.module, variable.declared->type);
    const std::string_view wanted = without_alias(shader.module, type.subspan(2, 1))[0];
    constexpr std::array scalars{"f32", "f32", "i32", "u32"};
    require(wanted == scalars.at(static_cast<std::size_t>(format.sample)), has_format,
            fmt::format("a format that is read as {}", wanted));
  }
  const std::size_t sides = std::min<std::size_t>(static_cast<std::size_t>(slot.dimension) + 1, 3);
  require(texture.shape.size() == sides,
          fmt::format("has {} numbers in its size", texture.shape.size()), std::to_string(sides));
  slot.format = &format;
  gpu::TextureOptions options = data.texture.value_or(gpu::TextureOptions());
  options.dimension = slot.dimension;
  options.writable |= slot.kind == gpu::Slot::Kind::storage_texture;
  data.texture = options;
}

Standard standard_of(const Spec& spec, const Configuration& configuration, std::size_t index) {
  const auto layout_at = [&](std::size_t i) -> const Layout& {
    for (const Configuration* part : {&configuration, configuration.reference.get()}) {
      if (part == nullptr) continue;
      if (const std::optional<Layout>& view = part->data[i].view) return *view;
    }
    return configuration.data[i].layout;
  };
  bool spec_has_floats = false;
  for (std::size_t i = 0; i < spec.resources.size(); ++i)
    spec_has_floats |= spec.resources[i].is_result() && has_floats(layout_at(i));

  const Resource& resource = spec.resources[index];
  Standard standard{.layout = layout_at(index), .any_order = resource.any_order};
  for (const Field& field : standard.layout.fields) {
    const FieldSpec* const own =
        spec_of(resource, field, [](const FieldSpec& one) { return one.tolerance.has_value(); });
    // An integer gets a tolerance only if that cannot have been meant for something else.
    const bool is_exact = field.scalar->is_integer() && own == nullptr &&
                          (field.has_siblings || (!resource.whole.tolerance && spec_has_floats));
    standard.tolerances.push_back(
        is_exact ? Tolerance()
                 : (own != nullptr ? *own : resource.whole).tolerance.value_or(spec.tolerance));
  }
  return standard;
}

}  // namespace gpuassay::tune
