#include "bench/arithmetic/chains.hpp"

#include <fmt/format.h>

#include <bit>
#include <random>
#include <regex>

#include "base/parallel.hpp"
#include "bench/arithmetic/chains.wgsl.hpp"

namespace gpuassay::bench {
namespace {

/// The WGSL that turns the vec4u `words` back into `value`.
std::string decode(const Value& value, const std::string& words) {
  const std::string_view carrier =
      is_float(value.type) ? "f32" : (value.type == Type::u32 ? "u32" : "i32");
  return fmt::format("{}(bitcast<vec4<{}>>({}).{})", value.spelling(), carrier, words,
                     std::string_view("xyzw").substr(0, value.width));
}

/// Matches the variables `x` and `y`, but not vector components such as the `x` in `w0.x`.
const std::regex& variable_pattern() {
  static const std::regex pattern(R"((^|[^.\w])([xy])\b)");
  return pattern;
}

}  // namespace

void encode(const Value& value, Words& words) {
  for (const Scalar& lane : value.lanes) {
    words.push_back(is_float(value.type)
                        ? std::bit_cast<std::uint32_t>(static_cast<float>(lane.range.low))
                        : static_cast<std::uint32_t>(lane.integer));
  }
}

std::vector<Value> in_order(const Operands& operands) {
  std::vector values{operands.a, operands.b};
  values.insert(values.end(), operands.w.begin(), operands.w.end());
  values.resize(10);
  return values;
}

int Chains::variables() const {
  return probe.wgsl.find("y = ") != std::string::npos ||
                 probe.wgsl.find("y += ") != std::string::npos
             ? 2
             : 1;
}

std::uint64_t Chains::trips_per_lap() const {
  if (probe.steps_per_lap == 0) return 0;
  return std::bit_floor(static_cast<std::uint64_t>(std::max(1, probe.steps_per_lap / steps)));
}

gpu::Shader Chains::shader() const {
  std::vector<std::string> directives;
  if (probe.type == Type::f16) directives.emplace_back("enable f16;");
  if (probe.wgsl.find("8Packed") != std::string::npos) {
    directives.emplace_back("requires packed_4x8_integer_dot_product;");
  }

  std::vector<std::string> declarations;
  const std::vector<Value> operands = in_order(probe.operands.front());
  for (int i = 0; i < std::ssize(operands); ++i) {
    if (operands[i].width == 0) continue;
    declarations.push_back(
        fmt::format("let {} = {};", i < 2 ? std::string(1, "ab"[i]) : fmt::format("w{}", i - 2),
                    decode(operands[i], fmt::format("parameters.operands[{}]", i))));
  }

  Value state(probe.type, {0});
  state.width = probe.width;
  std::vector<std::string> step_of_chain;
  std::vector<std::string> names;
  std::vector<std::string> results;
  for (int chain = 0; chain < chains; ++chain) {
    const std::string step =
        std::regex_replace(probe.wgsl, variable_pattern(), fmt::format("$1$2_{}", chain));
    step_of_chain.push_back(step.starts_with("let ") ? "{ " + step + " }" : step);
    for (int variable = 0; variable < variables(); ++variable) {
      const std::string name = fmt::format("{}_{}", "xy"[variable], chain);
      const std::string words =
          fmt::format("starts[(start + {}u) * {}u + {}u]", chain, variables(), variable);
      declarations.push_back(
          fmt::format("let first_{0} = {1}; var {0} = first_{0};", name, decode(state, words)));
      names.push_back(name);
      for (int lane = 0; lane < probe.width; ++lane) {
        results.push_back(probe.width == 1 ? name : fmt::format("{}.{}", name, "xyzw"[lane]));
      }
    }
  }
  return {wgsl::chains,
          {{"directives", directives},
           {"declarations", declarations},
           {"step_of_chain", step_of_chain},
           {"names", names},
           {"results", results},
           {"trips_per_lap", static_cast<std::int64_t>(trips_per_lap())},
           {"type", std::string(name(probe.type))},
           {"output_type", std::string(name(output_type()))},
           {"chains", chains},
           {"steps", steps},
           {"threads", threads()},
           {"period", period}},
          probe.id};
}

std::vector<Value> Chains::starts(std::uint32_t seed) const {
  std::mt19937_64 random(seed);
  const Starts& range = probe.starts;
  const auto choices = static_cast<std::uint64_t>((range.high - range.low) / range.step) + 1;
  const auto draw = [&] {
    return range.low + range.step * static_cast<double>(random() % choices);
  };
  std::vector<Value> values;
  for (int i = 0; i < (period + chains - 1) * variables(); ++i) {
    values.push_back(Value(probe.type, {draw(), draw(), draw(), draw()}));
    values.back().width = probe.width;
  }
  return values;
}

std::vector<Value> Chains::advance(std::vector<Value> state, const Operands& operands,
                                   std::uint64_t count) const {
  const std::size_t stride = variables();
  base::parallel_for(state.size() / stride, [&](std::size_t chain) {
    Value x = state[chain * stride];
    Value y = stride == 2 ? state[chain * stride + 1] : Value();
    for (std::uint64_t step = 0; step < count; ++step) probe.host(x, y, operands);
    state[chain * stride] = x;
    if (stride == 2) state[chain * stride + 1] = y;
  });
  return state;
}

}  // namespace gpuassay::bench
