// Prints the process's resident memory during two long loops, as a Markdown table. Linux only.
#include <fmt/format.h>
#include <gpuassay/gpuassay.hpp>
#include <unistd.h>

#include <fstream>

namespace {

long resident_megabytes() {
  long total = 0;
  long resident = 0;
  std::ifstream("/proc/self/statm") >> total >> resident;
  return resident * getpagesize() / 1000000;
}

void row(std::string_view work, int count, const std::function<void(int)>& step) {
  fmt::print("| {} |", work);
  for (int i = 1; i <= count; ++i) {
    step(i);
    if (i % (count / 5) == 0) fmt::print(" {} |", resident_megabytes());
  }
  fmt::print("\n");
}

}  // namespace

int main() try {
  const gpuassay::Context gpu;
  fmt::print(
      "{}\n\n| MB after | 20% | 40% | 60% | 80% | all |\n| --- | --- | --- | --- | --- | --- |\n",
      gpu.adapter().name);
  const std::vector<float> values(10000);
  row("100,000 uploads of 40 kB, with no submit", 100000, [&](int) { gpu.upload(values); });
  row("10,000 kernels, each with a new constant", 10000, [&](int constant) {
    const gpuassay::Kernel<std::int32_t> kernel(
        gpu, {.shape = {1}, .constants = {{"c", constant}}, .body = "return c;"});
    if (gpu.download(kernel()).front() != constant) throw std::runtime_error("a kernel was wrong");
  });
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
