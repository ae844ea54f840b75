#pragma once

#include <map>

#include "command.hpp"

namespace gpuassay::test {

struct Edit {
  std::string file;
  std::string from;
  std::string to;
};

/// A spec called k.toml with its files, in a folder of their own.
class KernelFolder {
 public:
  explicit KernelFolder(std::map<std::string, std::string> files,
                        const std::vector<Edit>& edits = {}) {
    for (const auto& [file, from, to] : edits)
      files.at(file).replace(files[file].find(from), from.size(), to);
    for (const auto& [name, text] : files) std::ofstream(folder_ / name) << text;
  }

  /// One of examples/kernels/.
  static std::map<std::string, std::string> example(const std::string& name) {
    std::map<std::string, std::string> files;
    for (const auto& file :
         std::filesystem::directory_iterator(GPUASSAY_SOURCE_DIR "/examples/kernels")) {
      const std::string file_name = file.path().filename();
      if (file_name.starts_with(name))
        files[file_name == name + ".toml" ? "k.toml" : file_name] = read_file(file.path());
    }
    return files;
  }

  std::string operator/(const std::string& name) const { return folder_ / name; }

  Outcome tune(
      std::vector<std::string> flags = {}, const cli::Hooks& hooks = {},
      const std::function<void()>& set_up = [] {}) const {
    flags.insert(flags.begin(),
                 {"kernel", folder_ / "k.toml", "--quick", "--memory-budget", "64MiB"});
    return command(flags, hooks, set_up);
  }

 private:
  Folder folder_;
};

/// A kernel of 64 threads from x to y, with the entry points `main` and `plain`, in which `i` is
/// the thread's index.
struct SmallKernel {
  std::string main;
  std::string plain;
  /// More WGSL, and more of the spec.
  std::string declarations{};
  std::string spec{};
  /// The elements of x and y in the shader, and the rest of their tables in the spec.
  std::string x_element = "f32";
  std::string y_element = "f32";
  std::string x = "length = 64";
  std::string y = "length = 64\nrole = 'output'";

  KernelFolder folder() const {
    const auto entry = [](const std::string& name, const std::string& body) {
      return body.empty() ? ""
                          : "@compute @workgroup_size(64) fn " + name +
                                "(@builtin(global_invocation_id) id: vec3u) { let i = id.x; " +
                                body + " }\n";
    };
    return KernelFolder(
        {{"k.wgsl", declarations + "\n@group(0) @binding(0) var<storage, read_write> x: array<" +
                        x_element + ">;\n@group(0) @binding(1) var<storage, read_write> y: array<" +
                        y_element + ">;\n" + entry("main", main) + entry("plain", plain)},
         {"k.toml", "version = 1\nshader = 'k.wgsl'\nworkgroups = 1\n" + spec +
                        "\n[[buffer]]\nname = 'x'\n" + x + "\n[[buffer]]\nname = 'y'\n" + y +
                        (plain.empty() ? "" : "\n[reference]\nentry = 'plain'")}});
  }

  Outcome tune(const std::vector<std::string>& flags = {}) const { return folder().tune(flags); }
};

inline void expect_verified(const Outcome& outcome) {
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::HasSubstr("  verified"));
  EXPECT_THAT(outcome.out, testing::Not(testing::HasSubstr("UNVERIFIED")));
}

inline void expect_unverified(const Outcome& outcome, const std::string& reason) {
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::HasSubstr("(UNVERIFIED)"));
  EXPECT_THAT(outcome.out, testing::HasSubstr(reason));
}

}  // namespace gpuassay::test
