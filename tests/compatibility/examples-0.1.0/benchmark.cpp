// A benchmark with an axis and a check. It takes the flags of `gpuassay kernel`, such as --json.
#include <gpuassay/benchmark.hpp>
#include <gpuassay/gpuassay.hpp>

#include <ranges>

using namespace gpuassay;

int main(int argc, char** argv) {
  const auto make = [](const Context& context, const Point& point) -> Case {
    const std::size_t n = point.get("n");
    const auto ones = context.upload(std::vector<std::uint32_t>(n, 1));
    const auto sums = context.allocate<std::uint32_t>(n);
    return {.run = [=](Batch& batch) { inclusive_scan(batch, ones, {.output = sums}); },
            .outputs = {sums},
            .check =
                [=] {
                  return std::ranges::equal(context.download(sums),
                                            std::views::iota(std::size_t{1}, n + 1));
                }};
  };
  return benchmark_main(argc, argv,
                        {{.name = "prefix-sum",
                          .sizes = {{"n", "2^16..2^18"}},
                          .bytes = [](const Point& point) { return 8 * point.get<double>("n"); },
                          .make = make}});
}
