// A check that cannot fail is worth nothing, so every family is run with faults in its shader.
#include "support/mutation.hpp"

#include <fmt/format.h>

#include "support/benchmarks.hpp"
#include "support/errors.hpp"

namespace gpuassay::test {
namespace {

/// A fault must not make workgroups write to one place. The check would then find a wrong word in
/// one run, and an unwritten one in the next.
struct Mutation {
  std::string id;
  std::string fault;
  std::string from;
  std::string to;
  std::string reason = "wrong value";
  /// The shader to change.
  std::string shader = id;
  /// A shader that must agree with the first, and so gets the same change.
  std::string partner{};
};

constexpr const char* never = "never written";

std::vector<Mutation> probe_mutations() {
  return {
      {"f32-fma-scalar", "trips_dropped", "trip++", "trip += 2u"},
      {"f32-fma-scalar", "wrong_operator", "x_3 * a + a", "x_3 / a + a"},
      {"f32-fma-scalar", "unwritten", "output[first + 2u] =", "_ =", never},
      {"f32-fma-scalar", "unwritten_late", "output[first + 2u] = f32(x_2);",
       "if thread != 200u { output[first + 2u] = x_2; }", never},
      {"f32-fma-scalar", "nan", "= f32(x_1)", "= bitcast<f32>(0x7fc00000u + zero)", "nan"},
      {"f32-fma-scalar", "one_ulp", "= f32(x_1)", "= bitcast<f32>(bitcast<u32>(x_1) + 1u)"},
      {"f16-fma-vec4", "wrong_operator", "* a + a", "* a - a"},
      {"f64-fma-scalar", "single_precision", "= f64(x_0)", "= f64(f32(x_0) + f32(zero))"},
      {"f32-fma-mat4", "wrong_column", "w1 * x_0.y", "w1 * x_0.z"},
      {"f32-fma-matvec", "wrong_row", "dot(w5,", "dot(w6,"},
      {"i32-mad-scalar", "wrong_operator", "y_0 * y_0", "y_0 + y_0"},
      {"i32-mad-scalar", "unwritten", "output[first + 1u] =", "_ =", never},
      {"i8-dp4a", "unsigned", "dot4I8Packed", "dot4U8Packed"},
      {"f32-sqrt", "wrong_function", "sqrt(", "inverseSqrt("},
      {"f16-div", "wrong_operator", "b / x_0", "b * x_0"},
      {"f32-sincos", "function_dropped", "sin(cos(", "(cos("},
      {"i32-f32-convert", "rounds", "i32(f32(x_0) * a)", "i32(f32(x_0) * a + 0.5)"},
      {"f32-fma-latency", "trips_dropped", "trip++", "trip += 2u"},
      {"i64-mad-scalar", "high_word_lost", "= i64(x_0)", "= i64(i32(x_0))"},
      {"f32-pow", "wrong_exponent", "pow(x_0, b)", "pow(x_0, a)"},
      {"f32-clamp", "wrong_bound", "-b, b)", "b, b)"},
      {"u32-reversebits", "wrong_function", "reverseBits", "countOneBits"},
      {"branch-divergent", "not_divergent", "trip + lane", "trip + zero"},
      {"branch-uniform", "step_dropped", "x0 = x0 * a + b;", ""},
      {"branch-none", "unwritten", "output[(group", "// ", never},
      {"read-gather-4mb", "load_dropped", "v += input[address(first + 256u)];", ""},
      {"read-gather-4mb", "in_order", "a = (a * 0x85ebca6bu) & MASK;", ""},
      {"read-gather-4mb", "late_tile_short", "workgroup_sum(lane, v)",
       "workgroup_sum(lane, v * u32(tile != 99u))"},
      {"write-scatter-16kb", "store_dropped", "output[a] =", "_ =", never},

      {"cache-bandwidth", "smaller_window", "& parameters.mask", "& 63u"},
      {"cache-latency", "step_dropped", "sum += loaded;", ""},
      {"read-dependent-chain", "smaller_window", "= parameters.mask", "= 1023u"},
      {"workgroup-memory-read", "load_dropped", "sum += table[first + 8u];", ""},
      {"workgroup-memory-conflict", "no_conflict", "lane * 32u", "lane * 33u"},
      {"workgroup-barrier", "barrier_dropped", "workgroupBarrier();", ""},
      {"texture-interp-builtin", "nearest", "vec2(0.75, 1.25)", "vec2(0.5, 1.5)"},
      {"texture-interp-manual", "weights_swapped", "bottom, weight.y", "bottom, weight.x"},
      {"texture-read", "wrong_operator", "v += textureLoad", "v -= textureLoad"},
      {"subgroup-add", "wrong_operator", "subgroupAdd", "subgroupMax"},
      {"subgroup-shuffle", "own_lane", "(v, next)", "(v, place)"},
      {"subgroup-ballot", "unwritten", "output[group", "_ = &output; // ", never},
      {"atomic-direct", "item_dropped", "count(v0.x, tile);", ""},
      {"atomic-workgroup", "wrong_operator", "atomicAdd(&bins", "atomicSub(&bins"},
      {"atomic-sharded", "wrong_bin", ">> 22u", ">> 21u"},
      {"reduction-serial", "steps_dropped", "first += 8u", "first += 16u"},
      {"reduction-workgroup", "level_dropped", "lane < 4u", "lane < 0u"},
      {"reduction-subgroup", "wrong_operator", "subgroupAdd", "subgroupXor"},
      {"workgroup-64", "unwritten", "output[first", "_ = &output; // ", never},
      {"layout-aos", "field_unwritten", "fields[first + run] = moved.y;", ""},
      {"layout-soa", "wrong_operator", "position + velocity", "position - velocity"},
      {"layout-aosoa", "late_particle_dropped", "particle >= parameters.count",
       "particle == 500000u || particle >= parameters.count"},
      {"tile-direct", "wrong_weight", "5u * pixel", "4u * pixel"},
      {"tile-shared", "halo_dropped", "lane + 1024u", "lane + 2048u"},
      {"download", "source_damaged", "[i % 4u]", "[i % 4u] ^ u32(i == 70000u)", "wrong value",
       "fill"},
      {"dispatch-overhead", "unwritten", "state = x;", "", never},
      {"submit-roundtrip", "wrong_operator", "x ^ (x", "x | (x"},
      {"pipeline-compile", "wrong_operator", "x ^ (x", "x | (x"},
      {"read-linear", "load_dropped", "v += input[first + 256u];", ""},
      {"read-linear", "wrong_operator", "v += input[first + 256u];", "v ^= input[first + 256u];"},
      {"read-linear", "unwritten", "if lane == 0u { sums", "if lane == 0u && tile != 3u { sums",
       never},
      {"write-linear", "unwritten_late", "output[first + 0u] = v0;",
       "if first != 100000u { output[first] = v0; }", never},
      {"write-linear", "constant", "= v0;", "= vec4u(1u);"},
      {"copy-linear", "tiles_dropped", "tile >= parameters.tiles", "tile >= parameters.tiles - 1u",
       never},
      {"copy-linear", "reads_from_cache", "input[first + 0u]", "input[first % 65536u]"},
  };
}

std::vector<Mutation> workload_mutations() {
  return {
      {"scan", "late_carry_lost", "combine(prefix, scanned.before)",
       "prefix + scanned.before + u32(parameters.count % 2u == 0u && tile == 3u)"},
      {"reduce", "load_dropped", "first + 3u * THREADS", "first + 2u * THREADS"},
      {"histogram", "item_dropped", "count(v1.y);", ""},
      {"sort", "not_stable", "1u << (lane % TEAM)", "0x8000u >> (lane % TEAM)", "wrong value",
       "sort_scatter"},
      {"sort-pairs", "value_dropped", "place3, value3)", "place3, value2)", "wrong value",
       "sort_scatter"},
      {"sort-64", "low_word_ignored", "select(unsigned(key).x,", "select(0u,", "wrong value",
       "sort_scatter", "sort_count"},
      {"select", "item_misplaced", "to] = x3;", "to] = x2;"},
      {"segmented-reduce", "carry_lost", "combine(bitcast<T>(carry), head)", "head", "wrong value",
       "segment_carries"},
      {"reduce-by-key", "value_dropped", "combine(sum, x4)", "sum", "wrong value", "run_tiles"},
      {"top-k", "load_dropped", "first + 3u * THREADS", "first + 2u * THREADS", "wrong value",
       "chunk_bests"},
      {"matmul", "step_dropped", "multiply(&sums, first_step);", ""},
      {"matmul-f16", "halves_swapped", "unpack2x16float(v.x)", "unpack2x16float(v.x).yx",
       "wrong value", "matmul"},
      {"matmul-i8", "unsigned", "dot4I8Packed(p, q.y)", "i32(dot4U8Packed(p, q.y))", "wrong value",
       "matmul"},
      {"matvec-f16", "short_rows", "unit < units", "unit < units - 1u", "wrong value", "matvec"},
      {"matvec-q8", "same_rows", "quants[(group * 8u", "quants[(group % 2u * 8u", "wrong value",
       "matvec_blocks"},
      {"matvec-q4", "wrong_scale", "(halves.y)", "(halves.x)", "wrong value", "matvec_blocks"},
      {"matvec-q4", "unwritten", "if lane < ROWS &&", "if lane < ROWS - 1u &&", never,
       "matvec_blocks"},
      {"spmv-uniform", "wrong_weight", "weights_skip, entries, lane, 2u",
       "weights_skip, entries, lane, 1u", "wrong value", "spmv-direct"},
      {"spmv-powerlaw", "long_row_unwritten", "if continues && has_marks",
       "if continues && lane > 999u", never, "spmv-carries"},
  };
}

ShaderRewriter rewriter_of(const Mutation& mutation) {
  return [=](std::string_view name, std::string wgsl) {
    const std::string& shader = name == mutation.partner ? mutation.partner : mutation.shader;
    return mutate(shader, mutation.from, mutation.to)(name, std::move(wgsl));
  };
}

/// Calibration would choose the size by how busy the machine is, and some faults need room to show:
/// a third group of rows, or word 70,000. Four trips, or 1 MiB, are enough for all of them.
bench::Definition at_fixed_size(bench::Definition definition) {
  for (bench::KernelVariant& kernel : definition.kernels) {
    kernel.job = [job = kernel.job, sizes = kernel.sizes](bench::Workbench& bench, std::uint64_t) {
      const measure::SizeRange range = sizes(bench);
      return job(bench, std::min(std::max<std::uint64_t>(range.min_size, 4), range.max_size));
    };
    kernel.sizes = [](const auto&) { return measure::SizeRange{.max_size = 1}; };
  }
  return definition;
}

class Mutated : public testing::TestWithParam<Mutation> {};

TEST_P(Mutated, IsWrongAndHasNoValue) {
  const Mutation& mutation = GetParam();
  const Context context({.rewrite_shader = rewriter_of(mutation)});
  const measure::Row row = run_quickly(context, {at_fixed_size(benchmark(mutation.id))}).front();
  if (row.status == measure::Status::skipped) GTEST_SKIP() << row.reason;
  EXPECT_EQ(name(row.status), "wrong");
  EXPECT_THAT(row.reason, testing::HasSubstr(mutation.reason));
  EXPECT_FALSE(row.figures());
}

std::string mutation_name(const testing::TestParamInfo<Mutation>& test) {
  return test_name(test.param.id) + "_" + test.param.fault;
}

INSTANTIATE_TEST_SUITE_P(Shader, Mutated, testing::ValuesIn(probe_mutations()), mutation_name);
INSTANTIATE_TEST_SUITE_P(Workload, Mutated, testing::ValuesIn(workload_mutations()), mutation_name);

class LongestChain : public testing::TestWithParam<std::string> {};

TEST_P(LongestChain, MissesEvenOneStepOfOneChain) {
  const gpu::Device device({.rewrite_shader = [](std::string_view name, std::string wgsl) {
    if (name != GetParam()) return wgsl;
    const std::size_t first_step = before_first_step(wgsl);
    return wgsl.erase(first_step, wgsl.find('\n', first_step + 1) - first_step);
  }});
  const bench::Definition probe = benchmark(GetParam());
  for (const Feature feature : probe.needs) {
    if (!device.adapter().has(feature)) GTEST_SKIP() << "needs " << name(feature);
  }
  const bench::KernelVariant kernel =
      std::ranges::max(probe.kernels, {},
                       [](const bench::KernelVariant& k) { return k.shape.at("steps_per_trip"); });
  bench::Workbench bench(device, small_budget, 1);
  EXPECT_THAT(kernel.job(bench, 1).check, throws(ErrorCode::device_incorrect, "wrong value"));
}

INSTANTIATE_TEST_SUITE_P(Probe, LongestChain, testing::ValuesIn(chain_probes()),
                         [](const auto& test) { return test_name(test.param); });

TEST(LongRun, IsProvedByItsTripCounter) {
  const gpu::Device device(
      {.rewrite_shader = mutate("f32-sqrt", "< parameters.trips", "< min(parameters.trips, 3u)")});
  bench::Workbench bench(device, small_budget, 1);
  EXPECT_THAT(benchmark("f32-sqrt").kernels.front().job(bench, 2000).check,
              throws(ErrorCode::device_incorrect, "trips, found 3"));
}

TEST(Checker, ThatDoesNothingCannotPass) {
  const Context context({.rewrite_shader = mutate("periodic", "i < end", "i < first")});
  EXPECT_THAT(run_quickly(context, {benchmark("copy-linear")}).front().reason,
              testing::HasSubstr("compared 0 of"));
}

}  // namespace
}  // namespace gpuassay::test
