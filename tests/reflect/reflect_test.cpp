// The sizes and offsets here are worked out from the WGSL specification's rules of layout.
#include <gmock/gmock.h>

#include "gpuassay/error.hpp"
#include "reflect/types.hpp"
#include "reflect/uses.hpp"

namespace gpuassay::reflect {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct Shader {
  explicit Shader(const std::string& text, Overrides overrides = {})
      : module(Source::of({"k.wgsl", text})), constants(module, std::move(overrides)) {}

  TypePointer type(std::string_view name) {
    return Types(constants).of({&module.find(name)->name, 1});
  }
  double number(std::string_view name) {
    return constants.value({&module.find(name)->name, 1}).number;
  }

  /// Each variable that `main` uses, followed by "r" if it may be read and "w" if it may be
  /// written.
  std::vector<std::string> used() const {
    std::vector<std::string> all;
    for (const auto& [declared, read, written] : uses_of(module, *module.find("main")).variables)
      all.push_back(std::string(declared->name) + " " + (read ? "r" : "") + (written ? "w" : ""));
    return all;
  }

  Module module;
  Constants constants;
};

TEST(Types, HaveWgslsSizesAndAlignments) {
  for (const auto& [text, size, alignment] :
       std::vector<std::tuple<std::string, int, int>>{{"f16", 2, 2},
                                                      {"atomic<u32>", 4, 4},
                                                      {"vec2h", 4, 4},
                                                      {"vec3<f16>", 6, 8},
                                                      {"vec3f", 12, 16},
                                                      {"vec3<f64>", 24, 32},
                                                      {"mat2x3f", 32, 16},
                                                      {"mat3x2<f32>", 24, 8},
                                                      {"mat3x3h", 24, 8},
                                                      {"array<vec3f, 3>", 48, 16},
                                                      {"array<array<f16, 3>, 5,>", 30, 2},
                                                      {"array<vec2<u32>,2>", 16, 8}}) {
    const TypePointer type = Shader("alias T = " + text + ";").type("T");
    EXPECT_EQ(type->size, size) << text;
    EXPECT_EQ(type->alignment, alignment) << text;
  }
}

TEST(Types, StructsArePaddedAndNamedByOffset) {
  Shader shader(R"(
    struct Outer { flag: f16, inner: array<Inner, COUNT>, @align(64) @size(4 * 5) last: u32, tail: array<V>, }
    struct Inner { a: f32, /* b: f32, */ b: V, c: u32 };
    alias V = vec3f;
    const COUNT = 2;)");
  EXPECT_EQ(shader.type("Inner")->size, 32);
  const TypePointer outer = with_length(shader.type("Outer"), 3);
  std::vector<std::uint64_t> offsets;
  for (const Member& member : outer->members) offsets.push_back(member.offset);
  EXPECT_THAT(offsets, ElementsAre(0, 16, 128, 160));
  EXPECT_EQ(outer->size, 160 + 48);
  EXPECT_EQ(path_to(*outer, 16 + 32 + 20), ".inner[1].b.y");
  EXPECT_EQ(path_to(*outer, 16 + 28), ".inner[0].c");
  EXPECT_EQ(path_to(*outer, 160 + 40), ".tail[2].z");
}

TEST(Constants, FollowWgslsArithmetic) {
  const std::string others = R"(
    const size = vec3u(8, 4, 2); const table = array(3, 5, 7); struct S { a: u32, b: f32 }
    const s = S(6, 0.5); alias Count = u32; const real: f32 = 7; override given = 1u; override derived = given * 2;)";
  for (const auto& [text, value] :
       std::vector<std::pair<std::string, double>>{{"1 + 2 * 3 - -4", 11},
                                                   {"7 / 2", 3},
                                                   {"-7 / 2", -3},
                                                   {"-7 % 4", -3},
                                                   {"7.0 / 2", 3.5},
                                                   {"real / 2", 3.5},
                                                   {"0x1Fu + 0x1p4", 47},
                                                   {"1e2 + .5f + 1.e-1h * 0", 100.5},
                                                   {"(1u << 5) >> 1", 16},
                                                   {"~0u", 4294967295.0},
                                                   {"(6 & 3) | (8 ^ 1)", 11},
                                                   {"select(1, 2, 3 <= 3 && !(1 > 2))", 2},
                                                   {"u32(ceil(f32(9) / 4))", 3},
                                                   {"max(min(4, 9), clamp(20, 0, 6))", 6},
                                                   {"size.x * size[1] * size.b", 64},
                                                   {"(size * 2).zy.x", 4},
                                                   {"table[s.a - 4]", 7},
                                                   {"Count(3.9)", 3},
                                                   {"vec2<f32>(3).y / 2", 1.5},
                                                   {"firstLeadingBit(64u)", 6},
                                                   {"derived / 4", 2}}) {
    EXPECT_EQ(Shader((others + "const c = ").append(text).append(";"), {{"given", 5}}).number("c"),
              value)
        << text;
  }
}

