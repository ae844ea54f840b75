#include <sys/resource.h>

#include <csignal>

#include "native/child_process.hpp"
#include "native/signals.hpp"
#include "native/write_file.hpp"
#include "support/errors.hpp"
#include "support/folder.hpp"

namespace gpuassay::test {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> run_child(const std::function<void(const native::SendMessage&)>& body,
                                     const native::SendMessage& on_message) {
  return native::run_children(
             std::vector<native::Child>{{body, on_message, [](auto) { return true; }}})
      .front();
}

TEST(Files, ReplacingKeepsLinksAndPermissionsAndLeavesNoDraft) {
  const Folder folder;
  native::replace_file(folder / "real", "old");
  fs::permissions(folder / "real", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(folder / "real", folder / "link");
  native::require_writable(folder / "link");
  native::replace_file(folder / "link", "new");
  EXPECT_EQ(read_file(folder / "real"), "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(fs::status(folder / "real").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path), {}), 2);
}

TEST(Files, AWriteThatFailsHalfWayLeavesTheOldFile) {
  const Folder folder;
  native::replace_file(folder / "result", "old");
  const auto ending = run_child(
      [&](const native::SendMessage& send) {
        native::catch_signals();
        const rlimit small{100, 100};
        setrlimit(RLIMIT_FSIZE, &small);
        try {
          native::replace_file(folder / "result", std::string(1000, 'x'));
        } catch (const Error& error) {
          send(error.what());
          std::_Exit(7);
        }
      },
      [](std::string_view line) { EXPECT_THAT(line, testing::HasSubstr("cannot write")); });
  EXPECT_EQ(ending, "exit code 7");
  EXPECT_EQ(read_file(folder / "result"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path), {}), 1);
}

TEST(Files, UnwritablePathsAreRefusedWithTheCause) {
  const Folder folder;
  EXPECT_THAT([&] { native::require_writable(folder / "no/file"); },
              throws(ErrorCode::io, "No such file"));
  EXPECT_THAT([&] { native::require_writable(folder.path); },
              throws(ErrorCode::io, "Is a directory"));
  EXPECT_THAT([&] { native::require_writable(folder / std::string(300, 'x')); },
              throws(ErrorCode::io, "too long"));
}

TEST(Files, ADeviceIsWrittenInPlace) {
  native::require_writable("/dev/null");
  native::replace_file("/dev/null", "text");
  EXPECT_TRUE(fs::is_character_file("/dev/null"));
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
