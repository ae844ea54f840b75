// Every check passes on a sound device, and notices a fault in a single element.
#include "check/checks.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/half.hpp"
#include "check/soak.hpp"
#include "support/backends.hpp"
#include "support/mutation.hpp"

namespace gpuassay::test {
namespace {

using checks::Check;
using checks::Verdict;
using testing::HasSubstr;

Check run(const ContextOptions& options, const std::string& id) {
  const auto all = checks::catalogue();
  return checks::run(gpu::Device(options),
                     all.at(std::ranges::find(all, id, &checks::Definition::id) - all.begin()));
}

class Checks : public OnBackend {};
GPUASSAY_ON_BACKENDS(Checks);

TEST_P(Checks, NoneFailsAndEveryFindingIsExplained) {
  const gpu::Device device(options());
  for (const checks::Definition& definition : checks::catalogue()) {
    const Check check = checks::run(device, definition);
    EXPECT_NE(check.status, Verdict::fail) << check.id << ": " << check.found;
    EXPECT_NE(check.found, "") << check.id;
    EXPECT_EQ(check.status >= Verdict::deviation, !check.meaning.empty()) << check.id;
    EXPECT_TRUE(check.status == Verdict::deviation || check.culprit == checks::Culprit::unknown);
    if (check.id == "matmul-f32") {
      EXPECT_LT(measure::number(check.measurements.at(0), "bound"), 1);
      EXPECT_GT(measure::number(check.measurements.at(0), "host_absolute"), 0);
    }
  }
}

TEST(Defects, AreToldByWhatTheKernelDoes) {
  const Check capped = run({.rewrite_shader = mutate("long-loop", "trips < parameters.count",
                                                     "trips < min(parameters.count, 65535u)")},
                           "long-loop");
  EXPECT_EQ(capped.status, Verdict::deviation);
  EXPECT_EQ(capped.culprit, checks::Culprit::driver);
  EXPECT_THAT(capped.found, HasSubstr("after 65535"));
  const auto starting_as = [](const std::string& value) {
    return run({.rewrite_shader = mutate("workgroup-zero-init", "var seen = 0u;",
                                         "for (var c = lane; c < 2048u; c += 256u) { cells[c] = " +
                                             value + "; } var seen = 0u;")},
               "workgroup-zero-init")
        .status;
  };
  EXPECT_EQ(starting_as("0u"), Verdict::pass);
  EXPECT_EQ(starting_as("u32(i == 999u)"), Verdict::deviation);
}

TEST(Defects, ABroadcastThatLosesItsValueIsADeviation) {
  EXPECT_EQ(run({}, "workgroup-broadcast").status, Verdict::pass);
  const auto lost =
      mutate("workgroup-broadcast", "if lane == 0u { announced", "if i == 0u { announced");
  EXPECT_EQ(run({.rewrite_shader = lost}, "workgroup-broadcast").status, Verdict::deviation);
}

TEST(Accuracy, ThatIsALittleShortIsADeviationAndNamesTheInput) {
  const Check check = run({.rewrite_shader = mutate("f32-inversesqrt", "= result;",
                                                    "= result + select(0u, 4u, x == 1.0);")},
                          "f32-inversesqrt");
  EXPECT_EQ(check.status, Verdict::deviation);
  EXPECT_THAT(check.found, testing::EndsWith("at x = 1"));
}

/// `from` is a store of the word `value`, which happens once for the element that `condition`
/// picks.
struct Store {
  std::string id, shader, from, place, value, condition;
  bool floats = false;
};

ShaderRewriter inject(const Store& store, const std::string& fault) {
  const std::string bits = fault == "nan" ? "0x7fc00000u | bitcast<u32>(" + store.value + ")"
                                          : "0x08000000u ^ bitcast<u32>(" + store.value + ")";
  const std::string faulty =
      fault == "unwritten"
          ? ""
          : fmt::format("{} = bitcast<{}>({});", store.place, store.floats ? "f32" : "u32", bits);
  return mutate(store.shader, store.from,
                fmt::format("if {} {{ {} }} else {{ {} }}", store.condition, faulty, store.from));
}

const std::vector<std::string> faults{"flipped_bit", "unwritten", "nan"};

TEST(Faults, InOneElementAreCaught) {
  const std::string product = "write(parameters.c_skip + at + 1u, v[1]);";
  const std::string row = "y[parameters.y_skip + first_row + lane]";
  for (const Store& store :
       {Store{"matmul-f32", "matmul", product, "c[parameters.c_skip + at + 1u]", "v[1]", "at == 0u",
              true},
        {"primitive-matmul", "matmul", product, "c[parameters.c_skip + at + 1u]", "v[1]",
         "at == 0u", true},
        {"primitive-matvec", "matvec_blocks", row + " = sum;", row, "sum", "first_row == 16u",
         true},
        {"matmul-rgba8", "rgba8", "words[i] = pack4x8unorm(textureLoad(image, texel, 0));",
         "words[i]", "pack4x8unorm(textureLoad(image, texel, 0))", "i == 77u"},
        {"f32-cos", "f32-cos", "output[i] = result;", "output[i]", "result", "i == 0u"},
        {"f32-div", "f32-div", "output[i] = result;", "output[i]", "result", "i == 777777u"},
        {"integer-shifts", "integer-shifts", "output[i] = result;", "output[i]", "result",
         "i == 0u"},
        {"barriers", "barriers", "output[i] = value;", "output[i]", "value", "i == 70000u"},
        {"long-loop", "long-loop", "output[i * 2u + 1u] = value;", "output[i * 2u + 1u]", "value",
         "i == 9u"},
        {"subgroups", "subgroups", "output[i * 8u + 2u] = size + parameters.count;",
         "output[i * 8u + 2u]", "size", "i == 9u"}}) {
    for (const std::string& fault : faults) {
      EXPECT_EQ(name(run({.rewrite_shader = inject(store, fault)}, store.id).status), "fail")
          << store.id << ", " << fault;
    }
  }
  EXPECT_EQ(run({.rewrite_shader = mutate("transpose_bytes", "shift > 0u", "false")},
                "primitive-matmul-i8")
                .status,
            Verdict::fail);
  EXPECT_EQ(
      run({.rewrite_shader = mutate("atomics", "atomicXor(", "if i == 5u { return; } atomicXor(")},
          "atomics")
          .status,
      Verdict::fail);
  EXPECT_EQ(run({.rewrite_shader = mutate("dispatch-visibility", "% parameters.count]",
                                          "% parameters.count] + u32(i == 5u)")},
                "dispatch-visibility")
                .status,
            Verdict::fail);
}

std::map<std::string, Check> soak(const ShaderRewriter& rewriter, double seconds) {
  std::map<std::string, Check> last;
  checks::soak(gpu::Device({.rewrite_shader = rewriter}), measure::Seconds(seconds), 4 << 20,
               [&](const std::vector<Check>& checks, measure::Seconds) {
                 for (const Check& check : checks) last[check.id] = check;
               });
  return last;
}

TEST(Soak, PassesAndRecordsThroughputOverTime) {
  const auto checks = soak({}, 4);
  EXPECT_EQ(checks.size(), 3U);
  for (const auto& [id, check] : checks) {
    EXPECT_EQ(check.status, Verdict::pass) << check.found;
    ASSERT_FALSE(check.measurements.empty());
    EXPECT_GT(measure::number(check.measurements.back(), "value"), 0);
    EXPECT_GE(measure::number(check.measurements.back(), "answers"), 2);
  }
}

TEST(Soak, CatchesAFaultInOneElement) {
  const std::string pattern = "pattern(parameters.next_seed, i)";
  const std::string sums = "output_bulk[first + 0u * THREADS]";
  const std::string scanned = "scan_vector(sums[padded(lane) + padded(0u * THREADS)], v0)";
  for (const Store& store :
       {Store{"soak-matmul", "matmul", "c[at] = value;", "c[at].x", "value.x", "at == 256u", true},
        {"soak-scan", "scan", fmt::format("{} = {};", sums, scanned), sums + ".x", scanned + ".x",
         "first == 7u"},
        {"soak-memory", "soak-pattern", "words[i] = " + pattern + ";", "words[i]", pattern,
         "i == 4096u"}}) {
    for (const std::string& fault : faults) {
      for (const auto& [id, check] : soak(inject(store, fault), 0)) {
        EXPECT_EQ(check.status == Verdict::fail, id == store.id)
            << id << ", " << fault << ": " << check.found;
      }
    }
  }
  EXPECT_THAT(soak(mutate("soak-answer", "count++;", ""), 0).at("soak-scan").found,
              HasSubstr("were compared"));
}

TEST(Halves, AllSurviveTheTripThroughADouble) {
  for (std::uint16_t bits = 0; bits <= 0x7c00; ++bits)
    ASSERT_EQ(base::to_half(base::from_half(bits)), bits);
  EXPECT_EQ(base::from_half(0xc100), -2.5);
  EXPECT_EQ(base::to_half(2049), base::to_half(2048));
}

}  // namespace
}  // namespace gpuassay::test
