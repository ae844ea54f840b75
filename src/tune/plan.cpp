#include "tune/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bench/axes.hpp"
#include "gpuassay/error.hpp"
#include "tune/npy.hpp"

namespace gpuassay::tune {
namespace {

[[noreturn]] void refuse_at(const std::string& origin, const std::string& cause) {
  throw Error(ErrorCode::invalid_argument, fmt::format("{}: {}", origin, cause));
}

class Planner {
 public:
  Planner(const Spec& spec, const measure::Fields& point) : spec_(spec), at_(point), made_{point} {
    for (const measure::Axis& axis : spec.axes) {
      if (axis.sizes_the_problem) made_.problem[axis.name] = point.at(axis.name);
    }
  }

  bool allowed() const {
    return std::ranges::all_of(spec_.constraints, [&](const Expression& constraint) {
      return at_.number(constraint) != 0;
    });
  }

  Configuration configure(const std::vector<PassSpec>& passes) {
    for (const BufferSpec& buffer : spec_.buffers) made_.arrays.push_back(array_of(buffer));
    for (const UniformSpec& uniform : spec_.uniforms) {
      std::vector<std::uint32_t>& words = made_.uniforms.emplace_back();
      for (const auto& [type, value] : uniform.values)
        type->store(reinterpret_cast<char*>(&words.emplace_back()), scalar(*type, value));
    }
    for (const PassSpec& pass : passes) made_.passes.push_back(launch_of(pass));
    for (std::size_t i = 0; i < spec_.buffers.size(); ++i) {
      const BufferSpec& buffer = spec_.buffers[i];
      if (buffer.is_result() && !made_.written.contains(i) &&
          (&passes == &spec_.passes || buffer.expected.empty())) {
        refuse_at(buffer.origin,
                  fmt::format("buffer {} is an output, and {} binds no read_write variable to it",
                              buffer.name, passes.back().file));
      }
    }
    made_.operations = amount(spec_.operations);
    made_.bytes = amount(spec_.bytes);
    return std::move(made_);
  }

 private:
  double amount(const std::optional<Expression>& expression) const {
    if (!expression) return 0;
    const double value = at_.number(*expression);
    if (value <= 0)
      at_.refuse(*expression, "must be over 0; leave it out if there are none to count");
    return value;
  }

  double scalar(const ScalarType& type, const Expression& expression) const {
    const double value = at_.number(expression);
    if (!type.holds(value))
      at_.refuse(expression, fmt::format("is {}, which {} cannot hold", value, type.name));
    return value;
  }

  std::filesystem::path path_of(std::string name) const {
    if (name.empty()) return {};
    for (const auto& [axis, value] : made_.problem) {
      const std::string mark = "{" + axis + "}";
      const std::string text = measure::to_string(value);
      for (std::size_t at = name.find(mark); at != std::string::npos;
           at = name.find(mark, at + text.size()))
        name.replace(at, mark.size(), text);
    }
    return spec_.path.parent_path() / name;
  }

  Array array_of(const BufferSpec& buffer) const {
    Array array{.low = buffer.type->integer ? 0.0 : -1.0,
                .high = buffer.type->integer ? 255.0 : 1.0,
                .file = path_of(buffer.file),
                .expected = path_of(buffer.expected)};
    for (const Expression& side : buffer.shape) {
      const std::uint64_t length = array.shape.emplace_back(at_.count(side));
      if (length > (std::uint64_t{1} << 40) / array.count)
        at_.refuse(side, "makes over 2^40 elements");
      array.count *= length;
    }
    if (buffer.fill) array.low = array.high = scalar(*buffer.type, *buffer.fill);
    if (!buffer.range.empty()) {
      array.low = scalar(*buffer.type, buffer.range[0]);
      array.high = scalar(*buffer.type, buffer.range[1]);
      if (array.low > array.high)
        at_.refuse(buffer.range[0], "is over the end of its range; write the range as [low, high]");
    }
    return array;
  }

