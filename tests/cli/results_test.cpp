// report, compare and fleet, and the flags for launchers.
#include "command.hpp"
#include "native/machine.hpp"
#include "support/stored.hpp"

namespace gpuassay::test {
namespace {

using testing::HasSubstr;

TEST(Compare, FlagsASlowdownThatWasPlantedInOneShader) {
  std::vector<std::string> arguments{"compare", stored_path("run"), stored_path("run-slowed"),
                                     "f32-*"};
  const Outcome outcome = command(arguments);
  expect_refusal(outcome, 1, "the kernel differs in f32-fma-scalar");
  EXPECT_THAT(outcome.out, testing::EndsWith("Regression in f32-fma-scalar\n"));
  arguments.insert(arguments.end(), {"--threshold", "15%"});
  EXPECT_EQ(command(arguments).code, 0);
}

TEST(ResultFiles, BadOnesAreRefusedByName) {
  const Folder folder;
  const std::string good = read_file(stored_path("kernel"));
  const std::vector<std::pair<std::string, std::string>> cases{
      {good.substr(0, 999), "truncated"},
      {"{\"benchmarks\": []}", "not a gpuassay result"},
      {R"({"format": "gpuassay-result", "version": 2})", "it has version 2"}};
  for (const auto& [text, cause] : cases) {
    std::ofstream(folder / "bad.json") << text;
    for (const char* name : {"report", "compare", "fleet"})
      expect_refusal(command({name, stored_path("run"), folder / "bad.json"}), 2,
                     "bad.json: " + cause);
  }
  expect_refusal(command({"report", folder / "bad.json", "--html", folder / "bad.json"}), 2,
                 "would be lost");
}

TEST(Launching, EachRankWritesItsOwnFilesAndASoftwareFleetFails) {
  const Folder folder;
  const auto as_rank = [](const char* local) {
    return [=] {
      setenv("SLURM_PROCID", "7", 1);
      setenv("SLURM_LOCALID", local, 1);
    };
  };
  const auto arguments =
      quick({"f32-div", "--adapter", "local-rank", "--json",
             folder / "{host}-{rank}-{adapter}.json", "--html", folder / "{rank}.html"});
  ASSERT_EQ(command(arguments, {}, as_rank("0")).code, 0);
  EXPECT_THAT(read_file(folder / "7.html"), HasSubstr("f32-div"));
  const std::string path = folder / (native::host_name() + "-7-0.json");
  const auto adapter = nlohmann::json::parse(read_file(path))["adapter"];
  EXPECT_EQ(adapter["uuid"].get<std::string>().size(), 36);
  EXPECT_EQ(command({"fleet", path}).code, adapter["software"] ? 1 : 0);
  expect_refusal(command(arguments, {}, as_rank("99")), 2, "the rank is 99");
  expect_refusal(command(arguments), 2, "needs a launcher");
}

TEST(Launching, AllAdaptersTakesEachCardOnce) {
  const Folder folder;
  ASSERT_EQ(command(quick({"f32-div", "--all-adapters", "--json", folder / "{adapter}"})).code, 0);
  std::set<std::string> backends;
  for (const auto& file : std::filesystem::directory_iterator(folder.path))
    backends.insert(
        nlohmann::json::parse(read_file(file.path()))["adapter"]["backend"].get<std::string>());
  EXPECT_THAT(backends, testing::ElementsAre("vulkan"));
}

TEST(Compare, CommonJudgesOnlyTheRowsThatBothFilesHave) {
  const Folder folder;
  auto rerun = nlohmann::json::parse(read_file(stored_path("sweep")));
  rerun["results"] = {rerun["results"][0], rerun["results"][1]};
  rerun["results"][1]["params"]["ops"] = 3;
  std::ofstream(folder / "rerun.json") << rerun;
  EXPECT_EQ(command({"compare", stored_path("sweep"), folder / "rerun.json"}).code, 1);
  const Outcome common =
      command({"compare", stored_path("sweep"), folder / "rerun.json", "--common", "--json", "-"});
  EXPECT_EQ(common.code, 0);
  EXPECT_EQ(common.json()["rows"].size(), 1);
  EXPECT_EQ(command({"compare", stored_path("run"), stored_path("run-slowed"), "--common"}).code,
            1);
  expect_refusal(command({"compare", stored_path("run"), stored_path("sweep"), "--common"}), 2,
                 "no row in common");
}

TEST(ResultFiles, DamageIsDescribedByItsPlace) {
  const Folder folder;
  const auto refusal_of = [&](const std::string& name, const std::string& place,
                              const nlohmann::json& value) {
    const nlohmann::json edit{
        {"op", value.is_null() ? "remove" : "replace"}, {"path", place}, {"value", value}};
    std::ofstream(folder / "bad.json")
        << nlohmann::json::parse(read_file(stored_path(name))).patch(nlohmann::json::array({edit}));
    const Outcome outcome = command({"report", folder / "bad.json"});
    EXPECT_EQ(outcome.code, 2) << place;
    return outcome.err;
  };
  using testing::EndsWith;
  EXPECT_THAT(refusal_of("run", "/version", {}), EndsWith("damaged: version is missing\n"));
  EXPECT_THAT(refusal_of("run", "/results/3/status", {}),
              EndsWith(" results[3].status is missing\n"));
  EXPECT_THAT(refusal_of("run", "/results/0/samples_ns/1", "x"),
              EndsWith(" results[0].samples_ns[1] should be a number\n"));
  EXPECT_THAT(refusal_of("run", "/results", 7), EndsWith(" results should be a list\n"));
  EXPECT_THAT(refusal_of("run", "/adapter", "x"), EndsWith(" adapter should be an object\n"));
  EXPECT_THAT(refusal_of("run", "/adapter/index", 1e30),
              EndsWith(" adapter.index is out of range\n"));
  EXPECT_THAT(refusal_of("check", "/checks/2/adapter", 9),
              HasSubstr("an adapter that the file lacks"));
  std::ofstream(folder / "bad.json") << "[1e999]";
  expect_refusal(command({"report", folder / "bad.json"}), 2, "a number that is too large");
}

TEST(Launching, ADriverThatIsListedTwiceGivesOneCard) {
  const char* const driver = std::getenv("VK_DRIVER_FILES");
  if (driver == nullptr) GTEST_SKIP() << "VK_DRIVER_FILES does not name a driver";
  const auto twice = [&] {
    setenv("VK_DRIVER_FILES", (std::string(driver) + ":" + driver).c_str(), 1);
    setenv("SLURM_LOCALID", "1", 1);
  };
  expect_refusal(command({"check", "--adapter", "local-rank"}, {}, twice), 2, "sees 1 card;");
}

}  // namespace
}  // namespace gpuassay::test
