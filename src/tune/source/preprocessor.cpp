#include "tune/source/preprocessor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "gpuassay/error.hpp"
#include "reflect/constants.hpp"

namespace gpuassay::tune {
namespace {

using reflect::Tokens;

/// Bounds how deeply includes nest, and how deeply macros do.
constexpr std::size_t max_nesting = 64;

/// The length of the line that `text` starts with. A block comment, and a backslash at the end of a
/// directive, carry the line on.
std::size_t line_length(std::string_view text) {
  const bool is_directive = base::trimmed(text.substr(0, text.find('\n'))).starts_with('#');
  std::size_t at = 0;
  while (at < text.size() &&
         (text[at] != '\n' || (is_directive && base::trimmed(text.substr(0, at)).ends_with('\\'))))
    at += std::max<std::size_t>(1, reflect::comment_length(text.substr(at)));
  return at;
}

/// The tokens as text, without the comments and backslashes between them.
std::string joined(Tokens tokens) {
  std::string text;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!text.empty() && !reflect::touches(tokens[i - 1], tokens[i])) text += ' ';
    text += tokens[i];
  }
  return text;
}

class Preprocessor {
 public:
  Preprocessor(const Macros& given, const SourceLoader& load)
      : given_(given), macros_(given), load_(load) {}

  reflect::Source run(const std::filesystem::path& path) {
    reflect::Source source = load_(path);
    if (given_.empty() && source.wgsl.find('#') == std::string::npos) return source;
    made_.file = source.file;
    read(path.lexically_normal(), source);
    return std::move(made_);
  }

 private:
  /// An #if that has not ended.
  struct Branch {
    reflect::Origin origin;
    bool active = false;
    /// No later #elif or #else can be active.
    bool settled = false;
    bool has_else = false;
  };

  [[noreturn]] void fail(const std::string& cause,
                         ErrorCode code = ErrorCode::invalid_argument) const {
    throw Error(code, fmt::format("{}:{}: {}", here_.file->name, here_.line + 1, cause));
  }

  /// Counts text that is read, so that includes or macros that multiply are stopped early.
  void spend(std::size_t bytes) {
    spent_ += bytes + 1;
    if (spent_ > max_wgsl_bytes)
      fail("with its includes and macros, the shader is over the limit of 16 MiB");
  }

  void read(const std::filesystem::path& path, const reflect::Source& source) {
    const auto origin_of = [&](std::size_t line) {
      return source.origins.empty() ? reflect::Origin{source.file, line}
                                    : source.origins[std::min(line, source.origins.size() - 1)];
    };
    open_files_.push_back(path);
    std::vector<Branch> branches;
    std::size_t number = 0;
    for (std::string_view text = source.wgsl; !text.empty();) {
      const std::string_view line = text.substr(0, line_length(text));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      const std::size_t first = std::exchange(number, number + 1 + std::ranges::count(line, '\n'));
      here_ = origin_of(first);
      spend(line.size());
      std::vector<std::string_view> tokens = reflect::tokens_of(line);
      if (!tokens.empty() && tokens[0] == "#") {
        std::erase(tokens, "\\");
        directive(Tokens(tokens).subspan(1), line, branches);
      } else if (branches.empty() || branches.back().active) {
        expand(line, tokens, made_.wgsl);
        made_.wgsl += '\n';
        for (std::size_t i = first; i < number; ++i) made_.origins.push_back(origin_of(i));
      }
    }
    if (!branches.empty()) {
      here_ = branches.back().origin;
      fail("this #if has no #endif");
    }
    open_files_.pop_back();
  }

  const std::string* macro(std::string_view name) const {
    const auto found = macros_.find(name);
    if (found == macros_.end()) return nullptr;
    const std::optional<std::string>& text = found->second;
    return text ? &*text : nullptr;
  }

  /// Appends `text`, whose tokens these are, with its macros replaced.
  void expand(std::string_view text, Tokens tokens, std::string& to) {
    for (const std::string_view token : tokens) {
      const std::string* const value = macro(token);
      if (value == nullptr || std::ranges::count(open_macros_, token) > 0) continue;
      if (open_macros_.size() == max_nesting) fail("macros are nested over 64 deep");
      spend(value->size());
      const auto start = static_cast<std::size_t>(token.data() - text.data());
      to += text.substr(0, start);
      text.remove_prefix(start + token.size());
      open_macros_.push_back(token);
      expand(*value, reflect::tokens_of(*value), to);
      open_macros_.pop_back();
    }
    to += text;
  }

  std::string_view name_in(Tokens words, std::string_view after) const {
    if (words.empty() || !reflect::is_name(words[0])) fail(fmt::format("{} needs a name", after));
    return words[0];
  }

