// Where each number is in a buffer. Padding belongs to no field, so it is never filled or compared.
#pragma once

#include <string>
#include <vector>

#include "reflect/types.hpp"
#include "tune/data/numbers.hpp"

namespace gpuassay::tune {

/// Where a scalar is: its byte, and how many of the buffer's scalars come before it.
struct Place {
  std::size_t offset = 0;
  std::size_t ordinal = 0;
};

/// All the scalars of one member of a struct, in all the elements of a buffer. A buffer without
/// structs has a single field.
struct Field {
  struct Dimension {
    std::uint64_t count;
    std::uint64_t stride;
    /// How many of the buffer's scalars one step passes.
    std::uint64_t scalars;
  };

  /// The members that lead to it, such as "body.position".
  std::string name;
  const ScalarType* scalar = nullptr;
  /// Whether it lies in a struct of several members.
  bool has_siblings = false;
  std::uint64_t offset = 0;
  std::uint64_t ordinal = 0;
  /// The arrays, matrices and vectors that it lies in, from the outermost.
  std::vector<Dimension> dimensions{};
  std::uint64_t count = 1;

  /// `index` is under `count`. The buffer must fit the host's memory.
  Place place(std::uint64_t index) const;
  /// Whether `part` is a member of the name, or several in a row.
  bool is_named(std::string_view part) const;
};

struct Layout {
  Layout() = default;
  /// `whole` has no array without a length. `sides` divide the outermost array among dimensions.
  /// Throws too_large for more than 4,096 fields.
  explicit Layout(reflect::TypePointer whole, std::vector<std::uint64_t> sides = {});

  /// An array of one scalar type.
  static Layout flat(const ScalarType& scalar, const std::vector<std::uint64_t>& shape);

  reflect::TypePointer type;
  std::vector<std::uint64_t> shape;
  std::vector<Field> fields;
  std::uint64_t scalars = 0;

  std::uint64_t bytes() const { return type->size; }
  /// Whether it is one scalar type with no gaps, and so reads the same as `flat`.
  bool is_flat() const;
  /// Names the scalar at a byte, such as "[3, 17]" or "[5].position.y".
  std::string label(std::uint64_t offset) const;

  /// The array whose elements the buffer is a list of: the type itself, or a struct's last member.
  struct List {
    std::size_t offset = 0;
    std::size_t count = 0;
    std::size_t stride = 0;
  };
  /// Has no elements if there is no such array.
  List list() const;
};

}  // namespace gpuassay::tune
