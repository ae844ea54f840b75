#include "bindings/compute/elements.hpp"

namespace gpuassay::bindings {

using detail::Bytes;
using detail::ElementType;

std::uint64_t item_size(std::string_view type) {
  if (type == array_type<std::int8_t>) return 1;
  if (type == array_type<Half>) return 2;
  return type.ends_with("64Array") ? 8 : 4;
}

ElementType element_called(const char* key, std::string_view type) {
  if (type == array_type<float>) return ElementType::f32;
  if (type == array_type<std::int32_t>) return ElementType::i32;
  if (type != array_type<std::uint32_t>)
    Options::refuse(key, "of Uint32Array, Int32Array or Float32Array");
  return ElementType::u32;
}

ElementType element_of(const Value& arguments, const char* key) {
  return element_called(key, type_of(arguments, key));
}

const Bytes& bytes_at(const Value& arguments, const char* key) {
  return object<Bytes>(arguments, key);
}

const Bytes& bytes_at(const Value& arguments, const char* key, std::string_view type) {
  if (type_of(arguments, key) != type)
    Options::refuse(key, "a device array of " + std::string(type));
  return bytes_at(arguments, key);
}

std::optional<Bytes> optional_bytes(const Value& arguments, const char* key,
                                    std::string_view type) {
  return arguments.contains(key) ? std::optional(bytes_at(arguments, key, type)) : std::nullopt;
}

Value bytes_reply(const Value& arguments, const Bytes& output, std::string_view type,
                  const char* key) {
  return arguments.contains(key) ? Value() : keep_bytes(output, type);
}

Operator operator_of(const Value& arguments) {
  if (arguments.contains("op") && arguments["op"].is_object()) {
    const Options op(arguments["op"]);
    CustomOperator custom{op.get<std::string>("combine"), op.get<std::string>("identity")};
    op.read("declarations", custom.declarations);
    return custom;
  }
  Builtin builtin = Builtin::add;
  Options(arguments).read("op", builtin, {"add", "min", "max"});
  return builtin;
}

Scalars scalars_of(const Value& object, const char* key) {
  Scalars scalars;
  if (!object.contains(key)) return scalars;
  const Value& given = object[key];
  if (!given.is_object()) Options::refuse(key, "an object");
  for (auto one = given.begin(); one != given.end(); ++one) {
    const char* const integer = one->contains("u32") ? "u32" : "i32";
    const Value& number = one->contains(integer) ? (*one)[integer] : *one;
    if (!number.is_number())
      Options::refuse(one.key().c_str(), "a finite number, { u32: number } or { i32: number }");
    const ElementType whole = one->contains("u32") ? ElementType::u32 : ElementType::i32;
    scalars.emplace(one.key(),
                    Scalar(one->is_number() ? ElementType::f32 : whole, number.get<double>()));
  }
  return scalars;
}

}  // namespace gpuassay::bindings
