#include "tune/starter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "base/text.hpp"
#include "gpu/user_slots.hpp"
#include "tune/data/layout.hpp"
#include "tune/source/guessed_macros.hpp"
#include "tune/spec/table.hpp"

namespace gpuassay::tune {
namespace {

using reflect::Declaration;

/// The guess for a macro that stands for a number.
constexpr int guessed_number = 64;

/// Text as a TOML string.
std::string in_quotes(std::string_view text) {
  std::ostringstream stream;
  stream << toml::toml_formatter(toml::value(std::string(text)),
                                 toml::format_flags::allow_unicode_strings);
  return stream.str();
}

std::string as_key(std::string_view name) {
  const bool is_ascii = std::ranges::all_of(name, [](unsigned char c) { return c < 128; });
  return is_ascii ? std::string(name) : in_quotes(name);
}

bool mentions(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) {
    return base::lower_case(name).find(word) != std::string::npos;
  });
}

class StarterWriter {
 public:
  StarterWriter(const reflect::Module& module, const Declaration& entry,
                const Declaration* reference)
      : module_(module),
        entry_(entry),
        reference_(reference),
        constants_(module, overrides_of(module)),
        types_(constants_) {
    variables_ = bound_variables(constants_, uses_of(module, entry));
    // A reference is of use only if the resources of the entry point are all that it needs.
    const auto theirs =
        bound_variables(constants_, uses_of(module, reference != nullptr ? *reference : entry));
    const auto is_ours = [&](const reflect::BoundVariable& one) {
      return std::ranges::count(variables_, one.declared, &reflect::BoundVariable::declared) > 0;
    };
    if (!std::ranges::all_of(theirs, is_ours)) reference_ = nullptr;
    is_square_ =
        sides_of(entry).size() > 1 || std::ranges::any_of(variables_, [](const auto& variable) {
          return variable.declared->space.empty();
        });
  }

  std::string grid_of(const Declaration& function) {
    std::vector<std::string> sides = sides_of(function);
    sides.resize(is_square_ ? 2 : 1, "1");
    for (std::string& side : sides)
      side = in_quotes(fmt::format("div_up({}, {})", is_square_ ? "side" : "n", side));
    return is_square_ ? fmt::format("[{}]", fmt::join(sides, ", ")) : sides.front();
  }

  /// The expression for the number of elements, in quotes.
  std::string length() const { return is_square_ ? "\"side * side\"" : "\"n\""; }

  std::string axes() {
    std::string text = fmt::format(
        "\n# Each combination of sizes is one problem, and gets its own winner.\n[sizes]\n{} = "
        "{}\n",
        is_square_ ? "side" : "n", is_square_ ? 512 : 65536);
    std::string overrides;
    for (const Declaration& declared : module_.declarations()) {
      if (declared.kind != Declaration::Kind::override_constant ||
          declared.name == (is_square_ ? "side" : "n"))
        continue;
      const reflect::Constant value = constants_.value({&declared.name, 1});
      const bool is_flag = value.kind == reflect::Constant::Kind::boolean;
      // An override whose default is an expression follows the others by itself.
      overrides +=
          fmt::format("{}{} = [{}]\n", declared.value.size() > 1 ? "# " : "", as_key(declared.name),
                      is_flag ? fmt::to_string(value.number != 0) : fmt::to_string(value.number));
    }
    if (overrides.empty()) return text;
    return text +
           "\n# The shader's override constants. List more values to have them all "
           "tried.\n[overrides]\n" +
           overrides;
  }

  std::string resources() {
    std::string text;
    for (const reflect::BoundVariable& variable : variables_) {
      const gpu::Slot slot = gpu::slot_of(module_, variable);
      constexpr std::array tables{"uniform", "buffer", "texture", "texture", "sampler"};
      text += fmt::format("\n[[{}]]\nname = {}\n", tables.at(static_cast<std::size_t>(slot.kind)),
                          in_quotes(variable.declared->name));
      if (slot.group > 0) text += fmt::format("group = {}\n", slot.group);
      text += fmt::format("binding = {}\n", slot.binding);
      if (slot.kind == gpu::Slot::Kind::uniform) text += uniform(*variable.declared);
      if (slot.kind == gpu::Slot::Kind::storage) text += buffer(variable, slot);
      if (slot.kind == gpu::Slot::Kind::sampler)
        text +=
            "filter = \"linear\"  # or \"nearest\"\naddress = \"clamp-to-edge\"  # or \"repeat\", "
            "\"mirror-repeat\"\n";
      if (slot.kind == gpu::Slot::Kind::texture || slot.kind == gpu::Slot::Kind::storage_texture)
        text += texture(*variable.declared, slot);
    }
    return text;
  }

