#include "native/write_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cstring>

#include "gpuassay/error.hpp"
#include "native/machine.hpp"
#include "native/posix/descriptor.hpp"

namespace gpuassay::native {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const fs::path& path, int error) {
  throw Error(ErrorCode::io,
              fmt::format("cannot write {}: {}", path.string(), std::strerror(error)));
}

/// A device or a pipe, such as /dev/null, is written in place: a rename would replace it.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

/// A temporary file in the same folder as the target of `path`. `commit` renames it over the
/// target; otherwise it is removed.
class Draft {
 public:
  explicit Draft(const fs::path& path) : path_(path) {
    if (file_.number() < 0) cannot_write(path, errno);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { unlink(draft_.c_str()); }

  void commit(std::string_view content) const {
    struct stat old{};
    if (stat(target_.c_str(), &old) == 0) fchmod(file_.number(), old.st_mode);
    if (!file_.write_all(content) || fsync(file_.number()) != 0 ||
        rename(draft_.c_str(), target_.c_str()) != 0) {
      cannot_write(path_, errno);
    }
  }

 private:
  static fs::path resolve(const fs::path& path) {
    std::error_code error;
    fs::path target = fs::weakly_canonical(path, error);
    if (error) cannot_write(path, error.value());
    if (!target.has_filename() || fs::is_directory(target, error)) cannot_write(path, EISDIR);
    return target;
  }

  fs::path path_;
  fs::path target_ = resolve(path_);
  // The name includes the host, since nodes of a cluster may share a folder and a process id.
  fs::path draft_ =
      target_.parent_path() / fmt::format(".gpuassay-{}-{}.tmp", host_name(), getpid());
  Descriptor file_{open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)};
};

}  // namespace

void require_writable(const fs::path& path) {
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) cannot_write(path, errno);
  if (!is_stream(path)) const Draft trial(path);
}

void replace_file(const fs::path& path, std::string_view content) {
  if (!is_stream(path)) return Draft(path).commit(content);
  const Descriptor stream(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (stream.number() < 0 || !stream.write_all(content)) cannot_write(path, errno);
}

}  // namespace gpuassay::native
