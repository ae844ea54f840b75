#include "tune/plan/configure.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tune/plan/data.hpp"
#include "tune/plan/values.hpp"
#include "tune/source/probes.hpp"

namespace gpuassay::tune {
namespace {

constexpr std::size_t max_steps = 4096;
constexpr std::uint64_t max_room_elements = 1024;

gpu::Extent extent_of(const std::vector<Expression>& sides, const Evaluator& at) {
  gpu::Extent extent{1, 1, 1};
  std::ranges::transform(sides, extent.begin(),
                         [&](const Expression& side) { return at.count(side); });
  return extent;
}

/// The resource that a pass binds to a variable: the one that `bind` names, or else the one at the
/// variable's group and binding, or else one of the same name that gives no binding.
std::vector<std::size_t> resources_for(const Spec& spec, const PassSpec& pass,
                                       const reflect::BoundVariable& variable) {
  const auto all = [&](const auto& test) {
    std::vector<std::size_t> matches;
    for (std::size_t i = 0; i < spec.resources.size(); ++i) {
      if (test(spec.resources[i])) matches.push_back(i);
    }
    return matches;
  };
  const std::string name(variable.declared->name);
  if (const auto named = pass.bind.find(name); named != pass.bind.end())
    return all([&](const Resource& one) { return one.name == named->second; });
  const std::vector<std::size_t> placed = all([&](const Resource& one) {
    return one.group == variable.group && one.binding == variable.binding;
  });
  return placed.empty() ? all([&](const Resource& one) { return !one.binding && one.name == name; })
                        : placed;
}

Resource::Kind kind_for(const gpu::Slot& slot) {
  using enum Resource::Kind;
  return std::array{uniform, buffer, texture, texture, sampler}.at(
      static_cast<std::size_t>(slot.kind));
}

std::size_t swapped(std::size_t resource, const Repetition& repetition, std::uint64_t repeat) {
  if (!repetition.swap || repeat % 2 == 0) return resource;
  const auto [a, b] = *repetition.swap;
  return resource == a ? b : (resource == b ? a : resource);
}

class Configurer {
 public:
  Configurer(const Spec& spec, Configuration& made) : spec_(spec), at_(made.point), made_(made) {}

  /// Works out the data too, unless it is there already.
  void configure(const std::vector<PassSpec>& passes) {
    for (const PassSpec& pass : passes) shaders_.emplace_back(spec_, pass, made_.point);
    for (std::size_t i = made_.data.size(); i < spec_.resources.size(); ++i) {
      const Resource& resource = spec_.resources[i];
      made_.data.push_back(resource.holds_data() ? data_of(spec_, resource, at_, shaders_)
                                                 : Data());
    }
    for (PassShader& shader : shaders_) add_program(shader);
    const std::uint64_t repeats = count_of(spec_.repeat, at_);
    for (std::uint64_t step = 0; step < repeats; ++step) {
      for (std::size_t pass = 0; pass < passes.size(); ++pass) add_steps(pass, step);
    }
    for (std::size_t i = 0; i < spec_.resources.size(); ++i) {
      const Resource& resource = spec_.resources[i];
      if (resource.is_result() && !writable_.contains(i) && !made_.written.contains(i) &&
          (&passes == &spec_.passes || resource.expected.empty())) {
        refuse_at(resource.origin,
                  fmt::format("{} is an output, and {} binds no variable to it that can be written",
                              resource.title(), passes.back().file));
      }
    }
    made_.operations = amount(spec_.operations);
    made_.bytes = amount(spec_.bytes);
  }

 private:
  /// A variable that the entry point uses.
  struct Variable {
    std::size_t resource;
    reflect::TypePointer type;
  };

  double amount(const std::optional<Expression>& expression) const {
    if (!expression) return 0;
    const double value = at_.number(*expression);
    if (value <= 0)
      at_.refuse(*expression, "must be over 0; leave it out if there are none to count");
    return value;
  }

  static std::uint64_t count_of(const Repetition& repetition, const Evaluator& at) {
    return repetition.count ? at.count(*repetition.count) : 1;
  }

