#include "tune/plan/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "base/parallel.hpp"
#include "tune/data/data_file.hpp"
#include "tune/plan/configure.hpp"

namespace gpuassay::tune {
namespace {

bool is_same_data(const Data& a, const Data& b) {
  return a.layout.type->name == b.layout.type->name && a.layout.bytes() == b.layout.bytes() &&
         a.layout.shape == b.layout.shape &&
         std::tie(a.file, a.bytes, a.ranges, a.expected) ==
             std::tie(b.file, b.bytes, b.ranges, b.expected);
}

bool is_named_anywhere(const Spec& spec, const std::string& macro) {
  const auto names_it = [&](const PassSpec& pass) {
    return std::ranges::any_of(pass.define, [&](const std::string& text) {
      return text.find("{" + macro + "}") != std::string::npos;
    });
  };
  return std::ranges::any_of(spec.passes, names_it) ||
         std::ranges::any_of(spec.shaders->all(), [&](const auto& file) {
           return reflect::holds(reflect::tokens_of(file->text), macro);
         });
}

}  // namespace

std::vector<ConfigurationPointer> Planner::plan(std::span<const measure::Fields> points,
                                                Mistakes mistakes) {
  std::vector<Configuration> made(points.size());
  // Whichever thread is fastest, the mistake that is reported is that of the first point with one.
  std::vector<std::exception_ptr> errors(points.size());
  std::atomic<std::size_t> end = points.size();
  const auto configure_at = [&](std::size_t i) {
    try {
      if (i < end) made[i] = configure(*spec_, points[i]);
    } catch (const Error&) {
      errors[i] = std::current_exception();
      if (mistakes == Mistakes::thrown) end = std::min(i, end.load());
    }
  };
  // Input past a limit is refused before every thread has taken memory for it.
  if (!points.empty()) configure_at(0);
  base::parallel_for(points.size(), [&](std::size_t i) {
    if (i > 0) configure_at(i);
  });
  std::vector<ConfigurationPointer> all;
  for (std::size_t i = 0; i < points.size(); ++i) {
    try {
      if (errors[i]) std::rethrow_exception(errors[i]);
      if (!made[i].mistake) join_problem(made[i]);
    } catch (const Error& error) {
      if (mistakes == Mistakes::thrown) throw;
      made[i] = {.point = points[i], .mistake = error};
    }
    all.push_back(std::make_shared<const Configuration>(std::move(made[i])));
  }
  return all;
}

void Planner::join_problem(Configuration& configuration) {
  const Spec& spec = *spec_;
  const auto first = first_of_problem_.find(configuration.problem);
  for (std::size_t i = 0; i < spec.resources.size(); ++i) {
    const Resource& resource = spec.resources[i];
    const Data& data = configuration.data[i];
    if (!resource.holds_data()) continue;
    if (first == first_of_problem_.end()) {
      for (const std::filesystem::path& file : {data.file, data.expected}) {
        if (!file.empty()) require_data_file(spec.files, file, data.layout);
      }
    } else if (resource.role != Role::scratch && !is_same_data(data, first->second.data[i])) {
      refuse_at(
          resource.origin,
          resource.title() +
              " depends on an axis that is not under [sizes], which only scratch buffers may do");
    }
  }
  if (first != first_of_problem_.end()) {
    configuration.reference = first->second.reference;
    return;
  }
  if (!spec.reference.empty())
    configuration.reference =
        std::make_shared<const Configuration>(configure_reference(spec, configuration));
  first_of_problem_.emplace(configuration.problem, configuration);
}

void Planner::require_all_used(const std::vector<ConfigurationPointer>& all) const {
  const Spec& spec = *spec_;
  if (all.empty()) refuse_at(spec.path.string(), "no configuration meets the constraints");
  if (first_of_problem_.empty()) return;
  std::set<std::string> overrides = spec.overrides;
  std::set<std::size_t> declared;
  for (const ConfigurationPointer& one : all) {
    for (const std::string& name : one->overrides) overrides.erase(name);
    declared.insert(one->declared.begin(), one->declared.end());
    if (one->reference)
      declared.insert(one->reference->declared.begin(), one->reference->declared.end());
  }
  const std::string& shader = spec.passes.front().file;
  if (!overrides.empty())
    refuse_at(spec.path.string(),
              fmt::format("[overrides] has {0}, and {1} declares no `override {0}`",
                          *overrides.begin(), shader));
  for (const std::string& name : spec.defines) {
    if (!is_named_anywhere(spec, name))
      refuse_at(spec.path.string(),
                fmt::format("[defines] has {}, and {} never names it", name, shader));
  }
  for (std::size_t i = 0; i < spec.resources.size(); ++i) {
    const Resource& resource = spec.resources[i];
    if (declared.contains(i)) continue;
    refuse_at(
        resource.origin,
        resource.binding
            ? "no shader has a variable at the group and binding of " + resource.name
            : fmt::format("no shader has a variable named {}; give it a binding", resource.name));
  }
}

std::vector<std::string> Planner::inputs() const {
  std::vector<std::string> paths{spec_->path.string()};
  for (const auto& file : spec_->shaders->all()) paths.push_back(file->name);
  for (const auto& problem : first_of_problem_) {
    for (const Data& data : problem.second.data) {
      for (const std::filesystem::path& file : {data.file, data.expected}) {
        if (!file.empty()) paths.push_back(file.string());
      }
    }
  }
  return paths;
}

}  // namespace gpuassay::tune