  gpu::Extent extent_of(const std::vector<Expression>& sides) const {
    gpu::Extent extent{1, 1, 1};
    std::ranges::transform(sides, extent.begin(),
                           [&](const Expression& side) { return at_.count(side); });
    return extent;
  }

  const Resource& resource(std::size_t i) const {
    if (i < spec_.buffers.size()) return spec_.buffers[i];
    return spec_.uniforms[i - spec_.buffers.size()];
  }

  std::size_t resource_for(const PassSpec& pass, const gpu::Slot& slot) {
    const std::string variable = fmt::format("`{}` (group {}, binding {}) of {}", slot.name,
                                             slot.group, slot.binding, pass.file);
    if (slot.kind == gpu::Slot::Kind::other)
      refuse_at(pass.origin,
                variable + " is a texture or a sampler, and a spec binds only buffers");
    const auto named = pass.bind.find(slot.name);
    std::vector<std::size_t> matches;
    for (std::size_t i = 0; i < spec_.buffers.size() + spec_.uniforms.size(); ++i) {
      const Resource& other = resource(i);
      if (named != pass.bind.end() ? other.name == named->second
                                   : other.group == slot.group && other.binding == slot.binding)
        matches.push_back(i);
    }
    if (matches.size() != 1)
      refuse_at(pass.origin, fmt::format("the spec has {} [[buffer]] or [[uniform]] for {}",
                                         matches.empty() ? "no" : "more than one", variable));
    const std::size_t i = matches.front();
    const bool is_buffer = i < spec_.buffers.size();
    if (is_buffer == (slot.kind == gpu::Slot::Kind::uniform)) {
      refuse_at(resource(i).origin, fmt::format("{} is {}, so it needs a {}", variable,
                                                is_buffer ? "a uniform" : "storage",
                                                is_buffer ? "[[uniform]]" : "[[buffer]]"));
    }
    if (is_buffer && !slot.scalar.empty() && slot.scalar != spec_.buffers[i].type->name &&
        !spec_.buffers[i].reinterpret) {
      refuse_at(resource(i).origin,
                fmt::format(
                    "buffer {} holds {}, and {} holds {}; if that is meant, add reinterpret = true",
                    resource(i).name, spec_.buffers[i].type->name, variable, slot.scalar));
    }
    if (slot.kind == gpu::Slot::Kind::read_write) made_.written.insert(i);
    return i;
  }

  Launch launch_of(const PassSpec& pass) {
    gpu::UserCode code{
        .file = pass.file, .text = pass.text, .entry = pass.entry, .templated = spec_.templated};
    gpu::Shader shader{.label = pass.file, .user = code};
    for (const auto& [name, value] : made_.point) {
      // An axis that the shader's text never names is left out, or the same shader would be
      // compiled again for each of its values.
      if (spec_.templated && pass.text.find(name) != std::string::npos)
        std::visit([&, key = name](const auto& plain) { shader.values[key] = plain; }, value);
    }
    const gpu::Declarations declared = gpu::declarations_of(shader.render_user().wgsl);
    if (!declared.functions.contains(pass.entry))
      refuse_at(pass.origin,
                fmt::format("{} has no function `{}` to be the entry", pass.file, pass.entry));
    for (const auto& [name, value] : made_.point) {
      if (!declared.overrides.contains(name) ||
          !(spec_.overrides.contains(name) || made_.problem.contains(name)))
        continue;
      if (std::holds_alternative<std::string>(value))
        refuse_at(pass.origin, fmt::format("override {} takes numbers and bools, not \"{}\"", name,
                                           measure::to_string(value)));
      code.overrides[name] = measure::number(value);
    }
    shader.user = code;
    for (const std::string& extension : declared.enabled) {
      if (extension == "f16") made_.needs.insert(Feature::f16);
      if (extension == "subgroups") made_.needs.insert(Feature::subgroups);
      if (extension.ends_with("subgroup_matrix")) made_.needs.insert(Feature::matrices);
    }
    made_.uses_workgroup_memory |= declared.uses_workgroup_memory;

    const double workgroup_bytes = pass.workgroup_bytes ? at_.number(*pass.workgroup_bytes) : 0;
    Launch launch{shader, extent_of(pass.workgroup_size), extent_of(pass.workgroups),
                  static_cast<std::uint64_t>(std::clamp(workgroup_bytes, 0.0, 0x1p40))};
    for (const auto& binding : pass.bind) {
      if (std::ranges::count(declared.slots, binding.first, &gpu::Slot::name) == 0)
        refuse_at(pass.origin,
                  fmt::format("bind: {} has no variable `{}`", pass.file, binding.first));
    }
    for (const gpu::Slot& slot : declared.slots) {
      launch.resources.push_back(resource_for(pass, slot));
      if (slot.scalar == "f64") made_.needs.insert(Feature::f64);
    }
    return launch;
  }

