#pragma once

#include "gpu/user_slots.hpp"
#include "reflect/types.hpp"
#include "tune/spec/spec.hpp"

namespace gpuassay::tune {

/// Makes the plain WGSL of one pass at one point. It may outlive the spec.
std::function<reflect::Source()> source_of(const Spec& spec, const PassSpec& pass,
                                           const measure::Fields& point);

/// The shader of one pass at one point, and what it declares.
class PassShader {
 public:
  /// Throws shader_compile if the shader cannot be read, and otherwise as `preprocess` does.
  PassShader(const Spec& spec, const PassSpec& pass_spec, const measure::Fields& point);

  /// These return nothing for what cannot be worked out, and add to `cautions`. If that is because
  /// of a mistake, the compiler gives the better message.
  reflect::TypePointer type_of(const reflect::Declaration& variable);
  std::optional<std::array<std::uint64_t, 3>> workgroup_size();
  std::optional<std::uint64_t> workgroup_bytes();

  /// Such as "`x` (group 0, binding 1) of scale.wgsl".
  std::string title_of(const reflect::BoundVariable& variable) const;

  const PassSpec& pass;
  const std::function<reflect::Source()> source;
  const reflect::Module module;
  /// The values that the point gives to the shader's overrides.
  const reflect::Overrides overrides;
  reflect::Constants constants;
  reflect::Types types;
  const reflect::Declaration& entry;
  const reflect::Uses uses;
  const std::vector<reflect::BoundVariable> bound;
  std::vector<std::string> cautions;

 private:
  template <class Find>
  auto if_known(std::string_view what, const Find& find) -> decltype(find());
};

}  // namespace gpuassay::tune
