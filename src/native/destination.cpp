#include "native/destination.hpp"

#include <fmt/format.h>

#include <charconv>

#include "gpuassay/error.hpp"

namespace gpuassay::native {
namespace {

bool is_open_as(int descriptor, const FileFacts& file) {
  return file.is_same_as(facts_of_descriptor(descriptor));
}

/// The descriptor that a path such as /dev/fd/3 stands for.
std::optional<int> descriptor_named(const std::filesystem::path& path, const FileFacts& file) {
  const std::string last = path.filename().string();
  int number = 0;
  const auto [end, error] = std::from_chars(last.data(), last.data() + last.size(), number);
  if (error != std::errc{} || end != last.data() + last.size() || !is_open_as(number, file))
    return std::nullopt;
  // Any other pipe is opened again by its name, which lets Node write to it without blocking.
  const bool is_standard = number == standard_output || number == standard_error;
  return is_standard || file.kind == FileFacts::Kind::regular ? std::optional(number)
                                                              : std::nullopt;
}

void follow(Destination& destination) {
  auto& [name, path, facts, descriptor] = destination;
  // This refuses a loop of links, so the walk below ends.
  facts = facts_of(path);
  if (!path.has_filename() || (facts && facts->kind == FileFacts::Kind::folder))
    throw Error(ErrorCode::io, "Is a directory");
  for (std::optional<std::filesystem::path> next = path; next; next = link_target(path)) {
    path = *next;
    if (facts) descriptor = descriptor_named(path, *facts);
    if (descriptor) return;
  }
  if (!facts || facts->kind != FileFacts::Kind::regular) return;
  // As in `--csv log.txt >> log.txt`, where replacing the file would lose the log.
  for (const int standard : {standard_error, standard_output}) {
    if (is_open_as(standard, *facts)) descriptor = standard;
  }
}

}  // namespace

bool Destination::is_same_file(const Destination& other) const {
  if (facts) return facts->kind == FileFacts::Kind::regular && facts->is_same_as(other.facts);
  if (other.facts || path.filename() != other.path.filename()) return false;
  const std::optional<FileFacts> folder = facts_of(path.parent_path() / ".");
  return folder && folder->is_same_as(facts_of(other.path.parent_path() / "."));
}

Destination destination_of(const std::string& name) {
  if (name == "-") return {name, {}, facts_of_descriptor(standard_output), standard_output};
  Destination destination{name, name};
  writing_to(destination, [&] { follow(destination); });
  return destination;
}

void writing_to(const Destination& destination, const std::function<void()>& write) {
  try {
    write();
  } catch (const Error& error) {
    throw Error(
        error.code(),
        fmt::format("cannot write {}: {}",
                    destination.name == "-" ? "standard output" : destination.name, error.what()));
  }
}

}  // namespace gpuassay::native
