// web/src/command/files.ts and streams.ts have the other side of these calls.
#include "native/file_system.hpp"

#include "base/web/host.hpp"

namespace gpuassay::native {
namespace {

std::optional<FileFacts> facts_from(const base::host::Value& found) {
  if (found.is_null()) return std::nullopt;
  // These two have 64 bits, which is more than a number of JavaScript holds.
  const auto wide = [&](const char* key) { return std::stoull(found.at(key).get<std::string>()); };
  return FileFacts{.kind = found.at("kind"),
                   .device = wide("device"),
                   .inode = wide("inode"),
                   .bytes = found.at("bytes"),
                   .hard_links = found.at("hardLinks"),
                   .owner = found.at("owner"),
                   .group = found.at("group"),
                   .mode = found.at("mode")};
}

Written send_to(const base::host::Value& target, std::string_view content) {
  return base::host::wait_for("writeStream", {{"target", target},
                                              {"content", base::host::place_of(content)},
                                              {"patience", patience_after_signal_s}});
}

}  // namespace

std::optional<FileFacts> facts_of(const std::filesystem::path& path) {
  return facts_from(base::host::call("factsOf", path.string()));
}

std::optional<FileFacts> facts_of_descriptor(int descriptor) {
  return facts_from(base::host::call("factsOf", descriptor));
}

std::optional<std::filesystem::path> link_target(const std::filesystem::path& link) {
  const base::host::Value target = base::host::call("linkTarget", link.string());
  if (target.is_null()) return std::nullopt;
  return target.get<std::string>();
}

void require_write_permission(const std::filesystem::path& existing) {
  base::host::call("requireWritePermission", existing.string());
}

void create_file(const std::filesystem::path& path, std::string_view content,
                 const std::optional<FileFacts>& like) {
  base::host::Value file{{"path", path.string()}, {"content", base::host::place_of(content)}};
  if (like) file["like"] = {{"owner", like->owner}, {"group", like->group}, {"mode", like->mode}};
  base::host::call("createFile", file);
}

void overwrite_file(const std::filesystem::path& path, std::string_view content) {
  base::host::call("overwriteFile",
                   {{"path", path.string()}, {"content", base::host::place_of(content)}});
}

Written write_stream(const std::filesystem::path& path, std::string_view content) {
  return send_to(path.string(), content);
}

Written write_descriptor(int descriptor, std::string_view content) {
  return send_to(descriptor, content);
}

}  // namespace gpuassay::native
