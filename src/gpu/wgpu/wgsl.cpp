#include "gpu/wgpu/wgsl.hpp"

#include <algorithm>
#include <regex>
#include <utility>

#include "base/text.hpp"
#include "reflect/tokens.hpp"

namespace gpuassay::gpu::wgpu {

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
