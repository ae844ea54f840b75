#include <gmock/gmock.h>

#include <csignal>
#include <map>

#include "native/child_process.hpp"
#include "native/launcher.hpp"
#include "native/signals.hpp"

namespace gpuassay::test {
namespace {

std::optional<std::string> run_child(const std::function<void(const native::SendMessage&)>& body,
                                     const native::SendMessage& on_message) {
  return native::run_children(
             std::vector<native::Child>{{body, on_message, [](auto) { return true; }}})
      .front();
}

/// The local rank, and then the rank, of a process with these variables.
std::string ranks_under(const std::map<std::string, std::string>& variables) {
  for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
  std::string ranks = std::to_string(native::local_rank()) + native::expand_path(" {rank}", "");
  for (const auto& variable : variables) unsetenv(variable.first.c_str());
  return ranks;
}

TEST(Launchers, TheInnermostOneGivesTheRanks) {
  std::map<std::string, std::string> slurm{
      {"SLURM_LOCALID", "0"}, {"SLURM_PROCID", "1"}, {"PMIX_RANK", "1"}};
  EXPECT_EQ(ranks_under(slurm), "0 1");
  std::map<std::string, std::string> nested = slurm;
  nested.insert({{"LOCAL_RANK", "5"}, {"RANK", "13"}});
  EXPECT_EQ(ranks_under(nested), "5 13");
  // Without torchrun's own mark, a LOCAL_RANK beside MPI's is left over from some script.
  nested.insert({{"OMPI_COMM_WORLD_LOCAL_RANK", "2"}, {"OMPI_COMM_WORLD_RANK", "10"}});
  EXPECT_EQ(ranks_under(nested), "2 10");
  nested["TORCHELASTIC_RUN_ID"] = "none";
  EXPECT_EQ(ranks_under(nested), "5 13");
}

TEST(Suspension, IsReportedOnceForEachContinuation) {
  const auto was_suspended = native::watch_suspension();
  EXPECT_FALSE(was_suspended());
  std::raise(SIGCONT);
  EXPECT_TRUE(was_suspended());
  EXPECT_FALSE(was_suspended());
}

TEST(Child, LinesOfAnyLengthArriveBeforeACrash) {
  const std::vector<std::string> sent{"first", std::string(300000, 'x'), "last"};
  std::vector<std::string> received;
  const auto ending = run_child(
      [&](const native::SendMessage& send) {
        for (const std::string& line : sent) send(line);
        std::abort();
      },
      [&](std::string_view line) { received.emplace_back(line); });
  EXPECT_EQ(received, sent);
  EXPECT_EQ(ending, "signal: Aborted");
}

}  // namespace
}  // namespace gpuassay::test
