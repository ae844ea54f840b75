#include "gpu/wgpu/wgsl.hpp"

#include <algorithm>
#include <regex>
#include <utility>

#include "base/text.hpp"
#include "reflect/tokens.hpp"

namespace gpuassay::gpu::wgpu {
namespace {

bool casts_bits_to_halves(std::string_view wgsl) {
  const std::vector<std::string_view> tokens = reflect::tokens_of(wgsl);
  for (std::size_t i = 0; i + 4 < tokens.size(); ++i) {
    if (tokens[i] == "bitcast" && tokens[i + 2].starts_with("vec") &&
        (tokens[i + 2].ends_with('h') || tokens[i + 4] == "f16"))
      return true;
  }
  return false;
}

/// Names the valid WGSL that wgpu-native 27 has refused, if that is what `error` is about.
std::string_view known_gap(const CompileError& error, std::string_view line,
                           std::string_view wgsl) {
  const auto says = [&](std::string_view words) {
    return error.message.find(words) != std::string::npos;
  };
  static const std::regex bare_lane(R"(subgroup(Shuffle|Broadcast)\w*\(.*, *\d+ *\))");
  if (says("can't be passed into functions"))
    return "A pointer to a buffer or to workgroup memory as a parameter";
  if (says("language extension is not yet supported")) return "This language extension";
  if (says("Subgroup operation is invalid") &&
      std::regex_search(std::string(line.substr(0, 1000)), bare_lane))
    return "A lane given as a number with no `u`";
  if (says("atomic<") && line.find("workgroupUniformLoad") != std::string_view::npos)
    return "workgroupUniformLoad of an atomic";
  // Its compiler casts each component by itself, and then trips over the type of the result.
  const bool is_about_a_type = !says("no definition in scope") && !says(", found \"");
  if (says("Uint, width: 2") || says("Sint, width: 2") ||
      (is_about_a_type && casts_bits_to_halves(wgsl)))
    return "A bitcast between words and vectors of f16, as this shader has,";
  return {};
}

}  // namespace

// The message holds a position, excerpts of the code with ^ marks under them, and notes. After a
// parsing error, the position points to the mistake. After a validation error, the position points
// to the whole function, and the last mark points to the mistake.
CompileError diagnose(const std::string& message, std::string_view wgsl) {
  const std::vector<std::string_view> code = base::lines_of(wgsl);
  static const std::regex headline(R"(.*?(parsing|validation) error:? *(.*))");
  static const std::regex position(R"( *┌─ \w*:(\d{1,9}):(\d{1,9}))");
  static const std::regex excerpt(R"( *(\d{1,9}) │.*)");
  static const std::regex note(R"( *= (.*))");
  CompileError found{.message = message};
  bool validates = false;
  std::size_t line = 0;
  std::ptrdiff_t margin = 0;
  const auto characters = [](std::string_view text) {
    return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
  };
  for (const std::string_view whole : base::lines_of(message)) {
    const std::string text(whole.substr(0, 1000));
    std::smatch match;
    if (found.cause.empty() && std::regex_match(text, match, headline)) {
      validates = match[1] == "validation";
      found.cause = match[2];
    } else if (!found.position && std::regex_match(text, match, position)) {
      found.position = {std::stoul(match[1]) - 1, std::stoul(match[2]) - 1};
    } else if (std::regex_match(text, match, excerpt)) {
      line = std::min<std::size_t>(std::stoul(match[1]), code.size()) - 1;
      margin = characters(whole) - characters(code.at(line));
    } else if (std::regex_match(text, match, note)) {
      found.cause += (found.cause.empty() ? "" : "; ") + match[1].str();
    } else if (const std::size_t mark = text.find('^');
               validates && mark != std::string::npos && text.find("╰") == std::string::npos) {
      const std::ptrdiff_t column = characters(whole.substr(0, mark)) - margin;
      found.position = {line, static_cast<std::size_t>(std::max<std::ptrdiff_t>(0, column))};
    }
  }
  const bool has_line = found.position && found.position->line < code.size();
  if (const auto gap = known_gap(found, has_line ? code[found.position->line] : "", wgsl);
      !gap.empty()) {
    const std::string hint = " (" + std::string(gap) +
                             " is valid WGSL, so the limit is this runtime's: wgpu-native cannot "
                             "compile it. gpuassay's Node command can.)";
    found.cause += hint;
    found.message += hint;
  }
  return found;
}

std::string adapted_wgsl(std::string wgsl) {
  // wgpu gives every loop a countdown, even one of ours that is marked to run once.
  for (const std::string_view marked : {"loop/*once*/", "break;/*once*/"})
    wgsl = base::replaced(wgsl, marked, std::string(marked.size(), ' '));
  if (wgsl.find("subgroups") == std::string::npos) return wgsl;
  const std::vector<std::string_view> tokens = reflect::tokens_of(wgsl);
  const bool elects = reflect::holds(tokens, "subgroupElect");
  const auto blank = [&](std::string_view token) {
    std::fill_n(wgsl.begin() + (token.data() - wgsl.data()), token.size(), ' ');
  };
  // WGSL requires `enable subgroups;`, but wgpu-native rejects that directive.
  for (auto first = tokens.begin(); first != tokens.end();) {
    const auto semicolon = std::find(first, tokens.end(), ";");
    if (semicolon == tokens.end()) break;
    const reflect::Tokens statement(std::exchange(first, semicolon + 1), semicolon + 1);
    const auto word = std::ranges::find(statement, "subgroups");
    if (statement[0] != "enable" || word == statement.end()) continue;
    const bool alone = statement.size() <= 4;
    std::ranges::for_each(alone ? statement : reflect::Tokens(word, word[1] == "," ? 2 : 1), blank);
  }
  if (elects) wgsl += "\nfn subgroupElect() -> bool { return subgroupExclusiveAdd(1u) == 0u; }\n";
  return wgsl;
}

}  // namespace gpuassay::gpu::wgpu
