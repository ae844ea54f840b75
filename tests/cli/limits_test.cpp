// Input that would otherwise overflow the stack or fill the memory.
#include "command.hpp"

namespace gpuassay::test {
namespace {

TEST(InputLimits, DeepNestingIsRefused) {
  const Folder folder;
  std::ofstream(folder / "deep.json")
      << R"({"format":)" << std::string(500'000, '[') << std::string(500'000, ']') << '}';
  expect_refusal(command({"report", folder / "deep.json"}), 2, "nested over 64 deep");
  std::string key;
  for (int i = 0; i < 400'000; ++i) key += "a.";
  std::ofstream(folder / "deep.toml") << key << "b = 1";
  expect_refusal(command({"kernel", folder / "deep.toml"}), 2, "10,000 dots");
}

TEST(InputLimits, AnEndlessTemplateIsRefused) {
  for (const char* loop : {"{% for i in range(2000000000) %}{% endfor %}",
                           "{% for i in range (2000000000) %}{% endfor %}"}) {
    const Folder folder;
    std::filesystem::copy(GPUASSAY_SOURCE_DIR "/examples/kernels", folder.path);
    std::ofstream(folder / "matmul.wgsl", std::ios::app) << loop;
    expect_refusal(command({"kernel", folder / "matmul.toml"}), 2, "1,000,000 turns");
  }
}

}  // namespace
}  // namespace gpuassay::test