  /// Notes what the shader declares, whether or not its entry point uses it.
  void note_declarations(PassShader& shader) {
    for (const auto& given : shader.overrides) made_.overrides.insert(given.first);
    for (const std::string_view extension : shader.module.enabled()) {
      if (extension == "f16") made_.needs.insert(Feature::f16);
      if (extension == "subgroups") made_.needs.insert(Feature::subgroups);
      if (extension.ends_with("subgroup_matrix")) made_.needs.insert(Feature::matrices);
    }
    for (const auto& named : shader.pass.bind) {
      if (shader.module.find(named.first, reflect::Declaration::Kind::variable) == nullptr)
        refuse_at(shader.pass.origin,
                  fmt::format("bind: {} has no variable `{}`", shader.pass.file, named.first));
    }
    for (const reflect::Declaration& declared : shader.module.declarations()) {
      if (declared.kind != reflect::Declaration::Kind::variable) continue;
      for (const reflect::BoundVariable& variable :
           bound_variables(shader.constants, {.variables = {{&declared}}})) {
        for (const std::size_t i : resources_for(spec_, shader.pass, variable)) {
          made_.declared.insert(i);
          if (reflect::holds(declared.space, "read_write")) writable_.insert(i);
        }
      }
    }
  }

  /// Checks that resource `i` fits a variable, and completes the variable's slot.
  void bind(std::size_t i, const PassShader& shader, const reflect::BoundVariable& variable,
            const reflect::TypePointer& type, gpu::Slot& slot) {
    const Resource& resource = spec_.resources[i];
    if (resource.kind != kind_for(slot)) {
      refuse_at(resource.origin,
                fmt::format("{} needs a [[{}]], and is bound to {}", shader.title_of(variable),
                            name_of(kind_for(slot)), resource.title()));
    }
    if (resource.kind == Resource::Kind::buffer)
      bind_buffer(resource, made_.data[i], shader, variable, type);
    if (resource.kind == Resource::Kind::texture)
      bind_texture(resource, made_.data[i], shader, variable, slot);
    slot.linear = resource.sampler.linear;
    made_.declared.insert(i);
    if (type && reflect::holds(reflect::tokens_of(type->name), "f64"))
      made_.needs.insert(Feature::f64);
  }

  void add_program(PassShader& shader) {
    note_declarations(shader);
    const PassSpec& pass = shader.pass;
    const std::string& wgsl = shader.module.source().wgsl;
    gpu::UserCode code{shader.source, fmt::format("{:x} {}", gpu::hash_text(wgsl), wgsl.size()),
                       pass.entry};
    for (const auto& [name, value] : shader.overrides)
      code.constants.emplace_back(key_of_override(shader.constants, *shader.module.find(name)),
                                  value);
    std::vector<Variable>& variables = variables_.emplace_back();
    for (const reflect::BoundVariable& variable : shader.bound) {
      const std::vector<std::size_t> matches = resources_for(spec_, pass, variable);
      gpu::Slot& slot = code.slots.emplace_back(gpu::slot_of(shader.module, variable));
      if (matches.size() != 1) {
        refuse_at(pass.origin,
                  fmt::format("the spec has {} [[{}]] for {}, by its binding or its name",
                              matches.empty() ? "no" : "more than one", name_of(kind_for(slot)),
                              shader.title_of(variable)));
      }
      variables.push_back({matches[0], variable.declared->space.empty()
                                           ? nullptr
                                           : shader.type_of(*variable.declared)});
      bind(matches[0], shader, variable, variables.back().type, slot);
    }

    const double stated_bytes = pass.workgroup_bytes ? at_.number(*pass.workgroup_bytes) : 0;
    Program& program = made_.programs.emplace_back(Program{
        .shader = {.label = pass.file, .user = std::move(code)},
        .workgroup_size = shader.workgroup_size().value_or(extent_of(pass.workgroup_size, at_)),
        .workgroup_bytes = shader.workgroup_bytes().value_or(
            static_cast<std::uint64_t>(std::clamp(stated_bytes, 0.0, 0x1p40))),
        .has_loops =
            std::ranges::any_of(shader.uses.functions, [](const reflect::Declaration* function) {
              return std::ranges::any_of(function->value, [](std::string_view token) {
                return token == "for" || token == "while" || token == "loop";
              });
            })});
    add_room(program, shader, variables);
    made_.cautions.insert(made_.cautions.end(), shader.cautions.begin(), shader.cautions.end());
  }