  const Spec& spec_;
  Evaluator at_;
  Configuration made_;
};

/// Refuses an override, buffer or uniform that no configuration uses.
void require_all_used(const Spec& spec, const std::vector<Configuration>& all) {
  std::set<std::string> overrides = spec.overrides;
  std::set<std::size_t> bound;
  for (const Configuration& configuration : all) {
    for (const Configuration* part : {&configuration, configuration.reference.get()}) {
      if (part == nullptr) continue;
      for (const Launch& launch : part->passes) {
        bound.insert(launch.resources.begin(), launch.resources.end());
        if (!launch.shader.user || part != &configuration) continue;
        for (const auto& set : launch.shader.user->overrides) overrides.erase(set.first);
      }
    }
  }
  if (!overrides.empty())
    refuse_at(spec.path.string(),
              fmt::format("[overrides] has {0}, and {1} declares no `override {0}`",
                          *overrides.begin(), spec.passes.front().file));
  std::vector<Resource> resources(spec.buffers.begin(), spec.buffers.end());
  resources.insert(resources.end(), spec.uniforms.begin(), spec.uniforms.end());
  for (std::size_t i = 0; i < resources.size(); ++i) {
    if (!bound.contains(i))
      refuse_at(resources[i].origin,
                fmt::format("no shader has a variable at the group and binding of {}",
                            resources[i].name));
  }
}

void require_same_data(const Spec& spec, const Configuration& a, const Configuration& b) {
  for (std::size_t i = 0; i < spec.buffers.size(); ++i) {
    if (spec.buffers[i].role == Role::scratch || a.arrays[i] == b.arrays[i]) continue;
    refuse_at(spec.buffers[i].origin, fmt::format("buffer {} depends on an axis that is not under "
                                                  "[sizes], which only scratch buffers may do",
                                                  spec.buffers[i].name));
  }
}

void require_files(const Spec& spec, const Configuration& configuration) {
  for (std::size_t i = 0; i < spec.buffers.size(); ++i) {
    const Array& array = configuration.arrays[i];
    for (const std::filesystem::path& file : {array.file, array.expected}) {
      if (!file.empty()) read_npy(spec.files, file, *spec.buffers[i].type, array.shape);
    }
  }
}

}  // namespace

std::vector<Configuration> plan(const Spec& spec) {
  std::vector<Configuration> all;
  for (const measure::Fields& point : bench::points_of(spec.axes)) {
    Planner planner(spec, point);
    if (!planner.allowed()) continue;
    Configuration next = planner.configure(spec.passes);
    if (!all.empty() && all.back().problem == next.problem) {
      require_same_data(spec, all.back(), next);
      next.reference = all.back().reference;
    } else {
      require_files(spec, next);
      if (!spec.reference.empty())
        next.reference =
            std::make_shared<Configuration>(Planner(spec, point).configure(spec.reference));
    }
    all.push_back(std::move(next));
  }
  if (all.empty()) refuse_at(spec.path.string(), "no configuration meets the constraints");
  require_all_used(spec, all);
  return all;
}

}  // namespace gpuassay::tune