  std::string answer() {
    const std::string mark = reference_ != nullptr ? "" : "# ";
    return fmt::format(
        "\n# A simple entry point whose outputs are the right answer. Without one, or an "
        "`expected` file\n"
        "# for each output, every result is unverified.\n{0}[reference]\n{0}entry = "
        "{1}\n{0}workgroups = {2}\n"
        "\n# How far a float may be from the right answer. Without this table, it must be equal.\n"
        "# [tolerance]\n# ulps = 4\n",
        mark, in_quotes(reference_ != nullptr ? reference_->name : "plain"),
        grid_of(reference_ != nullptr ? *reference_ : entry_));
  }

 private:
  static reflect::Overrides overrides_of(const reflect::Module& module) {
    reflect::Overrides guesses;
    for (const Declaration& declared : module.declarations()) {
      if (declared.kind == Declaration::Kind::override_constant && declared.value.empty())
        guesses.emplace(
            declared.name,
            reflect::holds(declared.type, "u32") || reflect::holds(declared.type, "i32") ? 16 : 1);
    }
    return guesses;
  }

  /// The sides of a function's workgroups, without those of 1 at the end. A side that is an
  /// override, or a macro from outside, is given by its name.
  std::vector<std::string> sides_of(const Declaration& function) {
    const reflect::Attribute* const size = function.attribute("workgroup_size");
    if (size == nullptr) module_.refuse(function.name, "this entry point has no @workgroup_size");
    const std::vector<std::uint32_t> counts = constants_.counts(*size);
    std::vector<std::string> sides;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      const Declaration* const named = size->arguments.size() == 2 * counts.size() - 1
                                           ? module_.find(size->arguments[2 * i])
                                           : nullptr;
      const bool is_axis = named != nullptr && named->value.size() <= 1 &&
                           (named->kind == Declaration::Kind::override_constant ||
                            named->attribute("macro") != nullptr);
      sides.push_back(is_axis ? std::string(named->name) : std::to_string(counts[i]));
    }
    while (sides.size() > 1 && sides.back() == "1") sides.pop_back();
    return sides;
  }

  std::string value_for(std::string_view name, const reflect::Type& type) const {
    if (!type.members.empty()) {
      std::vector<std::string> fields;
      for (const reflect::Member& member : type.members)
        fields.push_back(as_key(member.name) + " = " + value_for(member.name, *member.type));
      return fmt::format("{{ {} }}", fmt::join(fields, ", "));
    }
    if (type.kind == reflect::Type::Kind::vector)
      return fmt::format("[{}]", fmt::join(std::vector(static_cast<std::size_t>(type.count),
                                                       value_for(name, *type.element)),
                                           ", "));
    if (type.element) return "1";
    if (type.name.starts_with('f')) return "1.0";
    if (mentions(name, {"offset", "pad"})) return "0";
    if (is_square_ &&
        (name.size() == 1 || mentions(name, {"width", "height", "rows", "col", "dim", "size"})))
      return "\"side\"";
    return name == "n" || name == "ne" || mentions(name, {"count", "len", "num", "size", "rows"})
               ? length()
               : "1";
  }

  std::string uniform(const Declaration& declared) {
    // A Layout refuses a type with too many fields to write out.
    const reflect::TypePointer type = Layout(types_.of(declared.type)).type;
    if (type->members.empty())
      return fmt::format("values = {}  # {}\n", value_for(declared.name, *type), type->name);
    std::string text = "# These values are guesses. The padding is worked out for you.\n";
    for (const reflect::Member& member : type->members)
      text += fmt::format("values.{} = {}  # {}\n", as_key(member.name),
                          value_for(member.name, *member.type), member.type->name);
    return text;
  }

  std::string buffer(const reflect::BoundVariable& variable, const gpu::Slot& slot) {
    reflect::TypePointer type = types_.of(variable.declared->type);
    while (type->members.size() == 1 && type->members[0].type->kind == reflect::Type::Kind::array)
      type = type->members[0].type;
    const bool is_array = type->kind == reflect::Type::Kind::array;
    const bool is_open = type->open_array() != nullptr;
    std::string text = fmt::format("type = {}\nlength = {}\n",
                                   in_quotes(is_array ? type->element->name : type->name),
                                   is_open ? length() : std::to_string(is_array ? type->count : 1));
    if (slot.access == gpu::Slot::Access::read || !variable.may_write)
      return text +
             "# It gets random numbers. Give it a range = [low, high], a fill or a file instead.\n";
    if (!variable.may_read) return text + "role = \"output\"\n";
    const bool counts =
        Layout(is_open ? with_length(type, 1) : type).fields[0].scalar->is_integer();
    return text +
           "role = \"inout\"  # It is read and written, so it is restored before each run.\n" +
           (counts ? "fill = 0\n" : "");
  }

  std::string texture(const Declaration& declared, const gpu::Slot& slot) const {
    const reflect::Tokens type = without_alias(module_, declared.type);
    std::string_view format = reflect::holds(type, "u32")
                                  ? "rgba8uint"
                                  : (reflect::holds(type, "i32") ? "rgba8sint" : "rgba8unorm");
    if (slot.format != nullptr) format = slot.format->name;
    constexpr std::array sizes{R"(["side"])", R"(["side", "side"])", R"(["side", "side", 4])",
                               R"(["side", "side", 4])"};
    constexpr std::array roles{"input", "output", "inout"};
    return fmt::format("format = \"{}\"\nsize = {}\nrole = \"{}\"\n", format,
                       sizes.at(static_cast<std::size_t>(slot.dimension)),
                       roles.at(static_cast<std::size_t>(slot.access)));
  }

  const reflect::Module& module_;
  const Declaration& entry_;
  const Declaration* reference_;
  reflect::Constants constants_;
  reflect::Types types_;
  std::vector<reflect::BoundVariable> variables_;
  /// The problem is taken for a square, and not for a line.
  bool is_square_ = false;
};