  /// Every array without a length gets room for the same number of elements, so that one correction
  /// fits each `arrayLength`, whichever array it is called on.
  static void add_room(Program& program, const PassShader& shader,
                       const std::vector<Variable>& variables) {
    std::uint64_t elements = shader.cautions.empty() ? max_room_elements : 0;
    for (const Variable& variable : variables) {
      const reflect::Type* const open = variable.type ? variable.type->open_array() : nullptr;
      program.room.push_back(open != nullptr ? open->stride() : 0);
      if (open != nullptr) elements = std::min(elements, room_bytes / open->stride());
    }
    // A binding is whole words.
    elements -= elements % 2;
    for (std::uint64_t& bytes : program.room) bytes *= elements;
    const bool asks_lengths = elements > 0 && reflect::holds(shader.module.tokens(), "arrayLength");
    program.roomy_shader =
        asks_lengths ? with_hidden_room(program.shader, elements) : program.shader;
  }

  /// Adds all the turns of one pass. An axis named `step` or `turn` hides these counters.
  void add_steps(std::size_t index, std::uint64_t step) {
    const PassShader& shader = shaders_[index];
    const PassSpec& pass = shader.pass;
    const auto evaluator = [&](std::uint64_t turn) {
      measure::Fields values = made_.point;
      if (spec_.repeat.count) values.emplace("step", static_cast<std::int64_t>(step));
      if (pass.repeat.count) values.emplace("turn", static_cast<std::int64_t>(turn));
      return Evaluator(values);
    };
    const std::uint64_t turns = count_of(pass.repeat, evaluator(0));
    for (std::uint64_t turn = 0; turn < turns; ++turn) {
      if (made_.steps.size() == max_steps)
        refuse_at(pass.origin, "the repeats are over the limit of 4,096 dispatches");
      const Evaluator at = evaluator(turn);
      Step& made = made_.steps.emplace_back(
          Step{index, {}, extent_of(pass.workgroups, at), pass.indirect, pass.indirect_offset});
      for (std::size_t v = 0; v < shader.bound.size(); ++v) {
        const std::size_t i =
            swapped(swapped(variables_[index][v].resource, pass.repeat, turn), spec_.repeat, step);
        made.bound.push_back(bound_to(i, index, v, at));
      }
      if (!pass.indirect) continue;
      made_.declared.insert(*pass.indirect);
      if (made_.data[*pass.indirect].layout.bytes() < pass.indirect_offset + 12)
        refuse_at(pass.origin, fmt::format("{} is too short to hold the three counts of a grid",
                                           spec_.resources[*pass.indirect].title()));
    }
  }

  /// Binds resource `i` to variable `v` of a pass.
  Step::Bound bound_to(std::size_t i, std::size_t pass, std::size_t v, const Evaluator& at) {
    const PassShader& shader = shaders_[pass];
    const reflect::BoundVariable& variable = shader.bound[v];
    const auto& [usual, type] = variables_[pass][v];
    gpu::Slot slot = gpu::slot_of(shader.module, variable);
    if (i != usual) bind(i, shader, variable, type, slot);
    Step::Bound bound{i, slot.access != gpu::Slot::Access::read &&
                             (slot.kind != gpu::Slot::Kind::storage || variable.may_write)};
    if (bound.may_write) made_.written.insert(i);
    if (slot.kind == gpu::Slot::Kind::uniform)
      bound.uniform = uniform_words(spec_.resources[i], shader, variable, type, at);
    return bound;
  }

  const Spec& spec_;
  Evaluator at_;
  Configuration& made_;
  std::deque<PassShader> shaders_;
  /// For each pass, one for each slot.
  std::vector<std::vector<Variable>> variables_;
  /// The buffers that a shader declares as read_write.
  std::set<std::size_t> writable_;
};

}  // namespace

bool meets_constraints(const Spec& spec, const measure::Fields& point) {
  const Evaluator at(point);
  return std::ranges::all_of(
      spec.constraints, [&](const Expression& constraint) { return at.number(constraint) != 0; });
}

Configuration configure(const Spec& spec, const measure::Fields& point) {
  Configuration made{point};
  for (const measure::Axis& axis : spec.axes) {
    if (axis.sizes_the_problem) made.problem[axis.name] = point.at(axis.name);
  }
  try {
    Configurer(spec, made).configure(spec.passes);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::invalid_argument || error.code() == ErrorCode::io) throw;
    return {point, made.problem, error};
  }
  return made;
}

Configuration configure_reference(const Spec& spec, const Configuration& kernel) {
  Configuration made{.point = kernel.point, .problem = kernel.problem, .data = kernel.data};
  try {
    Configurer(spec, made).configure(spec.reference);
  } catch (const Error& error) {
    throw Error(error.code() == ErrorCode::io ? ErrorCode::io : ErrorCode::invalid_argument,
                error.what());
  }
  return made;
}

}  // namespace gpuassay::tune