  bool condition(std::string_view kind, Tokens words) {
    if (kind == "ifdef" || kind == "ifndef")
      return (macro(name_in(words, fmt::format("#{}", kind))) != nullptr) == (kind == "ifdef");
    std::vector<std::string_view> tokens(words.begin(), words.end());
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i] != "defined") continue;
      const std::size_t at = i + 1 < tokens.size() && tokens[i + 1] == "(" ? i + 2 : i + 1;
      tokens[at] = macro(name_in(Tokens(tokens).subspan(at), "defined")) != nullptr ? "1" : "0";
      tokens[i] = "";
    }
    const std::string written = joined(tokens);
    std::string expanded;
    expand(written, reflect::tokens_of(written), expanded);
    tokens = reflect::tokens_of(expanded);
    // As in C, a name that is no macro counts as 0.
    std::ranges::replace_if(
        tokens, [](std::string_view token) { return reflect::is_name(token) && token != "true"; },
        "0");
    try {
      const reflect::Module module(reflect::Source::of({"", "const c = " + joined(tokens) + ";"}));
      return reflect::Constants(module).value(module.declarations()[0].value).number != 0;
    } catch (const Error&) {
      fail(fmt::format("cannot work out the condition `{}`", joined(words)));
    }
  }

  void directive(Tokens tokens, std::string_view line, std::vector<Branch>& branches) {
    const std::string_view kind = tokens.empty() ? "" : tokens[0];
    const Tokens words = tokens.subspan(tokens.empty() ? 0 : 1);
    const bool active = branches.empty() || branches.back().active;
    if (kind == "if" || kind == "ifdef" || kind == "ifndef") {
      const bool holds = active && condition(kind, words);
      branches.push_back({here_, holds, holds || !active});
    } else if (kind == "elif" || kind == "else" || kind == "endif") {
      if (branches.empty()) fail(fmt::format("this #{} has no #if", kind));
      Branch& branch = branches.back();
      if (kind == "endif") return branches.pop_back();
      if (std::exchange(branch.has_else, kind == "else"))
        fail(fmt::format("this #{} follows an #else", kind));
      if (kind == "else" && !words.empty()) fail("#else takes no condition; use #elif");
      branch.active = !branch.settled && (kind == "else" || condition(kind, words));
      branch.settled |= branch.active;
    } else if (active) {
      act(kind, words, line);
    }
  }

  void act(std::string_view kind, Tokens words, std::string_view line) {
    if (kind == "include") return include(line);
    if (kind == "error") fail("#error " + joined(words), ErrorCode::unsupported);
    if (kind == "pragma" && joined(words) == "once") read_once_.insert(open_files_.back());
    if (kind == "pragma") return;
    if (kind != "define" && kind != "undef")
      fail(fmt::format("#{} is not a directive that gpuassay knows", kind));
    const std::string name(name_in(words, fmt::format("#{}", kind)));
    if (words.size() > 1 && words[1] == "(" && reflect::touches(words[0], words[1]))
      fail(fmt::format("the macro {} has parameters, which are not supported; use a function",
                       name));
    if (!given_.contains(name))
      macros_[name] = kind == "define" ? std::optional(joined(words.subspan(1))) : std::nullopt;
  }

  void include(std::string_view line) {
    const std::size_t open = line.find_first_of("\"<");
    const std::size_t close =
        open == std::string_view::npos ? open : line.find_first_of("\">", open + 1);
    if (close == std::string_view::npos) fail("#include needs a file name in quotes");
    const std::filesystem::path path =
        (open_files_.back().parent_path() / line.substr(open + 1, close - open - 1))
            .lexically_normal();
    if (read_once_.contains(path)) return;
    if (open_files_.size() == max_nesting)
      fail(fmt::format("includes are nested over 64 deep; {} may include itself", path.string()));
    // Even an empty file takes time to load.
    spend(1024);
    std::optional<reflect::Source> source;
    try {
      source = load_(path);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::io) throw;
      fail(error.what(), ErrorCode::io);
    }
    read(path, *source);
  }

  const Macros& given_;
  Macros macros_;
  const SourceLoader& load_;
  reflect::Source made_;
  /// The line that is being read.
  reflect::Origin here_;
  std::vector<std::filesystem::path> open_files_;
  std::vector<std::string_view> open_macros_;
  std::set<std::filesystem::path> read_once_;
  std::size_t spent_ = 0;
};

}  // namespace

reflect::Source preprocess(const std::filesystem::path& path, const Macros& given,
                           const SourceLoader& load) {
  return Preprocessor(given, load).run(path);
}

}  // namespace gpuassay::tune
