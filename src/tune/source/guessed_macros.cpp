#include "tune/source/guessed_macros.hpp"

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "gpuassay/error.hpp"
#include "reflect/module.hpp"

namespace gpuassay::tune {
namespace {

/// Each flag that is tried costs one reading of the shader.
constexpr std::size_t max_flags_tried = 64;

/// What the files say in all their branches.
struct Mentions {
  /// The macros that are tested and never defined, in the order of the text.
  std::vector<std::string> flags{};
  /// The macros, functions and types that some branch provides.
  std::set<std::string, std::less<>> provided{};
};

Mentions mentions_in(const ShaderFiles& files) {
  Mentions found;
  for (const auto& file : files.all()) {
    const std::vector<std::string_view> tokens = reflect::tokens_of(file->text);
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
      const std::string_view word = tokens[i];
      const std::string_view name = tokens[tokens[i + 1] == "(" ? i + 2 : i + 1];
      if (!reflect::is_name(name)) continue;
      if (word == "ifdef" || word == "ifndef" || word == "defined") found.flags.emplace_back(name);
      const bool defines = word == "define" && i > 0 && tokens[i - 1] == "#";
      if (defines || word == "fn" || word == "struct" || word == "alias")
        found.provided.emplace(name);
    }
  }
  std::set<std::string> seen;
  std::erase_if(found.flags, [&](const std::string& name) {
    return found.provided.contains(name) || !seen.insert(name).second;
  });
  return found;
}

/// The indices of the tokens that are names with no declaration in the shader.
std::vector<std::size_t> undeclared_in(const reflect::Module& module) {
  const reflect::Tokens tokens = module.tokens();
  std::set<std::string_view> local;
  for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
    if (tokens[i + 1] == ":" || tokens[i - 1] == "let" || tokens[i - 1] == "var" ||
        tokens[i - 1] == "const")
      local.insert(tokens[i]);
  }
  std::vector<std::size_t> indices;
  for (std::size_t i = 2; i < tokens.size(); ++i) {
    if (reflect::is_name(tokens[i]) && tokens[i - 1] != "." && !local.contains(tokens[i]) &&
        module.find(tokens[i]) == nullptr)
      indices.push_back(i);
  }
  return indices;
}

/// How many names the shader lacks that another branch would provide.
std::size_t lack_with(const ShaderFiles& files, const std::filesystem::path& shader,
                      const Macros& macros) {
  try {
    const reflect::Module module(files.source(shader, macros, {}));
    const Mentions mentions = mentions_in(files);
    std::set<std::string_view> lacking;
    for (const std::size_t i : undeclared_in(module)) {
      if (mentions.provided.contains(module.tokens()[i])) lacking.insert(module.tokens()[i]);
    }
    return lacking.size();
  } catch (const Error&) {
    return std::numeric_limits<std::size_t>::max();
  }
}

}  // namespace

Macros GuessedMacros::macros() const {
  Macros all;
  for (const auto& [name, is_set] : flags) {
    if (is_set) all[name] = "1";
  }
  for (const std::string& name : types) all[name] = "f32";
  return all;
}

GuessedMacros guess_macros(const ShaderFiles& files, const std::filesystem::path& shader) {
  GuessedMacros guess;
  std::size_t lack = lack_with(files, shader, {});
  for (const std::string& flag : mentions_in(files).flags) {
    const bool is_tried = guess.flags[flag] = lack > 0 && guess.flags.size() < max_flags_tried;
    const std::size_t new_lack = is_tried ? lack_with(files, shader, guess.macros()) : lack;
    guess.flags[flag] = new_lack < lack;
    lack = std::min(lack, new_lack);
  }

  // WGSL's own names start in lower case.
  const reflect::Module module(files.source(shader, guess.macros(), {}));
  const reflect::Tokens tokens = module.tokens();
  for (const std::size_t i : undeclared_in(module)) {
    const std::string name(tokens[i]);
    if (name[0] < 'A' || name[0] > 'Z') continue;
    const bool is_type =
        base::lower_case(name).find("type") != std::string::npos || tokens[i - 1] == ":" ||
        (tokens[i - 1] == "<" && (tokens[i - 2] == "array" || tokens[i - 2].starts_with("vec")));
    (is_type ? guess.types : guess.numbers).insert(name);
    guess.flags.erase(name);
  }
  for (const std::string& name : guess.types) guess.numbers.erase(name);
  return guess;
}

}  // namespace gpuassay::tune
