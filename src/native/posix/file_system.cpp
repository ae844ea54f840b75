#include "native/file_system.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <chrono>
#include <climits>
#include <cstring>

#include "gpuassay/error.hpp"
#include "native/posix/descriptor.hpp"
#include "native/signals.hpp"

namespace gpuassay::native {
namespace {

[[noreturn]] void throw_errno() { throw Error(ErrorCode::io, std::strerror(errno)); }

FileFacts facts_from(const struct stat& status) {
  using Kind = FileFacts::Kind;
  const Kind other = S_ISDIR(status.st_mode) ? Kind::folder : Kind::stream;
  return {.kind = S_ISREG(status.st_mode) ? Kind::regular : other,
          .device = status.st_dev,
          .inode = status.st_ino,
          .bytes = static_cast<std::uint64_t>(status.st_size),
          .hard_links = status.st_nlink,
          .owner = status.st_uid,
          .group = status.st_gid,
          .mode = status.st_mode & 07777};
}

/// Runs out `patience_after_signal_s` after it first sees that the process was asked to stop.
class Patience {
 public:
  static constexpr int tick_ms = 20;

  bool has_run_out() {
    const auto now = std::chrono::steady_clock::now();
    if (!was_asked_to_stop()) since_ = now;
    return now - since_ > std::chrono::duration<double>(patience_after_signal_s);
  }

 private:
  std::chrono::steady_clock::time_point since_ = std::chrono::steady_clock::now();
};

}  // namespace

std::optional<FileFacts> facts_of(const std::filesystem::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) == 0) return facts_from(status);
  if (errno != ENOENT) throw_errno();
  return std::nullopt;
}

std::optional<FileFacts> facts_of_descriptor(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 ? std::optional(facts_from(status)) : std::nullopt;
}

std::optional<std::filesystem::path> link_target(const std::filesystem::path& link) {
  std::error_code not_a_link;
  const std::filesystem::path target = read_symlink(link, not_a_link);
  return not_a_link ? std::nullopt : std::optional(link.parent_path() / target);
}

void require_write_permission(const std::filesystem::path& existing) {
  if (access(existing.c_str(), W_OK) != 0) throw_errno();
}

void create_file(const std::filesystem::path& path, std::string_view content,
                 const std::optional<FileFacts>& like) {
  const Descriptor file(
      open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, like ? 0600 : 0666));
  if (file.number() < 0) throw_errno();
  if (like && (fchown(file.number(), like->owner, like->group) != 0 ||
               fchmod(file.number(), like->mode) != 0))
    throw_errno();
  if (!file.write_all(content) || fsync(file.number()) != 0) throw_errno();
}

void overwrite_file(const std::filesystem::path& path, std::string_view content) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (file.number() < 0 || !file.write_all(content) || fsync(file.number()) != 0 ||
      ftruncate(file.number(), static_cast<off_t>(content.size())) != 0)
    throw_errno();
}

Written write_stream(const std::filesystem::path& path, std::string_view content) {
  for (Patience patience; !patience.has_run_out(); poll(nullptr, 0, Patience::tick_ms)) {
    const Descriptor stream(open(path.c_str(), O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    if (stream.number() >= 0) return write_descriptor(stream.number(), content);
    // ENXIO from a named pipe means that it has no reader yet.
    std::error_code unknown;
    if (errno != ENXIO || !is_fifo(path, unknown)) throw_errno();
  }
  return Written::interrupted;
}

Written write_descriptor(int descriptor, std::string_view content) {
  const std::optional<FileFacts> facts = facts_of_descriptor(descriptor);
  const bool may_block = facts && facts->kind == FileFacts::Kind::stream;
  Patience patience;
  while (!content.empty()) {
    pollfd room{.fd = descriptor, .events = POLLOUT};
    if (may_block && poll(&room, 1, 0) < 1) {
      if (patience.has_run_out()) return Written::interrupted;
      poll(&room, 1, Patience::tick_ms);
      continue;
    }
    // A pipe that has room takes PIPE_BUF bytes without blocking.
    const std::string_view part = may_block ? content.substr(0, PIPE_BUF) : content;
    const ssize_t written = write(descriptor, part.data(), part.size());
    if (written < 0 && errno == EPIPE) return Written::reader_left;
    if (written < 0 && errno != EAGAIN) throw_errno();
    if (written > 0) content.remove_prefix(written);
  }
  return Written::all;
}

}  // namespace gpuassay::native
