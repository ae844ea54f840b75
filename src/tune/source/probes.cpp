#include "tune/source/probes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reflect/types.hpp"
#include "reflect/uses.hpp"

namespace gpuassay::tune {
namespace {

/// A shader that has been read, and the changes to make to its text.
class Editor {
 public:
  explicit Editor(const gpu::UserCode& code) : module(code.source()), entry_(code.entry) {
    reflect::Constants plain(module);
    for (const reflect::Declaration& declared : module.declarations()) {
      if (declared.kind != reflect::Declaration::Kind::override_constant) continue;
      for (const auto& [key, value] : code.constants) {
        if (key == key_of_override(plain, declared)) overrides.emplace(declared.name, value);
      }
    }
  }

  const reflect::Declaration& entry() const { return *module.find(entry_); }

  void before(std::string_view token, const std::string& text) {
    replace(module.offset_of(token), 0, text);
  }
  void after(std::string_view token, const std::string& text) {
    replace(module.offset_of(token) + token.size(), 0, text);
  }
  void replace(reflect::Tokens tokens, const std::string& text) {
    const std::size_t first = module.offset_of(tokens.front());
    replace(first, module.offset_of(tokens.back()) + tokens.back().size() - first, text);
  }
  void append(const std::string& text) { replace(module.source().wgsl.size(), 0, "\n" + text); }

  reflect::Source edited() const {
    const std::string& old = module.source().wgsl;
    reflect::Source made{module.source().file, "", module.source().origins};
    std::size_t done = 0;
    for (const auto& [offset, change] : changes_) {
      made.wgsl.append(old, done, offset - done).append(change.second);
      done = offset + change.first;
    }
    made.wgsl.append(old, done);
    return made;
  }

  const reflect::Module module;
  reflect::Overrides overrides;

 private:
  void replace(std::size_t offset, std::size_t length, const std::string& text) {
    changes_.emplace(offset, std::pair(length, text));
  }

  std::string entry_;
  /// By offset: how many bytes to take out, and what to put in.
  std::multimap<std::size_t, std::pair<std::size_t, std::string>> changes_;
};

/// Specs number their own bindings from 0, and 1,000 is WebGPU's default limit.
constexpr std::uint32_t last_binding = 999;

struct Loop {
  std::string_view keyword;
  /// The brace that opens its body.
  std::string_view brace;
};

std::vector<Loop> loops_of(const reflect::Declaration& function) {
  std::vector<Loop> loops;
  std::string_view keyword;
  for (const std::string_view token : function.value) {
    if (token == "for" || token == "while" || token == "loop") keyword = token;
    if (token == "{" && !keyword.empty()) loops.push_back({std::exchange(keyword, {}), token});
  }
  return loops;
}

/// `name` tells this edit from any other.
gpu::Shader edited_shader(gpu::Shader shader, const std::string& name,
                          std::function<void(Editor&)> edit) {
  if (!shader.user) return shader;
  shader.user->source = [code = *shader.user, edit = std::move(edit)] {
    Editor editor(code);
    edit(editor);
    return editor.edited();
  };
  shader.user->identity += " " + name;
  return shader;
}

/// Statements that zero `place`. Of the outermost array, a thread takes every `step`th element from
/// `first`.
std::string zeroing(const std::string& place, const reflect::Type& type, const std::string& first,
                    std::uint64_t step) {
  if (type.atomic) return fmt::format("atomicStore(&{}, {}());", place, type.name);
  if (type.kind == reflect::Type::Kind::array) {
    const std::string index = fmt::format("gpuassay_{}", type.depth);
    return fmt::format("for (var {0} = {1}; {0} < {2}u; {0} += {3}u) {{ {4} }}", index, first,
                       type.count, step,
                       zeroing(fmt::format("{}[{}]", place, index), *type.element, "0u", 1));
  }
  if (type.members.empty()) return fmt::format("{} = {}();", place, type.name);
  std::string statements;
  for (const reflect::Member& member : type.members)
    statements += zeroing(place + "." + member.name, *member.type, first, step);
  return statements;
}

/// The expression for the thread's index in its workgroup, which may need a new parameter.
std::string lane_of_entry(Editor& editor) {
  const auto is_lane = [](const reflect::Declaration& one) {
    const reflect::Attribute* const builtin = one.attribute("builtin");
    return builtin != nullptr && reflect::holds(builtin->arguments, "local_invocation_index");
  };
  for (const reflect::Declaration& parameter : editor.entry().members) {
    if (is_lane(parameter)) return std::string(parameter.name);
    const reflect::Declaration* const type =
        editor.module.find(without_alias(editor.module, parameter.type)[0]);
    if (type == nullptr) continue;
    if (const auto member = std::ranges::find_if(type->members, is_lane);
        member != type->members.end())
      return fmt::format("{}.{}", parameter.name, member->name);
  }
  const reflect::Tokens tokens = editor.module.tokens();
  const auto name = std::ranges::find(tokens, editor.entry().name.data(), &std::string_view::data);
  editor.after(name[1], "@builtin(local_invocation_index) gpuassay_lane: u32, ");
  return "gpuassay_lane";
}

}  // namespace

gpu::Shader with_hidden_room(const gpu::Shader& shader, std::uint64_t elements) {
  return edited_shader(shader, fmt::format("room {}", elements), [=](Editor& editor) {
    const reflect::Tokens tokens = editor.module.tokens();
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
      if (tokens[i] != "arrayLength" || tokens[i + 1] != "(") continue;
      const std::size_t close = reflect::closing(tokens, i + 1);
      if (close == tokens.size()) return;
      editor.before(tokens[i], "(");
      editor.after(tokens[close], fmt::format(" - {}u)", elements));
    }
  });
}