TEST(Constants, SetLengthsAndBindings) {
  Shader shader(R"(
    override tile: u32; const BASE = 2;
    var<workgroup> cache: array<array<f32, (tile >> 1) + 1>, tile>;
    @binding(BASE + 1) @group(0x1) var<storage, read_write> y: array<f32>;
    @id(BASE * 20) override other = true;
    @compute @workgroup_size(tile, 2,) fn main() { y[0] = cache[0][0]; })",
                {{"tile", 8}});
  EXPECT_EQ(Types(shader.constants).of(shader.module.find("cache")->type)->size, 4 * 5 * 8);
  const Declaration& main = *shader.module.find("main");
  EXPECT_THAT(shader.constants.counts(*main.attribute("workgroup_size")), ElementsAre(8, 2));
  const std::vector<BoundVariable> bound =
      bound_variables(shader.constants, uses_of(shader.module, main));
  ASSERT_EQ(bound.size(), 1);
  EXPECT_EQ(std::pair(bound[0].group, bound[0].binding), std::pair(1U, 3U));
  EXPECT_EQ(key_of_override(shader.constants, *shader.module.find("other")), "40");
}

std::vector<std::string> used_by(const std::string& body) {
  return Shader(
             "var<private> a: array<u32>; var<private> b: array<u32>;\n"
             "fn helper(a: u32) -> u32 { return a + b[0]; } fn unused() { a[0] = 1; }\n"
             "fn main() { " +
             body + " }")
      .used();
}

TEST(Uses, FollowCallsAndScopes) {
  EXPECT_THAT(used_by("let c = helper(1);"), ElementsAre("b r"));
  EXPECT_THAT(used_by("let a = 1; var<function> b = a; let c = p.a + b; // a[0]\n"), ElementsAre());
  EXPECT_THAT(used_by("let a = a[0];"), ElementsAre("a r"));
  EXPECT_THAT(used_by("{ let a = 1; } a[0] = 1;"), ElementsAre("a w"));
  EXPECT_THAT(used_by("for (var a = 0; a < 2; a++) { let b = a; } let c = a[0];"),
              ElementsAre("a r"));
}

TEST(Uses, NeverMissAWrite) {
  for (const std::string body :
       {"a[0] += 1;", "if true { } a[b[0]]++;", "(a)[0] = a[1];", "let p = &a; p[0] = 1;",
        "(*&a)[0] = 1;", "f(&(a[0]));", "for (a[0] = 0; a[0] < 2;) { }", "atomicAdd(&a[0], 1);"})
    EXPECT_EQ(used_by(body).at(0), "a rw") << body;
  EXPECT_THAT(used_by("a[b[0] & b[1]].x = arrayLength(&a) + u32(true && b[2] == 1);"),
              ElementsAre("a w", "b r"));
}

TEST(Module, MistakesAreGivenWithTheirPlace) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"const a = 1\nconst T = 2;", "k.wgsl:1:11: expected `;`"},
           {"\nfn f() { if true { }", "k.wgsl:2:8: this `{` is never closed"},
           {"struct T { a: u32 b: u32 }", "k.wgsl:1:19: expected `,`"},
           {"let T = 1;", "k.wgsl:1:1: expected a declaration"},
           {"alias T = u32; alias T = u32;", "declared twice"},
           {"struct T { t: array<T, 2> }", "holds itself"},
           {"alias T = array<u32, a>; const a = b; const b = a;", "depends on itself"},
           {"alias T = array<u32, 4 / 0>;", "k.wgsl:1:24: cannot work out"},
           {"alias T = array<u32, 2 - 2>;", "a length over 0"},
           {"alias T = array<array<u32, 1 << 30>, 1 << 30>;", "2^48"},
           {"alias T = array<u32, " + std::string(100000, '(') + "1" + std::string(100000, ')') +
                ">;",
            "200 deep"}}) {
    EXPECT_THAT([&wgsl = text] { Shader(wgsl).type("T"); },
                ThrowsMessage<Error>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace gpuassay::reflect
