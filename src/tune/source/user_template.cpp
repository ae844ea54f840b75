#include "tune/source/user_template.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "gpuassay/error.hpp"
#include "tune/source/preprocessor.hpp"
#include "tune/source/template_guard.hpp"

namespace gpuassay::tune {
namespace {

constexpr char marker = '\x01';

/// Starts each line that begins outside a tag with its index, between markers. The markers pass
/// through rendering, and then tell which line of the template each line of WGSL came from.
std::string with_line_markers(std::string_view text) {
  std::string marked;
  std::size_t index = 0;
  bool in_tag = false;
  for (const std::string_view line : base::lines_of(text)) {
    if (!in_tag) marked += fmt::format("{0}{1}{0}", marker, index);
    for (std::size_t i = 0; i < line.size(); ++i) {
      const std::string_view pair = line.substr(i, 2);
      in_tag = in_tag ? pair != "}}" && pair != "%}" : pair == "{{" || pair == "{%";
    }
    marked.append(line).append("\n");
    ++index;
  }
  return marked;
}

reflect::Source without_line_markers(const std::shared_ptr<const reflect::File>& file,
                                     std::string_view marked) {
  reflect::Source rendered{file, ""};
  std::size_t origin = 0;
  for (std::string_view line : base::lines_of(marked)) {
    for (std::size_t at = line.find(marker); at != std::string_view::npos; at = line.find(marker)) {
      rendered.wgsl += line.substr(0, at);
      const char* const end = std::from_chars(&line[at] + 1, line.data() + line.size(), origin).ptr;
      line.remove_prefix(std::min<std::size_t>(end + 1 - line.data(), line.size()));
    }
    rendered.wgsl.append(line).append("\n");
    rendered.origins.push_back({file, origin});
  }
  return rendered;
}

/// Collects text, and throws before it grows past the limit.
class LimitedText : public std::streambuf {
 public:
  std::string text;

 private:
  std::streamsize xsputn(const char* characters, std::streamsize count) override {
    if (text.size() + static_cast<std::size_t>(count) > max_wgsl_bytes)
      throw std::length_error("the text that it makes is over the limit of 16 MiB");
    text.append(characters, static_cast<std::size_t>(count));
    return count;
  }

  int_type overflow(int_type character) override {
    const char one = traits_type::to_char_type(character);
    xsputn(&one, 1);
    return character;
  }
};

std::size_t operators_in(std::string_view tag) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < tag.size(); ++at) {
    const std::string_view rest = tag.substr(at);
    const bool is_word = rest.starts_with("or") || rest.starts_with("and") ||
                         rest.starts_with("in") || rest.starts_with("not");
    if (is_word || std::string_view("([+-*/%^<>=|").find(rest[0]) != std::string_view::npos)
      ++count;
  }
  return count;
}

/// Inja recurses without a limit as it parses and frees a template: once for each bracket and
/// operator of a tag, and for each statement around the tag.
void require_shallow_tags(const reflect::File& file) {
  const std::string_view text = file.text;
  // For each open statement, the depth within it. Each `else if` nests one deeper.
  std::vector<std::size_t> depths{0};
  for (std::size_t open = text.find('{'); open != std::string_view::npos && open + 1 < text.size();
       open = text.find('{', open + 1)) {
    if (text[open + 1] != '{' && text[open + 1] != '%') continue;
    const std::size_t close =
        std::min(text.find(text[open + 1] == '{' ? "}}" : "%}", open), text.size());
    const std::string_view tag = text.substr(open, close - open);
    const std::string_view word =
        tag.substr(std::min(tag.find_first_not_of("{%+- \t\n"), tag.size()));
    if (text[open + 1] == '%') {
      if (word.starts_with("if") || word.starts_with("for") || word.starts_with("block"))
        depths.push_back(depths.back() + 1);
      if (word.starts_with("else")) ++depths.back();
      if (word.starts_with("end") && depths.size() > 1) depths.pop_back();
    }
    if (depths.back() + operators_in(tag) > 1000) {
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("{}:{}: in the template: a tag has over 1,000 brackets, operators "
                              "and statements around it",
                              file.name, 1 + std::ranges::count(text.substr(0, open), '\n')));
    }
    open = close;
  }
}

}  // namespace

reflect::Source render_template(const std::shared_ptr<const reflect::File>& file,
                                const measure::Fields& values) {
  require_shallow_tags(*file);
  inja::json data = inja::json::object();
  for (const auto& field : values)
    std::visit([&](const auto& value) { data[field.first] = value; }, field.second);
  inja::Environment environment;
  environment.set_search_included_templates_in_files(false);
  const auto refusal = [&](const std::string& line, std::string_view cause) {
    return Error(ErrorCode::invalid_argument,
                 fmt::format("{}{}: in the template: {}", file->name, line, cause));
  };
  try {
    const inja::Template parsed = environment.parse(with_line_markers(file->text));
    const TemplateGuard guard(parsed);
    LimitedText made;
    std::ostream stream(&made);
    stream.exceptions(std::ios::badbit);
    environment.render_to(stream, parsed, data);
    return without_line_markers(file, made.text);
  } catch (const inja::InjaError& error) {
    throw refusal(fmt::format(":{}", error.location.line), error.message);
  } catch (const inja::json::exception& error) {
    // The message starts with the exception's id in brackets.
    const std::string_view message = error.what();
    throw refusal("", message.substr(message.find(' ') + 1));
  } catch (const std::length_error& error) {
    throw refusal("", error.what());
  } catch (const std::logic_error&) {
    throw refusal("", "`int` or `float` was given text that is not such a number");
  }
}

}  // namespace gpuassay::tune