std::string defines_table(const GuessedMacros& guess) {
  std::string lines;
  for (const std::string& name : guess.numbers)
    lines += fmt::format("{} = [{}]\n", as_key(name), guessed_number);
  for (const std::string& name : guess.types) lines += as_key(name) + " = [\"f32\"]\n";
  for (const auto& [name, is_set] : guess.flags)
    lines += fmt::format("{} = [{}]\n", as_key(name), is_set);
  if (lines.empty()) return {};
  return "\n# The shader's macros, with guessed values. true defines a macro, and false leaves it "
         "undefined.\n[defines]\n" +
         lines;
}

std::string write_starter(const base::Files& files, const std::filesystem::path& shader,
                          const std::string& name_in_spec) {
  const ShaderFiles shaders(files);
  const GuessedMacros guess = guess_macros(shaders, shader);
  reflect::Source source = shaders.source(shader, guess.macros(), {});
  // Macros for numbers are declared as marked constants, so that the spec can name them.
  for (const std::string& name : guess.numbers)
    source.wgsl += fmt::format("\n@macro const {} = {};", name, guessed_number);
  const reflect::Module module(std::move(source));

  std::vector<const Declaration*> entries;
  const Declaration* reference = nullptr;
  for (const Declaration& declared : module.declarations()) {
    if (declared.attribute("compute") == nullptr) continue;
    if (reference == nullptr && mentions(declared.name, {"plain", "reference", "naive"})) {
      reference = &declared;
    } else {
      entries.insert(declared.name == "main" ? entries.begin() : entries.end(), &declared);
    }
  }
  if (entries.empty() && reference != nullptr) entries.push_back(std::exchange(reference, nullptr));
  if (entries.empty())
    throw Error(ErrorCode::invalid_argument, shader.string() + " has no @compute entry point");
  std::vector<std::string> others;
  for (const Declaration* other : std::span(entries).subspan(1)) others.emplace_back(other->name);

  StarterWriter writer(module, *entries.front(), reference);
  return fmt::format(
             "# A spec for `gpuassay kernel`. The types and the bindings come from the shader. The "
             "sizes, the\n"
             "# grid and the values are guesses, so check them.\n"
             "version = 1\nshader = {0}\nentry = {1}{2}\n\n# How many workgroups to dispatch. This "
             "is enough for one thread to each element.\n"
             "workgroups = {3}\n\n# Give the work of one run, to see the winner's share of the "
             "device's ceilings.\n"
             "# operations = {4}\n# bytes = {4}\n",
             in_quotes(name_in_spec), in_quotes(entries.front()->name),
             others.empty() ? ""
                            : "  # It also has " + base::some_of(others) +
                                  ". For several, write a [[pass]] each.",
             writer.grid_of(*entries.front()), "\"8 * " + writer.length().substr(1)) +
         writer.axes() + defines_table(guess) + writer.resources() + writer.answer();
}

}  // namespace

std::string starter_spec(const base::Files& files, const std::filesystem::path& shader,
                         const std::string& name_in_spec) {
  try {
    return write_starter(files, shader, name_in_spec);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::io) throw;
    const std::string text = files.read_text(shader, max_text_bytes);
    const bool is_template =
        text.find("{{") != std::string::npos || text.find("{%") != std::string::npos;
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{}{}", error.what(),
                            is_template ? "\nA template cannot be read without its values; start "
                                          "from a copy that has them filled in"
                                        : ""));
  }
}

}  // namespace gpuassay::tune
