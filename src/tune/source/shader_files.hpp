#pragma once

#include <mutex>

#include "base/files.hpp"
#include "measure/fields.hpp"
#include "tune/source/preprocessor.hpp"

namespace gpuassay::tune {

inline constexpr std::uint64_t max_text_bytes = 1 << 20;

/// A spec's shaders and the files that they include. Each is read once, so that saving a file
/// during a run changes nothing. Any thread may call it.
class ShaderFiles {
 public:
  explicit ShaderFiles(base::Files files) : files_(std::move(files)) {}

  /// Throws io, or invalid_argument for a file that is not text.
  std::shared_ptr<const reflect::File> file(const std::filesystem::path& path) const;

  /// The plain WGSL of a shader. If there are `template_values`, each file is first filled in as a
  /// template. Throws as `preprocess` does.
  reflect::Source source(const std::filesystem::path& path, const Macros& macros,
                         const std::optional<measure::Fields>& template_values) const;

  /// All that have been read so far.
  std::vector<std::shared_ptr<const reflect::File>> all() const;

 private:
  base::Files files_;
  mutable std::mutex mutex_;
  mutable std::map<std::filesystem::path, std::shared_ptr<const reflect::File>> read_;
};

}  // namespace gpuassay::tune
