// WGSL lets an access out of bounds return anything or end the invocation, and no driver here does
// either. So these tests run our shaders with a check around every index into a global array.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>
#include <regex>
#include <set>

#include "gpuassay/gpuassay.hpp"
#include "support/benchmarks.hpp"
#include "support/mutation.hpp"
#include "support/wrapped_backend.hpp"

namespace gpuassay::test {
namespace {

constexpr std::uint32_t flags_binding = 30;

/// Gives every shader one more buffer, in which it flags each array that it indexes out of bounds.
class BoundsCheckingBackend : public WrappedBackend {
 public:
  std::vector<backend::Compiled> compile(std::span<const backend::PipelineSource> sources,
                                         const std::function<void()>& on_compiled) override {
    std::vector<backend::PipelineSource> changed(sources.begin(), sources.end());
    for (backend::PipelineSource& source : changed) add_checks(source);
    return WrappedBackend::compile(changed, on_compiled);
  }

  std::unique_ptr<backend::Bindings> bind(const backend::Pipeline& pipeline,
                                          std::span<const backend::Binding> bindings) override {
    std::vector<backend::Binding> all(bindings.begin(), bindings.end());
    all.push_back({0, flags_binding, backend::Range{flags_.get(), 0, flags_->size}});
    return WrappedBackend::bind(pipeline, all);
  }

  /// Each as "shader: array".
  std::set<std::string> arrays_out_of_bounds() {
    const auto staging = create_buffer(flags_->size, backend::Usage::download, {});
    const backend::Command copy =
        backend::Copy{{flags_.get(), 0, flags_->size}, {staging.get(), 0, flags_->size}};
    submit(*record({&copy, 1}, nullptr));
    std::set<std::string> found;
    map({staging.get(), 0, flags_->size}, [&](std::span<std::byte> flags) {
      for (std::size_t i = 0; i < arrays_.size(); ++i) {
        if (flags[4 * i] != std::byte{0}) found.insert(arrays_[i]);
      }
    });
    return found;
  }

 private:
  void add_checks(backend::PipelineSource& source) {
    static const std::regex declaration(
        R"(var<(storage|workgroup)[^>]*> (\w+): array<(?:\w+(?:<.*>)?, (.+)|.*)>;)");
    const std::string original = source.wgsl;
    for (std::sregex_iterator array(original.begin(), original.end(), declaration), end;
         array != end; ++array) {
      const std::string name = (*array)[2];
      const std::string length =
          (*array)[1] == "storage" ? "arrayLength(&" + name + ")" : (*array)[3].str();
      wrap_indices(source.wgsl, name, fmt::format("), u32({}), {}u)", length, arrays_.size()));
      arrays_.push_back(source.name + ": " + name);
    }
    const std::size_t body = source.wgsl.find(" {", source.wgsl.find("fn main(")) + 2;
    source.wgsl.insert(body, " _ = in_bounds(0u, 1u, 0u);");
    source.wgsl += fmt::format(R"(
      @group(0) @binding({}) var<storage, read_write> bounds_flags: array<u32>;
      fn in_bounds(index: u32, count: u32, flag: u32) -> u32 {{
        if index >= count {{ bounds_flags[flag] = 1u; }}
        return index;
      }})",
                               flags_binding);
  }

  static void wrap_indices(std::string& wgsl, const std::string& array,
                           const std::string& closing) {
    for (std::size_t at = 0; (at = wgsl.find(array + "[", at + 1)) != std::string::npos;) {
      if (std::isalnum(wgsl[at - 1]) != 0 || wgsl[at - 1] == '_' || wgsl[at - 1] == '.') continue;
      const std::size_t open = at + array.size();
      std::size_t close = open;
      for (int depth = 1; depth > 0;) {
        const char next = wgsl.at(++close);
        depth += static_cast<int>(next == '[') - static_cast<int>(next == ']');
      }
      wgsl.insert(close, closing).insert(open + 1, "in_bounds(u32(");
    }
  }

  std::unique_ptr<backend::Buffer> flags_ = create_buffer(1 << 16, backend::Usage::storage, {});
  std::vector<std::string> arrays_;
};

class Bounds : public testing::Test {
 protected:
  Context open(ShaderRewriter rewriter = {}) {
    auto device = std::make_unique<BoundsCheckingBackend>();
    checker = device.get();
    return context_on(std::move(device), std::move(rewriter));
  }

  template <class T>
  static Buffer<T> counting(const Context& gpu, std::size_t count) {
    std::vector<T> values(count);
    std::iota(values.begin(), values.end(), T{});
    return gpu.upload(values);
  }

  /// Lengths around the vectors and tiles of the primitives.
  static constexpr std::array<std::size_t, 7> lengths{0, 1, 5, 1023, 5121, 16384, 40003};

