// Stands in for libFuzzer: hands the readers each file of a folder.
#include <cstdint>

#include "support/folder.hpp"

// NOLINTNEXTLINE(readability-identifier-naming,readability-redundant-declaration)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

int main(int /*count*/, char** arguments) {
  int replayed = 0;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(arguments[1], unreadable)) {
    const std::string bytes = gpuassay::test::read_file(entry.path());
    LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    ++replayed;
  }
  return replayed > 0 ? 0 : 1;
}
