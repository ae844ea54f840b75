#include <csignal>

#include "command.hpp"
#include "support/mutation.hpp"

namespace gpuassay::test {
namespace {

using testing::HasSubstr;

Outcome sweep(std::vector<std::string> arguments, const cli::Hooks& hooks = {}) {
  arguments.insert(arguments.begin(), {"sweep", "--quick", "--memory-budget", "192MiB"});
  return command(arguments, hooks);
}

std::vector<std::string> statuses(const nlohmann::json& file) {
  std::vector<std::string> all;
  for (const auto& row : file["results"]) all.push_back(row["status"]);
  return all;
}

TEST(Sweep, RunsTheProductAndSkipsWhatTheDeviceCannotRun) {
  const Outcome outcome = sweep({"madd", "--axis", "workgroup_size=3,4096", "--axis",
                                 "threads=1001", "--axis", "ops=6,1024", "--json", "-"});
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("4 points from 2 workgroup_size × 1 threads × 2 ops"));
  const auto file = outcome.json();
  EXPECT_THAT(statuses(file), testing::ElementsAre("ok", "ok", "skipped", "skipped"));
  EXPECT_THAT(file["results"][2]["reason"].get<std::string>(), HasSubstr("4096"));
  const auto& row = file["results"][0];
  const auto& memory = row[row["ceiling"]["id"] == "copy-linear" ? "ceiling" : "other_ceiling"];
  EXPECT_DOUBLE_EQ(memory["work_ratio"], 8.0 / 6);
}

TEST(Sweep, MaddThatDropsAStepOrAnElementIsWrong) {
  for (const auto& [from, to] :
       {std::pair{"x = fma(x, p.c, p.d);", ""}, {"i >= arrayLength", "i + 1 >= arrayLength"}}) {
    expect_refusal(sweep({"madd", "--axis", "workgroup_size=64", "--axis", "threads=2^15", "--axis",
                          "ops=1024"},
                         {mutate("madd", from, to)}),
                   3, "wrong answer");
  }
}

TEST(Sweep, EveryAxisThatExplainListsWorksAtAnOddValue) {
  for (const char* id : {"f32-fma-scalar", "read-linear", "copy-linear", "read-strided",
                         "cache-latency", "upload", "scan", "sort", "matmul"}) {
    const Outcome explained = command({"explain", id, "--json", "-"});
    ASSERT_EQ(explained.code, 0) << explained.err;
    const auto axes = explained.json()["axes"];
    ASSERT_FALSE(axes.empty()) << id;
    for (const auto& axis : axes) {
      const std::string name = axis["name"];
      const char* values = "=16,21";
      if (name == "size") values = std::string(id) == "matmul" ? "=128,200" : "=262144,300001";
      const Outcome outcome = sweep({id, "--axis", name + values, "--json", "-"});
      ASSERT_EQ(outcome.code, 0) << id << ' ' << name << outcome.err << outcome.out;
      EXPECT_EQ(statuses(outcome.json()).front(), "ok") << id << ' ' << name;
    }
  }
}

TEST(Sweep, ResumeKeepsTheFinishedRowsAndMeasuresTheRest) {
  const Folder folder;
  const std::string path = folder / "sweep.json";
  const auto interrupt = [](const measure::Row&) {
    kill(getppid(), SIGINT);
    pause();
  };
  EXPECT_EQ(sweep({"scan", "--axis", "size=2^10..2^12", "--json", path, "--resume"},
                  {.after_row = interrupt})
                .code,
            130);
  const auto before = nlohmann::json::parse(read_file(path));
  ASSERT_THAT(statuses(before), testing::UnorderedElementsAre("ok", "not_run", "not_run"));

  expect_refusal(command({"sweep", "--resume", path, "--axis", "size=5"}), 2, "would be lost");
  expect_refusal(command({"sweep", "sort", "--resume", path}), 2, "a sweep of scan");
  const Outcome resumed = command({"sweep", "--resume", path});
  ASSERT_EQ(resumed.code, 0) << resumed.err;
  EXPECT_THAT(resumed.err, HasSubstr("2 of them left"));
  const auto after = nlohmann::json::parse(read_file(path));
  EXPECT_EQ(after["complete"], true);
  EXPECT_EQ(after["settings"], before["settings"]);
  EXPECT_THAT(statuses(after), testing::Each("ok"));
  for (std::size_t i = 0; i < 3; ++i) {
    if (before["results"][i]["status"] != "ok") continue;
    EXPECT_EQ(after["results"][i]["samples_ns"], before["results"][i]["samples_ns"]);
  }
}

TEST(Sweep, BadAxesAreRefusedWithTheirCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"sise=4", "there are: size"},        {"size", "NAME=VALUES"},
      {"size=8..2", "ends before"},         {"size=0", "from 1 to"},
      {"size=1..1000000000", "over 20000"}, {"size=4,,5", "missing"}};
  for (const auto& [axis, cause] : cases) expect_refusal(sweep({"scan", "--axis", axis}), 2, cause);
  expect_refusal(sweep({"scan"}), 2, "name an axis");
  expect_refusal(command({"run", "madd"}), 2, "sweep madd");
}

}  // namespace
}  // namespace gpuassay::test
