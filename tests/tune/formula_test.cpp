#include "tune/spec/formula.hpp"

#include <gmock/gmock.h>

namespace gpuassay::tune {
namespace {

double value_of(const std::string& text) {
  return evaluate_formula(text, {{"n", 1024}, {"k_2", 5}});
}

TEST(Formula, KeepsTheGrammarOfSpecVersion1) {
  const std::map<std::string, double> cases{{"1 + 2 * 3", 7},
                                            {"10 - 4 - 3", 3},
                                            {"n / 8 / 2", 64},
                                            {"n % k_2 * 2", 8},
                                            {"2^3^2", 512},
                                            {"-2^2", -4},
                                            {"2^-1", 0.5},
                                            {"3 * -k_2 + 1", -14},
                                            {"\t1e3 + .5 + 7. ", 1007.5},
                                            {"1 + 1 == 2 && 3 <= 2 || n != 0", 1},
                                            {"0.5 && 2", 1},
                                            {"n < 8 ? 1 : n < 2000 ? 2 : 3", 2},
                                            {"div_up(n, 1000) + floor(2.7) + ceil(0.1)", 5},
                                            {"min(n, 7, 9) * max(1, 2)", 14},
                                            {"log2(n) + sqrt(16) + abs(-1) + rint(2.5)", 18},
                                            {"sum(1, 2) + avg(2, 4) + floor(_pi)", 9}};
  for (const auto& [text, expected] : cases) EXPECT_EQ(value_of(text), expected) << text;
}

TEST(Formula, SaysWhatIsWrong) {
  const std::map<std::string, std::string> cases{
      {"", "it ends where a number or a name is needed"},
      {"(1 + 2", "it ends where \")\" is needed"},
      {"2 n", "character 3 should be an operator"},
      {"1,000", "a comma stands outside a function"},
      {"m", "\"m\" is not known"},
      {"div_up(1)", "no function \"div_up\" takes 1 argument"},
      {std::string(5000, '('), "it is nested over 200 deep"},
      {std::string(5000, '-'), "it is nested over 200 deep"},
      {std::string(20001, '1'), "it is over 20000 characters long"}};
  for (const auto& one : cases) {
    EXPECT_THAT([&] { value_of(one.first); },
                testing::ThrowsMessage<FormulaError>(testing::StrEq(one.second)));
  }
}

}  // namespace
}  // namespace gpuassay::tune
