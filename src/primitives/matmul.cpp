#include <algorithm>

#include "primitives/algorithms.hpp"
#include "primitives/call.hpp"
#include "primitives/matmul.wgsl.hpp"
#include "primitives/pack_halves.wgsl.hpp"

namespace gpuassay {
namespace primitives {
namespace {

using gpu::word;

/// A product with fewer tiles than this uses a smaller tile, to keep more of a large GPU busy.
constexpr std::uint64_t min_tiles_to_fill_gpu = 192;

gpu::Shader product_shader(const MatmulTile& tile, bool halves, bool aligned) {
  const std::int64_t down = tile.rows / tile.thread_rows;
  const std::int64_t across = tile.columns / tile.thread_columns;
  return {wgsl::matmul,
          {{"halves", halves},
           {"aligned", aligned},

           {"down", down},
           {"across", across},
           {"depth", tile.depth},
           {"rows", tile.thread_rows},
           {"row_vectors", tile.thread_rows / 4},
           {"vectors", tile.thread_columns / 4},
           {"a_loads", tile.rows * tile.depth / 4 / (down * across)},
           {"b_loads", tile.columns * tile.depth / 4 / (down * across)}}};
}

std::uint64_t tiles_of(const MatmulShape& shape, const MatmulTile& tile) {
  return base::divide_up(shape.m, tile.rows) * base::divide_up(shape.n, tile.columns);
}

}  // namespace

Shaders shaders(const Tuning& tuning, const detail::Matmul& matmul) {
  Shaders all;
  for (const MatmulTile& tile : tuning.matmul)
    all.push_back(product_shader(tile, matmul.halves, true));
  return all;
}

void record(Recorder& recorder, const detail::Matmul& matmul, const gpu::Bytes& output) {
  const Tuning& tuning = recorder.tuning;
  const auto [m, n, k] = matmul.shape;
  const std::uint64_t count = std::uint64_t{m} * n;
  if (count == 0) return;
  // Without the f16 feature two halves share a word, and two threads must not write the same word.
  // So the product goes to f32 scratch memory, and a second dispatch packs it.
  const gpu::Bytes product = matmul.halves ? recorder.scratch(Scratch::product, count) : output;
  const std::uint64_t item_size = matmul.halves ? 2 : 4;
  const Binding a = recorder.bind(matmul.a, Access::read, item_size);
  const Binding b = recorder.bind(matmul.b, Access::read, item_size);
  const Binding c = recorder.bind(product, Access::write);

  const MatmulTile& tile = *std::find_if(
      tuning.matmul.begin(), tuning.matmul.end() - 1, [&](const MatmulTile& candidate) {
        return tiles_of(matmul.shape, candidate) >= min_tiles_to_fill_gpu;
      });
  const bool wide_loads =
      k > 0 && k % tile.depth == 0 && n % 4 == 0 && a.skip + b.skip + c.skip == 0;
  const std::uint64_t tiles = tiles_of(matmul.shape, tile);
  recorder.dispatch(
      product_shader(tile, matmul.halves, wide_loads),
      {m, n, k, word(base::divide_up(n, tile.columns)), word(tiles), a.skip, b.skip, c.skip},
      {a.bytes, b.bytes, c.bytes}, tiles);
  if (recorder.rehearsal) {
    for (const MatmulTile& other : tuning.matmul) {
      for (const bool aligned : {true, false})
        recorder.compile(product_shader(other, matmul.halves, aligned));
    }
  }

  if (!matmul.halves) return;
  const Binding halves = recorder.bind(output, Access::write, 2);
  recorder.dispatch({wgsl::pack_halves}, {word(count), halves.skip}, {product, halves.bytes},
                    base::divide_up(count / 2 + 1, 256));
}

}  // namespace primitives

detail::Bytes detail::matmul(Target target, const Matmul& matmul) {
  primitives::Call call(target, "matmul");
  const auto [m, n, k] = matmul.shape;
  const std::uint64_t item_size = matmul.halves ? 2 : 4;
  call.input("A", matmul.a, std::uint64_t{m} * k, item_size);
  call.input("B", matmul.b, std::uint64_t{k} * n, item_size);
  call.require_bindable("the product in f32", std::uint64_t{m} * n, 4);
  const Bytes output = call.output("the output", matmul.output, std::uint64_t{m} * n, item_size);
  record(call, matmul, output);
  call.finish();
  return matmul.output.value_or(output);
}

}  // namespace gpuassay