  BoundsCheckingBackend* checker = nullptr;
};

TEST_F(Bounds, APlantedReadPastTheEndIsSeen) {
  const Context gpu = open(mutate("scan", "let first = tile * TILE + lane;",
                                  "let first = tile * TILE + lane; _ = total[99999u];"));
  ASSERT_TRUE(gpu.self_check().ok());
  EXPECT_THAT(checker->arrays_out_of_bounds(), testing::ElementsAre("scan: total"));
}

TEST_F(Bounds, HoldInScansAndSortsOfAnyLengthAndOffset) {
  const Context gpu = open();
  for (const std::size_t length : lengths) {
    for (const std::size_t offset : {0, 3}) {
      const auto make = [&] {
        return counting<std::uint32_t>(gpu, offset + length).slice(offset, length);
      };
      const auto words = make();
      exclusive_scan(gpu, words, {.output = make()});
      reduce(gpu, words);
      histogram(gpu, words, {.bins = 7});
      histogram(gpu, words, {.bins = 9000});
      sort(gpu, words, {.descending = true});
      sort_by_key(gpu, words, make(), {.end_bit = 7});
      sort(gpu, counting<double>(gpu, offset + length).slice(offset, length));
    }
  }
  EXPECT_THAT(checker->arrays_out_of_bounds(), testing::IsEmpty());
}

TEST_F(Bounds, HoldInSelectionsAndMovesOfAnyLengthAndOffset) {
  const Context gpu = open();
  for (const std::size_t length : lengths) {
    for (const std::size_t offset : {0, 3}) {
      const auto make = [&]<class T = std::uint32_t>(T = {}) {
        return counting<T>(gpu, offset + length).slice(offset, length);
      };
      const auto words = make();
      const auto kept = select(gpu, words, make(), {.indices = make()});
      partition(gpu, words, Predicate{"x % 3u == 0u"}, {.length = kept.count});
      reduce_by_key(gpu, words, make());
      const auto offsets = gpu.upload(std::vector<std::uint32_t>{0, 0, 1, 9000, 40003});
      segmented_inclusive_scan(gpu, words, offsets);
      top_k(gpu, words, 100);
      top_k(gpu, words, 300, {.length = kept.count});
      scatter(gpu, gather(gpu, words, make()), words, make());
      axpy(gpu, 1, make(0.0F), make(0.0F), {.factor = dot(gpu, make(0.0F), make(0.0F))});
      const auto bytes = make(std::int8_t{});
      fill(gpu, bytes, 1);
      copy(gpu, bytes, gpu.allocate<std::int8_t>(length + 1).slice(1, length));
    }
  }
  EXPECT_THAT(checker->arrays_out_of_bounds(), testing::IsEmpty());
}

TEST_F(Bounds, HoldInMatrixProductsOfOddShapes) {
  const Context gpu = open();
  for (const MatmulShape shape :
       {MatmulShape{1, 1, 1}, {3, 5, 7}, {33, 68, 12}, {36, 68, 128}, {130, 67, 35}}) {
    const std::size_t k = shape.k;
    const auto multiply = [&]<class T>(T) {
      for (const bool flag : {false, true}) {
        matmul(gpu, gpu.allocate<T>(shape.m * k * 2), gpu.allocate<T>(k * shape.n), shape,
               {.transpose_a = flag, .transpose_b = flag, .batches = 2});
      }
    };
    multiply(float{});
    multiply(Half{});
    multiply(std::int8_t{});
    matvec(gpu, gpu.allocate<Half>(shape.m * k), gpu.allocate<float>(k), {shape.m, shape.k});
    const QuantizedMatrix weights(gpu, std::vector<std::byte>(shape.m * k * 34), Quantization::q8_0,
                                  {shape.m, 32 * shape.k});
    matvec(gpu, weights, gpu.allocate<float>(32 * k));
  }
  EXPECT_THAT(checker->arrays_out_of_bounds(), testing::IsEmpty());
}

TEST_F(Bounds, HoldInSparseProductsWithEmptyAndLongRows) {
  const Context gpu = open();
  for (const std::vector<std::uint32_t>& offsets :
       {std::vector<std::uint32_t>{0, 0, 0}, {0, 0, 1, 1}, {0, 3, 3, 70, 30001, 30001}}) {
    const std::size_t entries = offsets.back();
    const SparseMatrix matrix(gpu,
                              {30001, gpu.upload(offsets), counting<std::uint32_t>(gpu, entries),
                               counting<float>(gpu, entries)});
    for (const SpmvMethod method : {SpmvMethod::tiered, SpmvMethod::thread_per_row})
      spmv(gpu, matrix, counting<float>(gpu, 30001), {.method = method});
  }
  // These entries are scattered enough to go through bins.
  constexpr std::uint32_t side = (1 << 20) + 1;
  std::vector<std::uint32_t> columns(side);
  for (std::uint32_t i = 0; i < side; ++i) columns[i] = i * 2654435761U % side;
  const auto offsets = gpu.upload(std::vector<std::uint32_t>{0, 0, 5, side});
  spmv(gpu, SparseMatrix(gpu, {side, offsets, gpu.upload(columns)}), gpu.allocate<float>(side));
  EXPECT_THAT(checker->arrays_out_of_bounds(), testing::IsEmpty());
}

TEST_F(Bounds, HoldInGraphAlgorithms) {
  const Context gpu = open();
  const Graph graph(gpu, {301, {0, 0, 1, 7, 299}, {1, 1, 2, 7, 3}, {1, 2, 3, 4, 5}});
  pagerank(graph);
  hits(graph, {.max_iterations = 2});
  degrees(graph);
  components(graph);
  for (const Repulsion method : {Repulsion::exact, Repulsion::grid}) {
    Layout layout(graph, {.repulsion = method});
    layout.step(2);
    layout.positions();
  }
  EXPECT_THAT(checker->arrays_out_of_bounds(), testing::IsEmpty());
}

TEST_F(Bounds, HoldInTheBenchmarks) {
  const Context gpu = open();
  std::vector<bench::Definition> benchmarks;
  std::set<std::string_view> sources;
  for (const bench::Definition& entry : bench::catalogue()) {
    const auto& shader = entry.kernels.front().shader;
    if (shader && sources.insert(shader->source.name).second) benchmarks.push_back(entry);
  }
  for (const measure::Row& row : run_quickly(gpu, benchmarks))
    EXPECT_THAT(name(row.status), testing::AnyOf("ok", "skipped")) << row.id << ": " << row.reason;
  EXPECT_THAT(checker->arrays_out_of_bounds(), testing::IsEmpty());
}

}  // namespace
}  // namespace gpuassay::test
