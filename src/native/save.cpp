#include "native/save.hpp"

#include <fmt/format.h>

#include <limits>
#include <list>
#include <random>

#include "base/files.hpp"
#include "base/stop.hpp"
#include "gpuassay/error.hpp"
#include "workflow/task.hpp"

namespace gpuassay::native {
namespace {

namespace fs = std::filesystem;

/// A hidden name beside a file. Whatever has that name in the end is removed.
struct Scratch {
  explicit Scratch(const fs::path& beside)
      : path(unused_path(beside.parent_path(), ".gpuassay-", ".tmp")) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code missing;
    fs::remove(path, missing);
  }

  fs::path path;
};

void move_file(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::rename(from, to, error);
  if (error) throw Error(ErrorCode::io, error.message());
}

/// Whether a new file can take the place of `old`, an existing file, without anything being lost.
/// It cannot if the file has other hard links, is another user's, is mounted by itself as in a
/// container, or lies in a folder that this user cannot write to.
bool can_be_swapped(const fs::path& path, const FileFacts& old) {
  const Scratch trial(path);
  if (old.hard_links > 1 || workflow::error_from([&] { create_file(trial.path, "", old); }))
    return false;
  return facts_of(trial.path).value_or(old).device == old.device;
}

/// The replacement of one whole file, in steps that can be taken back. Usually a draft is written
/// beside the file, and renamed over it. Otherwise the file is written in place, and its old
/// content is held in memory meanwhile.
class Replacement {
 public:
  explicit Replacement(const Document& document)
      : document_(document), draft_(path()), old_file_(path()) {}

  const Destination& destination() const { return document_.destination; }

  /// Leaves the file untouched.
  void prepare() {
    const std::optional<FileFacts>& old = destination().facts;
    if (!old || can_be_swapped(path(), *old))
      return create_file(draft_.path, document_.content, old);
    old_content_ = base::Files().read(path(), std::numeric_limits<std::uint64_t>::max());
  }

  /// The last of a set never has to be taken back, so its name leads to a file at every moment.
  void commit(bool is_last) {
    if (old_content_) {
      undo_ = [this] { overwrite_file(path(), old_content_.value_or("")); };
      return overwrite_file(path(), document_.content);
    }
    if (!destination().facts) {
      undo_ = [this] { move_file(path(), old_file_.path); };
    } else if (!is_last) {
      move_file(path(), old_file_.path);
      undo_ = [this] { move_file(old_file_.path, path()); };
    }
    move_file(draft_.path, path());
  }

  /// If even this fails, the old file is left under its hidden name.
  void take_back() {
    if (undo_ && workflow::error_from(undo_)) old_file_.path.clear();
  }

 private:
  const fs::path& path() const { return destination().path; }

  const Document& document_;
  Scratch draft_;
  Scratch old_file_;
  std::optional<std::string> old_content_;
  std::function<void()> undo_;
};

void send(const Document& document) {
  const Destination& to = document.destination;
  const Written written = to.descriptor ? write_descriptor(*to.descriptor, document.content)
                                        : write_stream(to.name, document.content);
  if (written == Written::interrupted) throw base::Stopped();
  if (written == Written::reader_left && to.descriptor != standard_output)
    throw Error(ErrorCode::io, "Broken pipe");
}

}  // namespace

void require_writable(const Destination& destination) {
  writing_to(destination, [&] {
    if (destination.descriptor) return;
    if (destination.facts) return require_write_permission(destination.name);
    create_file(Scratch(destination.path).path, "", std::nullopt);
  });
}

void save_together(std::span<const Document> documents) {
  std::list<Replacement> files;
  for (const Document& document : documents) {
    if (document.destination.is_whole_file())
      writing_to(document.destination, [&] { files.emplace_back(document).prepare(); });
  }
  for (const Document& document : documents) {
    if (!document.destination.is_whole_file())
      writing_to(document.destination, [&] { send(document); });
  }
  try {
    for (Replacement& file : files)
      writing_to(file.destination(), [&] { file.commit(&file == &files.back()); });
  } catch (const Error&) {
    for (Replacement& file : files) file.take_back();
    throw;
  }
}

fs::path unused_path(const fs::path& folder, std::string_view prefix, std::string_view extension) {
  std::random_device random;
  return folder / fmt::format("{}{:08x}{:08x}{}", prefix, random(), random(), extension);
}

}  // namespace gpuassay::native
