// Saves a command's outputs without losing what the files held before.
#pragma once

#include <span>

#include "native/destination.hpp"

namespace gpuassay::native {

struct Document {
  Destination destination;
  std::string content;
};

/// Throws io unless saving to `destination` can be expected to work.
void require_writable(const Destination& destination);

/// Saves all the documents, or throws io and leaves every whole file as it was. What has already
/// gone to a device, a pipe or a log cannot be taken back. A replaced file keeps its owner, its
/// mode and its links. It is no failure if the reader of standard output has left.
///
/// If a signal comes while a write is blocked, this throws base::Stopped and changes no whole file.
void save_together(std::span<const Document> documents);

/// A path in `folder` that no other process uses, even if many hosts share the folder.
std::filesystem::path unused_path(const std::filesystem::path& folder, std::string_view prefix,
                                  std::string_view extension);

}  // namespace gpuassay::native
