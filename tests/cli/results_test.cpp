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

}  // namespace
}  // namespace gpuassay::test
