#include "tune/source/shader_files.hpp"

#include "base/text.hpp"
#include "tune/source/user_template.hpp"

namespace gpuassay::tune {

std::shared_ptr<const reflect::File> ShaderFiles::file(const std::filesystem::path& path) const {
  const std::scoped_lock lock(mutex_);
  if (const auto known = read_.find(path); known != read_.end()) return known->second;
  // WGSL ends a line at a lone carriage return too.
  const std::string text = base::replaced(files_.read_text(path, max_text_bytes), "\r\n", "\n");
  auto file = std::make_shared<const reflect::File>(
      reflect::File{path.string(), base::replaced(text, "\r", "\n")});
  return read_[path] = std::move(file);
}

reflect::Source ShaderFiles::source(const std::filesystem::path& path, const Macros& macros,
                                    const std::optional<measure::Fields>& template_values) const {
  return preprocess(path, macros, [&](const std::filesystem::path& one) {
    const auto text = file(one);
    return template_values ? render_template(text, *template_values)
                           : reflect::Source{text, text->text};
  });
}

std::vector<std::shared_ptr<const reflect::File>> ShaderFiles::all() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::shared_ptr<const reflect::File>> files;
  for (const auto& entry : read_) files.push_back(entry.second);
  return files;
}

}  // namespace gpuassay::tune
