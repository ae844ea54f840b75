// Includes, macros and templates.
#include <gmock/gmock.h>

#include "gpuassay/error.hpp"
#include "reflect/module.hpp"
#include "tune/source/shader_files.hpp"

namespace gpuassay::tune {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

reflect::Source source_from(const std::string& text, const Macros& macros = {},
                            const std::optional<measure::Fields>& values = {}) {
  const base::Files files({{"in/k.wgsl", text},
                           {"in/lib/a.tmpl", "#pragma once\n#include \"b.tmpl\"\nA"},
                           {"in/lib/b.tmpl", "#define B 2\r\n// b\r\n"},
                           {"in/lib/bad.tmpl", "\n\nconst SIZE SIZE;"}});
  return ShaderFiles(files).source("in/k.wgsl", macros, values);
}

/// The tokens that are left, with a blank after each.
std::string words_from(const std::string& text, const Macros& macros = {}) {
  const std::string wgsl = source_from(text, macros).wgsl;
  std::string words;
  for (const std::string_view token : reflect::tokens_of(wgsl)) words.append(token).append(" ");
  return words;
}

TEST(Preprocessor, ReplacesWholeNamesAgainAndAgain) {
  EXPECT_EQ(words_from("#define V vec4<T> // why\n#define T f16\nV T1 1T\n#undef T\nV"),
            "vec4 < f16 > T1 1T vec4 < T > ");
  EXPECT_EQ(words_from("#define A B + A\n#define B A\nA"), "A + A ");
  EXPECT_EQ(words_from("  #  define LONG 1 \\\r\n + 2\r\nLONG"), "1 + 2 ");
  EXPECT_EQ(words_from("// old\r#pragma other\r#define A 1\rA"), "1 ");
  EXPECT_EQ(words_from("/* A title:\n# Notes\n*/ x #define"), "x # define ");
}

TEST(Preprocessor, GivenMacrosWinOverTheShadersOwn) {
  const std::string text = "#define SIZE 64\n#define FLAG\n#ifdef FLAG\non\n#endif\nSIZE";
  EXPECT_EQ(words_from(text), "on 64 ");
  EXPECT_EQ(words_from(text, {{"SIZE", "8u"}, {"FLAG", std::nullopt}}), "8u ");
}

TEST(Preprocessor, TakesOneBranch) {
  const std::string text = R"(
#if defined(A) && !defined B
  #ifndef C
one
  #else
two
  #endif
#elif N * 2 >= 8 || UNKNOWN
three
#else
  #if 1 / 0 + broken(
  #endif
four
#endif)";
  EXPECT_THAT([&] { words_from(text); },
              ThrowsMessage<Error>(HasSubstr("k.wgsl:11: cannot work out")));
  EXPECT_EQ(words_from(text, {{"A", "1"}}), "one ");
  EXPECT_EQ(words_from(text, {{"A", "1"}, {"C", ""}, {"N", "4"}}), "two ");
  EXPECT_EQ(words_from(text, {{"A", "1"}, {"B", "1"}, {"N", "4u"}}), "three ");
}

TEST(Preprocessor, IncludesAreRelativeToTheirFile) {
  EXPECT_EQ(words_from("#include \"lib/a.tmpl\"\n#include <./lib/a.tmpl>\nB"), "A 2 ");
}

TEST(Preprocessor, MistakesPointToTheOriginalFileAndLine) {
  const auto read = [](const std::string& text, const std::optional<measure::Fields>& values = {}) {
    return [=] { reflect::Module(source_from(text, {{"SIZE", "size_of_a_tile"}}, values)); };
  };
  EXPECT_THAT(read("#if 0\n\n#endif\n#include \"lib/bad.tmpl\""),
              ThrowsMessage<Error>(HasSubstr("in/lib/bad.tmpl:3:")));
  EXPECT_THAT(read("#include \"lib/b.tmpl\"\n/*\n*/ const SIZE = 1; wrong"),
              ThrowsMessage<Error>(HasSubstr("in/k.wgsl:3:20:")));
  EXPECT_THAT(read("{% for i in range(n) %}\n#define X{{ i }}\n{% endfor %}\nwrong",
                   measure::Fields{{"n", std::int64_t{3}}}),
              ThrowsMessage<Error>(HasSubstr("in/k.wgsl:4:1:")));
}

TEST(Preprocessor, RefusesWhatItCannotDo) {
  std::string doubling = "#define M0\n";
  for (int i = 1; i < 50; ++i)
    doubling += "#define M" + std::to_string(i) + " M" + std::to_string(i - 1) + " M" +
                std::to_string(i - 1) + "\n";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"\n#include \"none.wgsl\"", "k.wgsl:2: cannot read in/none.wgsl"},
           {"#include \"k.wgsl\"", "may include itself"},
           {"\n#ifdef A\n", "k.wgsl:2: this #if has no #endif"},
           {"#endif", "has no #if"},
           {"#if 1\n#else\n#else\n#endif", "follows an #else"},
           {"#define F(x) x", "has parameters"},
           {"#import a", "#import is not a directive"},
           {"#error choose a type", "k.wgsl:1: #error choose a type"},
           {doubling + "M49", "over the limit of 16 MiB"}})
    EXPECT_THAT([&wgsl = text] { source_from(wgsl); }, ThrowsMessage<Error>(HasSubstr(message)));
}

TEST(Template, IsRefusedBeforeItCrashesOrFillsTheMemory) {
  const auto repeated = [](const std::string& piece, int count) {
    std::string all;
    while (count-- > 0) all += piece;
    return all;
  };
  const std::string text(100000, 'x');
  for (const auto& [tags, message] : std::vector<std::pair<std::string, std::string>>{
           {"\n{{ 64 % zero }}", "k.wgsl:2: in the template: a remainder of division by zero"},
           {"{% if 64 % 0.5 %}{% endif %}", "a remainder of division by zero"},
           {"{{ first(range(zero)) }}", "at least one item"},
           {"{{ max(range(zero)) }}", "at least one item"},
           {"{{ int(\"x\") }}", "not such a number"},
           {"{{ range(2000000000) }}", "1,000,000 turns"},
           {"{% for i in range(2000) %}{% for j in range(600) %}{% endfor %}{% endfor %}",
            "1,000,000 turns"},
           {"{% for i in range(999999) %}" + text + "{% endfor %}", "16 MiB"},
           {"{% set s = \"x\" %}{% for i in range(60) %}{% set s = s + s %}{% endfor %}",
            "128 MiB"},
           {"{{ length(join(range(999999), \"" + text + "\")) }}", "128 MiB"},
           {"{{ " + std::string(100000, '(') + "1 }}", "1,000 brackets"},
           {"{{ 1" + repeated(" or 1", 100000) + " }}", "1,000 brackets"},
           {repeated("{% if 1 %}", 50000), "statements around it"}}) {
    EXPECT_THAT(
        [&wgsl = tags] { source_from(wgsl, {}, measure::Fields{{"zero", std::int64_t{0}}}); },
        ThrowsMessage<Error>(HasSubstr(message)));
  }
  EXPECT_EQ(
      source_from("{{ 7 % -1 }} {{ 7 % 4 }} {{ join(range(3), \"+\") }}", {}, measure::Fields())
          .wgsl,
      "0 3 0+1+2\n\n");
}

}  // namespace
}  // namespace gpuassay::tune
