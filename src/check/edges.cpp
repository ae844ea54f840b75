// Checks of edge-case operands. For integers WGSL defines every result, so results are compared.
// For floats WGSL leaves the results open, so they are only reported.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "check/tools.hpp"

namespace gpuassay::checks {
namespace {

constexpr std::int64_t lowest = -0x80000000LL;

/// One expression, and rows of two operands and the result. The first row is an ordinary case.
struct Cases {
  std::string expression;
  std::vector<std::array<std::int64_t, 3>> rows;
};

/// A wrong edge case is only a deviation, since the library's kernels never meet such cases. A
/// wrong ordinary case is a failure.
Definition exact(const std::string& id, Culprit culprit, std::string meaning,
                 const std::vector<Cases>& all) {
  const auto run = [=](const gpu::Device& device) {
    std::vector<std::string> found;
    std::vector<std::string> expected;
    Verdict status = Verdict::pass;
    std::size_t count = 0;
    for (const Cases& cases : all) {
      Words a;
      Words b;
      for (const auto& row : cases.rows) {
        a.push_back(word(row[0]));
        b.push_back(word(row[1]));
      }
      const Words results = evaluate(device, id, cases.expression, a, b);
      const bool is_signed = cases.expression.find("i32") != std::string::npos;
      for (std::size_t i = 0; i < results.size(); ++i, ++count) {
        if (results[i] == word(cases.rows[i][2])) continue;
        status = std::max(status,
                          i == 0 || results[i] == gpu::poison ? Verdict::fail : Verdict::deviation);
        const std::string operands =
            cases.expression.find('x') != std::string::npos
                ? fmt::format("x = {}", std::bit_cast<float>(a[i]))
                : fmt::format("a = {}, b = {}", cases.rows[i][0], cases.rows[i][1]);
        const std::int64_t result =
            is_signed ? static_cast<std::int32_t>(results[i]) : std::int64_t{results[i]};
        found.push_back(fmt::format(
            "{} {} for {}", cases.expression,
            results[i] == gpu::poison ? "was never written" : fmt::format("gave {}", result),
            operands));
        expected.push_back(std::to_string(cases.rows[i][2]));
      }
    }
    if (status == Verdict::pass) return judge({}, fmt::format("all {} cases exact", count));
    return Check{status, fmt::format("{}", fmt::join(found, "; ")),
                 fmt::format("{}", fmt::join(expected, "; "))};
  };
  return {id, "integers", std::move(meaning), run, {}, culprit};
}

struct Observation {
  std::string topic;
  std::string expression;
  double x = 0;
  double y = 0;
  /// The words to report for a result that is not zero (`yes`) and for zero (`no`). If they are
  /// empty, the result is shown as a float.
  std::string yes{};
  std::string no{};
};

Definition observed(const std::string& id, const std::vector<Observation>& all) {
  const auto run = [=](const gpu::Device& device) {
    std::vector<std::string> lines;
    measure::Fields seen;
    for (const Observation& observation : all) {
      if (observation.expression.find("f16") != std::string::npos &&
          !device.adapter().has(Feature::f16))
        continue;
      const std::uint32_t bits = evaluate(device, id, observation.expression,
                                          {bits_of(observation.x)}, {bits_of(observation.y)})
                                     .front();
      if (bits == gpu::poison)
        return Check{Verdict::fail, observation.expression + " was never written", "any value"};
      const auto value = std::bit_cast<float>(bits);
      std::string text = std::isnan(value) ? "NaN" : fmt::format("{}", value);
      if (!observation.yes.empty()) text = bits != 0 ? observation.yes : observation.no;
      seen[observation.topic] = text;
      lines.push_back(observation.topic + ": " + text);
    }
    return Check{.found = fmt::format("{}", fmt::join(lines, "; ")),
                 .expected = "any: WGSL leaves this open",
                 .measurements = {seen}};
  };
  return {id, "floats", "A shader's write never reached memory. Trust no result from this device.",
          run};
}

}  // namespace

std::vector<Definition> edge_checks() {
  const auto f = [](double value) { return std::int64_t{bits_of(value)}; };
  // The square of this number loses its last bit unless the multiply and the add are fused.
  constexpr double square_root = 1 + 0x1p-12;
  constexpr double nearly = -(1 + 0x1p-11);
  const std::string lost_bit = "u32(abs({} - 0x1p-24) < 0x1p-26)";
  const auto fused = [&](const std::string& expression) {
    return Observation{expression,  fmt::format(fmt::runtime(lost_bit), expression),
                       square_root, nearly,
                       "fused",     "rounded twice"};
  };
  // Drivers' languages leave these cases undefined, so it is the runtime that must guard them.
  // Overflow is defined in some of those languages and not in others.
  return {
      exact("integer-division", Culprit::runtime,
            "Guard the divisor yourself, and take remainders of unsigned numbers.",
            {{"a / b", {{100, 7, 14}, {100, 0, 100}, {0, 0, 0}, {0xffffffff, 0xfffffffe, 1}}},
             {"a % b", {{100, 7, 2}, {100, 0, 0}, {0xffffffff, 0xfffffffe, 1}}},
             {"i32(a) / i32(b)",
              {{100, 7, 14}, {-100, 7, -14}, {-100, 0, -100}, {lowest, -1, lowest}}},
             {"i32(a) % i32(b)",
              {{100, 7, 2}, {-100, 7, -2}, {100, -7, 2}, {-100, 0, 0}, {lowest, -1, 0}}}}),
      exact("integer-overflow", Culprit::unknown, "Do arithmetic that may wrap in u32.",
            {{"abs(i32(a))", {{-5, 0, 5}, {lowest, 0, lowest}}},
             {"-i32(a)", {{5, 0, -5}, {lowest, 0, lowest}}},
             {"i32(a) * i32(b)", {{-6, 7, -42}, {lowest, -1, lowest}, {0x10001, 0x10001, 0x20001}}},
             {"i32(i32(a) + 1 > i32(a))", {{5, 0, 1}, {0x7fffffff, 0, 0}}}}),
      exact("integer-shifts", Culprit::runtime, "Mask the shift count with 31 yourself.",
            {{"a << b",
              {{3, 4, 48}, {3, 31, 0x80000000}, {3, 32, 3}, {3, 33, 6}, {3, 0xffffffe1, 6}}},
             {"a >> b", {{48, 4, 3}, {48, 32, 48}, {48, 68, 3}}},
             {"i32(a) >> b", {{-48, 4, -3}, {-48, 31, -1}, {-48, 32, -48}, {-48, 36, -3}}}}),
      // A float that is out of range gives the nearest integer that is also a float.
      exact("integer-saturation", Culprit::runtime,
            "Clamp a float before you convert it to an integer.",
            {{"i32(x)",
              {{f(-3.9), 0, -3},
               {f(0x1p31), 0, 0x7fffff80},
               {f(1e20), 0, 0x7fffff80},
               {f(-1e20), 0, lowest}}},
             {"u32(x)",
              {{f(3.9), 0, 3},
               {f(-1), 0, 0},
               {f(-1e20), 0, 0},
               {f(0x1p32), 0, 0xffffff00},
               {f(1e20), 0, 0xffffff00}}}}),
      observed("float-fma", {fused("fma(x, x, y)"), fused("(x * x + y)")}),
      observed("float-subnormals",
               {{"f32 results", "x * y", 0x1p-126, 0.25, "kept", "flushed"},
                {"f32 operands", "x * y", 0x1p-130, 0x1p30, "kept", "flushed"},
                {"f16 results", "f32(f16(x) * f16(y))", 0x1p-14, 0.25, "kept", "flushed"}}),
      observed("float-nan-infinity", {{"1/0", "x / y", 1, 0},
                                      {"0/0", "x / y", 0, 0},
                                      {"overflow", "x * y", 1e30, 1e30},
                                      {"min(NaN, 1)", "min(x, y)", NAN, 1},
                                      {"NaN != NaN", "u32(x != x)", NAN, 0, "true", "false"}})};
}

}  // namespace gpuassay::checks
