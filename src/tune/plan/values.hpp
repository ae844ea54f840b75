// Turns the `values` of a spec into the bytes of a variable, with WGSL's padding.
#pragma once

#include "tune/plan/pass_shader.hpp"

namespace gpuassay::tune {

/// Evaluates an expression, and refuses a value that `type` cannot hold.
double scalar_at(const Evaluator& at, const ScalarType& type, const Expression& expression);

/// A field may be left out, and is then zero, unless its name is among `used_members`. `name` is
/// the variable's. Throws invalid_argument.
std::string packed(const Value& value, const reflect::Type& type, const std::string& name,
                   const std::set<std::string_view>& used_members, const Evaluator& at);

/// The contents of a uniform that is bound to `variable`, whose `type` is null if it is not known.
/// Throws invalid_argument if the shader would read something that the spec does not give.
std::vector<std::uint32_t> uniform_words(const Resource& uniform, const PassShader& shader,
                                         const reflect::BoundVariable& variable,
                                         const reflect::TypePointer& type, const Evaluator& at);

}  // namespace gpuassay::tune