gpu::Shader with_zeroed_memory(const gpu::Shader& shader) {
  return edited_shader(shader, "zeroed", [](Editor& editor) {
    reflect::Constants constants(editor.module, editor.overrides);
    reflect::Types types(constants);
    std::uint64_t threads = 1;
    if (const reflect::Attribute* const size = editor.entry().attribute("workgroup_size")) {
      for (const std::uint32_t side : constants.counts(*size)) threads *= side;
    }
    std::string statements;
    for (const reflect::UsedVariable& used : uses_of(editor.module, editor.entry()).variables) {
      if (reflect::holds(used.declared->space, "workgroup"))
        statements += zeroing(std::string(used.declared->name), *types.of(used.declared->type),
                              "gpuassay_first", threads);
    }
    editor.after(editor.entry().value.front(),
                 fmt::format("gpuassay_zero({});", lane_of_entry(editor)));
    editor.append(fmt::format("fn gpuassay_zero(gpuassay_first: u32) {{ {} workgroupBarrier(); }}",
                              statements));
  });
}

gpu::Shader with_loop_alarm(const gpu::Shader& shader, std::uint32_t turns) {
  gpu::Shader made = edited_shader(shader, fmt::format("alarm {}", turns), [=](Editor& editor) {
    for (const reflect::Declaration* function : uses_of(editor.module, editor.entry()).functions) {
      for (const Loop& loop : loops_of(*function)) editor.after(loop.brace, "gpuassay_turn();");
    }
    editor.append(
        fmt::format("@group(0) @binding({}) var<storage, read_write> gpuassay_alarm: u32;\n"
                    "var<private> gpuassay_turns = 0u;\n"
                    "fn gpuassay_turn() {{ gpuassay_turns++; if gpuassay_turns == {}u {{ "
                    "gpuassay_alarm = 1u; }} }}",
                    last_binding, turns));
  });
  if (made.user)
    made.user->slots.push_back({.binding = last_binding, .access = gpu::Slot::Access::read_write});
  return made;
}

gpu::Shader with_bounded_loops(const gpu::Shader& shader) {
  gpu::Shader made = edited_shader(shader, "bounded", [](Editor& editor) {
    for (const reflect::Declaration* function : uses_of(editor.module, editor.entry()).functions) {
      const std::vector<Loop> loops = loops_of(*function);
      for (const Loop& loop : loops) {
        // Each loop has a local count of its own, so a loop that may hold a barrier still may. The
        // highest mark is that of the outermost loop.
        const auto offset = static_cast<std::uint32_t>(editor.module.offset_of(loop.keyword));
        editor.after(function->value.front(), fmt::format("var gpuassay_{} = 0u;", offset));
        editor.after(loop.brace,
                     fmt::format("if gpuassay_{0} == gpuassay_turns {{ atomicMax(&gpuassay_mark, "
                                 "{1}u); break; }} gpuassay_{0}++;",
                                 offset, ~offset));
      }
      // A function that ended in a loop with no `break` now needs a value to return.
      if (!loops.empty() && !function->type.empty())
        editor.before(function->value.back(),
                      fmt::format("return {}();", fmt::join(function->type, " ")));
    }
    editor.append(
        fmt::format("@group(0) @binding({}) var<uniform> gpuassay_turns: u32;\n"
                    "@group(0) @binding({}) var<storage, read_write> gpuassay_mark: atomic<u32>;",
                    last_binding - 1, last_binding));
  });
  if (!made.user) return made;
  made.user->slots.push_back({.binding = last_binding - 1, .kind = gpu::Slot::Kind::uniform});
  made.user->slots.push_back({.binding = last_binding, .access = gpu::Slot::Access::read_write});
  return made;
}

void refuse_loop(const gpu::UserCode& code, std::uint32_t mark, std::string_view cause) {
  const reflect::Module module(code.source());
  const std::string_view wgsl = module.source().wgsl;
  module.refuse(wgsl.substr(std::min<std::size_t>(~mark, wgsl.size())), cause);
}

std::string with_overrides_set(const gpu::UserCode& code) {
  Editor editor(code);
  reflect::Constants constants(editor.module, editor.overrides);
  for (const auto& given : editor.overrides) {
    const reflect::Declaration& declared = *editor.module.find(given.first);
    const reflect::Constant value = constants.value({&declared.name, 1});
    // The literal must have the type that the default had, if no type is written.
    std::string text = fmt::format("{}", value.number);
    if (value.kind == reflect::Constant::Kind::boolean) text = value.number != 0 ? "true" : "false";
    if (value.kind == reflect::Constant::Kind::u32) text += "u";
    if (value.kind == reflect::Constant::Kind::real && declared.type.empty())
      text += declared.value.back().ends_with('h') ? "h" : "f";
    if (declared.value.empty()) {
      editor.after(declared.type.empty() ? declared.name : declared.type.back(), " = " + text);
    } else {
      editor.replace(declared.value, text);
    }
  }
  return editor.edited().wgsl;
}

}  // namespace gpuassay::tune
