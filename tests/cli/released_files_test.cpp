// What users have stored with a release keeps working.
#include "command.hpp"
#include "support/stored.hpp"

namespace gpuassay::test {
namespace {

TEST(ReleasedFiles, ResultsOfEachKindOpenInEveryCommandThatReadsThem) {
  for (const char* name : {"run", "sweep", "kernel", "check", "soak"}) {
    const Folder folder;
    const std::string path = stored_path(name);
    for (const std::vector<std::string>& arguments :
         {std::vector<std::string>{"report", path},
          {"report", path, "--html", folder / "page.html"},
          {"compare", path, path}}) {
      const Outcome outcome = command(arguments);
      EXPECT_EQ(outcome.code, 0) << name << ' ' << arguments[0] << ": " << outcome.err;
    }
  }
}

TEST(ReleasedFiles, KernelSpecsStillRun) {
  const std::string folder = GPUASSAY_SOURCE_DIR "/tests/compatibility/examples-0.1.0/kernels/";
  for (const auto& [spec, size] :
       {std::pair{"saxpy.toml", "n=5000"}, {"transpose.toml", "n=33"}, {"matmul.toml", "n=128"}}) {
    const Outcome outcome = command({"kernel", folder + spec, "--axis", size, "--quick",
                                     "--memory-budget", "64MiB", "--json", "-"});
    ASSERT_EQ(outcome.code, 0) << outcome.err;
    EXPECT_EQ(outcome.json()["winners"].size(), 1);
  }
}

/// gpuassay does not read these two formats, but users' programs do.
TEST(ReleasedFiles, GraphAndCalibrationSummariesKeepEveryField) {
  const Folder folder;
  std::ofstream(folder / "edges.txt") << "a b\nb c\nc a\nc d\n";
  using Arguments = std::vector<std::string>;
  for (auto [name, arguments] :
       {std::pair{"graph", Arguments{"graph", "pagerank", folder / "edges.txt"}},
        {"calibration", Arguments{"calibrate", "--sizes", "300"}}}) {
    arguments.insert(arguments.end(), {"--json", folder / "now.json"});
    ASSERT_EQ(command(arguments).code, 0);
    const auto now = nlohmann::json::parse(read_file(folder / "now.json")).flatten();
    const auto released = nlohmann::json::parse(read_file(stored_path(name))).flatten();
    for (const auto& [field, value] : released.items()) {
      if (field.starts_with("/adapter/features/")) continue;
      ASSERT_TRUE(now.contains(field)) << name << field;
      EXPECT_STREQ(now[field].type_name(), value.type_name()) << name << field;
    }
    EXPECT_EQ(now["/format"], released["/format"]);
    EXPECT_EQ(now["/version"], 1);
  }
}

}  // namespace
}  // namespace gpuassay::test
