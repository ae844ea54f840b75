// Dense matrix products (matmul) and sparse matrix-vector products (SpMV). The inputs are whole
// numbers from -16 to 15, so every sum is exact in any order.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "bench/families.hpp"
#include "bench/workloads/workload.hpp"
#include "primitives/sparse_plan.hpp"

namespace gpuassay::bench {
namespace {

constexpr std::uint32_t period = 127;

int number(const Workbench& bench, std::uint64_t index) {
  return static_cast<int>(bench.source_word(index % period) >> 27) - 16;
}

std::uint32_t float_bits(int value) {
  return std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

gpu::Shader repeater() { return generator("entry(i)"); }

/// Fills the target with `count` floats: number(0), number(1) and so on. All dense operands are
/// slices of that.
gpu::Dispatch make_numbers(const Workbench& bench, std::uint64_t count) {
  Words table(period);
  for (std::uint32_t i = 0; i < period; ++i) table[i] = float_bits(number(bench, i));
  return generate(bench, repeater(), bench.target().slice(0, count, 4), table);
}

/// Zero may come out with either sign.
void check_floats(Verifier& verifier, const gpu::Bytes& output, const Words& expected) {
  verifier.expect_periodic(output, expected.size(), [=](Words found) {
    std::ranges::replace(found, 0x80000000, 0U);
    expect_words(found, expected);
  });
}

/// Calibration sizes a pass in bytes, so one block stands for one 128×128×128 product.
std::uint64_t cube_bytes(std::uint64_t side) {
  return side / 128 * (side / 128) * (side / 128) * block_bytes;
}

std::uint64_t matmul_extent(const Workbench& bench) {
  return cube_bytes(std::min<std::uint64_t>(
      4096, std::bit_floor(static_cast<std::uint64_t>(std::sqrt(own_array_bytes(bench) / 8)))));
}

/// The first `period` rows of the product. B starts at `b_first`.
Words product_rows(const Workbench& bench, MatmulShape shape, std::uint64_t b_first) {
  Words rows(base::host_size(std::uint64_t{std::min(period, shape.m)} * shape.n));
  for (std::uint64_t i = 0; i < rows.size(); ++i) {
    if (i % shape.n >= period) {
      rows[word(i)] = rows[word(i - period)];
      continue;
    }
    int sum = 0;
    for (std::uint64_t k = 0; k < period; ++k) {
      sum += static_cast<int>(base::divide_up(shape.k - k, period)) *
             number(bench, i / shape.n * shape.k + k) *
             number(bench, b_first + k * shape.n + i % shape.n);
    }
    rows[word(i)] = float_bits(sum);
  }
  return rows;
}

Pass matmul_pass(Workbench& bench, std::uint64_t bytes) {
  const int doublings = std::countr_zero(std::bit_floor(bytes / block_bytes));
  const MatmulShape shape{128U << (doublings + 2) / 3, 128U << (doublings + 1) / 3,
                          128U << doublings / 3};
  const std::uint64_t a_count = std::uint64_t{shape.m} * shape.k;
  const std::uint64_t b_count = std::uint64_t{shape.k} * shape.n;
  const gpu::Bytes output = bench.device().allocate(std::uint64_t{shape.m} * shape.n, 4);
  const detail::Matmul request{.shape = shape,
                               .a = bench.target().slice(0, a_count, 4),
                               .b = bench.target().slice(a_count, b_count, 4)};
  return {.commands = recorded(bench, request, output),
          .work = 2.0 * shape.m * shape.n * shape.k,
          .output = output,
          .setup = {make_numbers(bench, a_count + b_count)},
          .verify =
              [=, &bench](Verifier& verifier, std::uint64_t /*passes*/) {
                check_floats(verifier, output, product_rows(bench, shape, a_count));
              },
          .tuned = {{"m", shape.m}, {"n", shape.n}, {"k", shape.k}},
          .demand = {{.operations = 1, .bytes = 2.0 / shape.m + 2.0 / shape.n + 2.0 / shape.k}}};
}

Sizing by_side() {
  return {"The side of the matrices, a power of two, at least 128",
          [](std::uint64_t side) {
            return side < 128 ? 0 : std::bit_floor(std::min<std::uint64_t>(side, 1 << 20));
          },
          cube_bytes};
}

/// The sparse matrix repeats this stretch of rows, which have about 16 entries each. An entry's
/// column repeats only modulo `period`, but that residue alone decides the value of x there.
struct Stretch {
  Words offsets;
  Words residues;
};

Stretch stretch_of(const Workbench& bench, bool skewed) {
  std::mt19937 random(bench.seed());
  Words lengths(pattern_period);
  for (std::uint32_t row = 0; row < lengths.size(); ++row)
    lengths[row] = skewed ? 7500 / (row + 1) : word(8 + random() % 16);
  std::shuffle(lengths.begin(), lengths.end(), random);
  lengths.back() += period - std::reduce(lengths.begin(), lengths.end()) % period;
  Stretch stretch{.offsets = Words(lengths.size() + 1)};
  std::partial_sum(lengths.begin(), lengths.end(), stretch.offsets.begin() + 1);
  stretch.residues.resize(stretch.offsets.back());
  std::ranges::generate(stretch.residues, [&] { return word(random() % period); });
  return stretch;
}

/// Generates the column of each entry. `a` is the number of periods in x, and `b` is a bit mask of
/// about that size. Skewed columns pile up in a few of the periods.
gpu::Shader column_generator(bool skewed) {
  const std::string place = skewed ? "shuffled((shuffled(i, 0xffffffffu) >> 8u) >> (24u - "
                                     "countOneBits(b) + shuffled(~i, 0xffffffffu) % 12u), b)"
                                   : "shuffled(i, 0xffffffffu)";
  return generator(place + " % a * " + std::to_string(period) + "u + entry(i)");
}

Pass spmv_pass(Workbench& bench, std::uint64_t bytes, bool skewed) {
  const Stretch stretch = stretch_of(bench, skewed);
  const std::uint32_t stretch_entries = stretch.offsets.back();
  const std::uint32_t columns = word(own_array_bytes(bench) / 4 / 16);
  const std::uint64_t stretches = std::max<std::uint64_t>(1, bytes / 4 / stretch_entries);
  const std::uint64_t entries = stretches * stretch_entries;
  const gpu::Bytes indices = bench.target().slice(own_array_bytes(bench), entries * 4);
  const gpu::Commands setup{make_numbers(bench, std::max<std::uint64_t>(entries, columns)),
                            generate(bench, column_generator(skewed), indices, stretch.residues,
                                     columns / period, columns / 128 - 1)};
  bench.device().submit(setup);
  Words offsets{0};
  for (std::uint32_t first = 0; first < entries; first += stretch_entries) {
    for (const std::uint32_t end : std::span(stretch.offsets).subspan(1))
      offsets.push_back(first + end);
  }
  const Csr csr{columns, Buffer<std::uint32_t>(bench.device().upload(offsets)),
                Buffer<std::uint32_t>(indices), Buffer<float>(bench.target().slice(0, entries, 4))};
  primitives::ScratchPool scratch;
  const primitives::SparsePlan plan =
      primitives::plan_rows({bench.device(), scratch}, csr, offsets);
  const gpu::Bytes output = bench.device().allocate(offsets.size() - 1, 4);
  const auto verify = [=, &bench](Verifier& verifier, std::uint64_t /*passes*/) {
    Words expected(pattern_period);
    for (std::size_t row = 0; row < expected.size(); ++row) {
      int sum = 0;
      for (std::uint32_t entry = stretch.offsets[row]; entry < stretch.offsets[row + 1]; ++entry) {
        sum += number(bench, entry) * number(bench, stretch.residues[entry]);
      }
      expected[row] = float_bits(sum);
    }
    check_floats(verifier, output, expected);
  };
  return {.commands =
              recorded(bench, primitives::Spmv{&plan, bench.target().slice(0, columns, 4)}, output),
          .work = static_cast<double>(entries),
          .working_set = 8 * (entries + offsets.size()) + 4 * std::uint64_t{columns},
          .output = output,
          .setup = setup,
          .verify = verify,
          .tuned = {{"rows", static_cast<std::int64_t>(offsets.size() - 1)},
                    {"columns", columns},
                    {"entries", static_cast<std::int64_t>(entries)}},
          .demand = {{.operations = 2, .bytes = 8}}};
}

Definition spmv(const std::string& id, std::string summary, bool skewed) {
  const auto all_shaders = [=](const primitives::Tuning& tuning) {
    primitives::Shaders all = shaders(tuning, primitives::Spmv{});
    all.insert(all.end(), {repeater(), column_generator(skewed)});
    return all;
  };
  return {
      .id = id,
      .group = "workloads",
      .unit = "entry/s",
      .summary = std::move(summary),
      .counted =
          "Entries of the matrix. The ceiling is the rate at which each entry's index and weight "
          "can be read; it leaves out the scattered reads of the vector.",
      .checked = "Every row's sum must equal the host's.",
      .ceiling = {{"read-linear", 8}},
      .kernels = {workload_kernel(
          {id, all_shaders, own_array_bytes,
           [=](Workbench& bench, std::uint64_t bytes) { return spmv_pass(bench, bytes, skewed); },
           in_words("Entries, at least 65,536, rounded to steps of about that many",
                    [](std::uint64_t size) { return size < 65536 ? 0 : size; })})}};
}

}  // namespace

std::vector<Definition> matrix_workloads() {
  return {
      {.id = "matmul",
       .group = "workloads",
       .unit = "FLOP/s",
       .summary = "The library's f32 matrix product, up to 4096×4096 matrices",
       .counted = "Two operations for each multiply-add.",
       .checked = "Every element must equal the host's.",
       .ceiling = {{"f32-fma-scalar"}},
       .kernels = {workload_kernel(
           {"matmul",
            [](const primitives::Tuning& tuning) { return shaders(tuning, detail::Matmul{}); },
            matmul_extent, matmul_pass, by_side()})}},
      spmv("spmv-uniform", "The library's sparse product, with even rows and random columns",
           false),
      spmv("spmv-powerlaw",
           "The library's sparse product, with a few long rows and a few popular columns", true)};
}

}  // namespace gpuassay::bench
