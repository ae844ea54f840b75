// A shader's types, laid out in memory by WGSL's rules of size and alignment.
#pragma once

#include "reflect/constants.hpp"

namespace gpuassay::reflect {

struct Type;
using TypePointer = std::shared_ptr<const Type>;

struct Member {
  std::string name;
  std::uint64_t offset = 0;
  TypePointer type;
};

struct Type {
  enum class Kind { scalar, vector, matrix, array, structure };

  Kind kind = Kind::scalar;
  /// As WGSL writes it, with no aliases: "f32", "vec3<f32>" or "Particle". An atomic has the name
  /// of its scalar.
  std::string name;
  /// An array without a length counts as 0 bytes.
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
  bool atomic = false;
  /// The component of a vector, the column of a matrix or the element of an array.
  TypePointer element{};
  /// How many elements there are. It is 0 for an array whose length is that of its buffer.
  std::uint64_t count = 0;
  std::vector<Member> members{};
  /// How deeply other types nest in this one.
  int depth = 0;

  /// The bytes from one element to the next.
  std::uint64_t stride() const;
  /// The array without a length that this type is or ends with, if any.
  const Type* open_array() const;
};

TypePointer scalar_of(std::string name, std::uint64_t size);
/// Throws too_large past 2^48 bytes.
TypePointer array_of(TypePointer element, std::uint64_t count);
/// `type` with a length for its open array.
TypePointer with_length(const TypePointer& type, std::uint64_t count);

/// Names the scalar at a byte of `type` as WGSL would, such as "[3].position.y".
std::string path_to(const Type& type, std::uint64_t offset);

/// Every function throws shader_compile for a type that it cannot work out, as Constants does.
class Types {
 public:
  /// `constants` must outlive this object.
  explicit Types(Constants& constants) : constants_(constants), module_(constants.module()) {}

  /// `tokens` must be the module's own.
  TypePointer of(Tokens tokens);

 private:
  TypePointer read(Tokens tokens, std::size_t& at, int depth);
  TypePointer whole(Tokens tokens, int depth);
  TypePointer structure(const Declaration& declared, int depth);

  Constants& constants_;
  const Module& module_;
  std::map<std::string_view, TypePointer> known_;
};

}  // namespace gpuassay::reflect
