#include "check/tools.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/half.hpp"
#include "check/evaluate.wgsl.hpp"

namespace gpuassay::checks {

Words random_words(std::size_t count, std::uint32_t seed, std::uint32_t range) {
  std::mt19937 random(seed);
  Words words(count);
  std::ranges::generate(words, [&] { return word(range == 0 ? random() : random() % range); });
  return words;
}

gpu::Bytes poisoned(const gpu::Device& device, std::uint64_t words) {
  return device.upload(Words(base::host_size(words), gpu::poison));
}

Words evaluate(const gpu::Device& device, const std::string& name, const std::string& expression,
               const Words& a, const Words& b, bool half_result) {
  const gpu::Shader shader{wgsl::evaluate,
                           {{"expression", expression},
                            {"half_result", half_result},
                            {"halves", expression.find("f16") != std::string::npos}},
                           name};
  const gpu::Bytes output = poisoned(device, a.size());
  device.submit({device.prepare(shader, {}, {output, device.upload(a), device.upload(b)},
                                base::divide_up(a.size(), 64))});
  Words words = device.download(output);
  for (std::uint32_t& bits : words) {
    if (half_result && bits <= 0xffff)
      bits = bits_of(base::from_half(static_cast<std::uint16_t>(bits)));
  }
  return words;
}

std::optional<Check> difference(std::string_view what, const Words& found, const Words& expected) {
  const auto [wrong, correct] = std::ranges::mismatch(found, expected);
  if (wrong == found.end()) return std::nullopt;
  const std::string place = fmt::format("word {} of {}", wrong - found.begin(), what);
  return Check{Verdict::fail,
               *wrong == gpu::poison ? place + " was never written"
                                     : fmt::format("{} is {:#010x}", place, *wrong),
               fmt::format("{:#010x}", *correct)};
}

Check judge(const std::optional<Check>& failure, const std::string& right) {
  return failure.value_or(Check{Verdict::pass, right, right});
}

}  // namespace gpuassay::checks
