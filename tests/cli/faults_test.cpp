// A run that goes wrong keeps what it finished, and says how it ended.
#include <sys/resource.h>

#include <csignal>

#include "command.hpp"
#include "support/mutation.hpp"

namespace gpuassay::test {
namespace {

using testing::HasSubstr;

/// Runs three benchmarks and calls `fault` in the measuring process once the first has finished.
Outcome with_fault_after_one_row(const std::function<void()>& fault,
                                 std::vector<std::string> flags = {}) {
  flags.insert(flags.end(), {"f32-sqrt", "f32-div", "i32-div", "--json", "-"});
  return command(quick(flags), {.after_row = [=](const measure::Row&) { fault(); }});
}

void expect_one_row_saved(const Outcome& outcome) {
  const auto file = outcome.json();
  EXPECT_EQ(file["complete"], false);
  std::vector<std::string> statuses;
  for (const auto& row : file["results"]) {
    statuses.push_back(row["status"]);
    EXPECT_EQ(row.contains("value"), row["status"] == "ok");
    EXPECT_NE(row.contains("value"), row.contains("reason"));
  }
  EXPECT_THAT(statuses, testing::UnorderedElementsAre("ok", "not_run", "not_run"));
}

TEST(Faults, AMutatedScanGetsTheDeviceRefused) {
  const Outcome unwritten = command({"--json", "-"}, {scan_that_skips_a_word()});
  expect_refusal(unwritten, 3, "word 4096 of the first scan was never written");
  EXPECT_EQ(unwritten.json()["self_check"]["ok"], false);
  EXPECT_EQ(unwritten.json()["self_check"]["mismatch"]["never_written"], true);
  EXPECT_EQ(unwritten.json()["complete"], false);
  expect_refusal(command({}, {scan_that_loses_the_carry()}), 3, "has a wrong value");
}

TEST(Faults, AWrongRowIsExitCodeThreeAndSparesTheOthers) {
  const Outcome outcome =
      command(quick({"f32-sqrt", "f32-div"}), {mutate("f32-div", "b /", "b *")});
  expect_refusal(outcome, 3, "wrong answer");
  EXPECT_THAT(outcome.out, HasSubstr("1 verified, 1 wrong"));
}

TEST(Faults, ACompileErrorIsExitCodeFour) {
  expect_refusal(command(quick({"f32-sqrt", "f32-div"}), {mutate("f32-div", "b /", "b ?")}), 4,
                 "could not run");
}

TEST(Faults, AnAbortKeepsTheFinishedRows) {
  const Outcome outcome = with_fault_after_one_row([] { std::abort(); });
  expect_refusal(outcome, 4, "Aborted");
  expect_one_row_saved(outcome);
}

TEST(Faults, ALostDeviceOrAFailedAllocationKeepsTheFinishedRows) {
  const Outcome lost =
      with_fault_after_one_row([] { throw Error(ErrorCode::device_lost, "the device was lost"); });
  expect_refusal(lost, 4, "the device was lost");
  expect_one_row_saved(lost);
  const Outcome starved = with_fault_after_one_row([] { throw std::bad_alloc(); });
  expect_refusal(starved, 4, "out of memory");
  expect_one_row_saved(starved);
}

TEST(Faults, AWriteThatFailsHalfwaySparesTheOlderFile) {
  const Folder folder;
  std::ofstream(folder / "r.json") << "precious";
  const Outcome outcome = command({"list", "--json", folder / "r.json"}, {}, [] {
    const rlimit small{4096, 4096};
    setrlimit(RLIMIT_FSIZE, &small);
  });
  expect_refusal(outcome, 2, "r.json: File too large");
  EXPECT_EQ(read_file(folder / "r.json"), "precious");
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder.path)), 1);
}

TEST(Faults, SignalsKeepTheFinishedRows) {
  for (const int signal : {SIGINT, SIGTERM}) {
    const Outcome outcome = with_fault_after_one_row([=] {
      kill(getppid(), signal);
      pause();
    });
    expect_refusal(outcome, 128 + signal, "interrupted");
    expect_one_row_saved(outcome);
  }
}

TEST(Faults, AWrongAnswerOutranksASignal) {
  const cli::Hooks hooks{mutate("f32-div", "b /", "b *"),
                         [](const measure::Row&) { kill(getppid(), SIGINT); }};
  EXPECT_EQ(command(quick({"f32-sqrt", "f32-div"}), hooks).code, 3);
}

TEST(Faults, AHungKernelIsNamedAfterTheTimeout) {
  if (command({"devices", "--json", "-"}).json()["adapters"][0]["type"] != "cpu") {
    GTEST_SKIP() << "hanging a real GPU could freeze the desktop";
  }
  const Outcome outcome = command(quick({"f32-sqrt", "--timeout", "8s", "--json", "-"}),
                                  {mutate("f32-sqrt", "trip++", "trip += zero")});
  expect_refusal(outcome, 4, "no answer for 8 s");
  EXPECT_EQ(outcome.json()["results"][0]["status"], "error");
}

TEST(Faults, AClosedPipeStillSavesTheFile) {
  const Folder folder;
  const Outcome outcome = command(quick({"f32-sqrt", "--json", folder / "r.json"}), {}, [] {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) std::abort();
    close(ends[0]);
    dup2(ends[1], STDOUT_FILENO);
  });
  EXPECT_EQ(outcome.code, 141);
  EXPECT_EQ(nlohmann::json::parse(read_file(folder / "r.json"))["complete"], true);
}

TEST(Faults, AFullDiskIsExitCodeTwoAndTheTableStillPrints) {
  const Outcome outcome = command(quick({"f32-sqrt", "--json", "/dev/full"}));
  expect_refusal(outcome, 2, "No space left");
  EXPECT_THAT(outcome.out, HasSubstr("1 verified"));
}

}  // namespace
}  // namespace gpuassay::test
