// Sparse matrix-vector products (SpMV).
#include <algorithm>
#include <numeric>
#include <random>

#include "bench/families.hpp"
#include "bench/workloads/numbers.hpp"
#include "primitives/sparse/sparse_plan.hpp"

namespace gpuassay::bench {
namespace {

/// The sparse matrix repeats this stretch of rows, which have about 16 entries each. An entry's
/// column repeats only modulo `number_period`, but that residue alone decides the value of x there.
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
  lengths.back() += number_period - std::reduce(lengths.begin(), lengths.end()) % number_period;
  Stretch stretch{.offsets = Words(lengths.size() + 1)};
  std::partial_sum(lengths.begin(), lengths.end(), stretch.offsets.begin() + 1);
  stretch.residues.resize(stretch.offsets.back());
  std::ranges::generate(stretch.residues, [&] { return word(random() % number_period); });
  return stretch;
}

/// Generates the column of each entry. `a` is the number of periods in x, and `b` is a bit mask of
/// about that size. Skewed columns pile up in a few of the periods.
gpu::Shader column_generator(bool skewed) {
  const std::string place = skewed ? "shuffled((shuffled(i, 0xffffffffu) >> 8u) >> (24u - "
                                     "countOneBits(b) + shuffled(~i, 0xffffffffu) % 12u), b)"
                                   : "shuffled(i, 0xffffffffu)";
  return generator(place + " % a * " + std::to_string(number_period) + "u + entry(i)");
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
                                     columns / number_period, columns / 128 - 1)};
  bench.device().submit(setup);
  Words offsets{0};
  for (std::uint32_t first = 0; first < entries; first += stretch_entries) {
    for (const std::uint32_t end : std::span(stretch.offsets).subspan(1))
      offsets.push_back(first + end);
  }
  const Csr csr{columns, Buffer<std::uint32_t>(bench.device().upload(offsets)),
                Buffer<std::uint32_t>(indices), Buffer<float>(bench.target().slice(0, entries, 4))};
  primitives::ScratchPool scratch;
  const primitives::SparsePlan plan = primitives::plan_rows({bench.device(), scratch}, csr);
  const gpu::Bytes output = bench.device().allocate(offsets.size() - 1, 4);
  const auto verify = [=, &bench](Verifier& verifier, std::uint64_t /*passes*/) {
    Words expected(pattern_period);
    for (std::size_t row = 0; row < expected.size(); ++row) {
      int sum = 0;
      for (std::uint32_t entry = stretch.offsets[row]; entry < stretch.offsets[row + 1]; ++entry) {
        sum += small_number(bench, entry) * small_number(bench, stretch.residues[entry]);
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

std::vector<Definition> spmv_workloads() {
  return {
      spmv("spmv-uniform", "The library's sparse product, with even rows and random columns",
           false),
      spmv("spmv-powerlaw",
           "The library's sparse product, with a few long rows and a few popular columns", true)};
}

}  // namespace gpuassay::bench
