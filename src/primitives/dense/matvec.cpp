#include "primitives/algorithms.hpp"
#include "primitives/call.hpp"
#include "primitives/dense/matvec.wgsl.hpp"
#include "primitives/dense/matvec_blocks.wgsl.hpp"
#include "primitives/dense/quantized.hpp"
#include "primitives/dense/row_sums.wgsl.hpp"

namespace gpuassay {
namespace primitives {
namespace {

using gpu::word;

gpu::Shader dense_shader(const MatvecTile& tile, bool halves, bool aligned) {
  return {.source = wgsl::matvec,
          .values = {{"halves", halves},
                     {"aligned", aligned},
                     {"vectors", halves ? 2 : 1},
                     {"threads", tile.threads},
                     {"sharers", tile.sharers},
                     {"own_rows", tile.own_rows}},
          .parts = {wgsl::row_sums}};
}

}  // namespace

Shaders shaders(const Tuning& tuning, const detail::Matvec& matvec) {
  Shaders all;
  for (const MatvecTile& tile : tuning.matvec)
    all.push_back(dense_shader(tile, matvec.halves, true));
  return all;
}

void record(Recorder& recorder, const detail::Matvec& matvec, const gpu::Bytes& output) {
  const auto [rows, columns] = matvec.shape;
  if (rows == 0) return;
  const std::uint64_t item_size = matvec.halves ? 2 : 4;
  const Binding y = recorder.bind(output, Access::write);
  const Binding matrix = recorder.bind(matvec.matrix, Access::read, item_size);
  const Binding x = recorder.bind(matvec.x, Access::read);
  const auto& [wide, narrow] = recorder.tuning.matvec;
  const std::uint64_t row_bytes = columns * item_size;
  const MatvecTile& tile = std::cmp_greater_equal(row_bytes / 16, 2 * wide.sharers) ? wide : narrow;
  const bool aligned = row_bytes % 16 == 0 && matrix.skip + x.skip == 0;
  recorder.dispatch(dense_shader(tile, matvec.halves, aligned),
                    {rows, columns, y.skip, matrix.skip, x.skip}, {y.bytes, matrix.bytes, x.bytes},
                    base::divide_up(rows, tile.threads / tile.sharers * tile.own_rows));
  if (!recorder.rehearsal) return;
  for (const MatvecTile& other : recorder.tuning.matvec) {
    for (const bool wide_loads : {true, false})
      recorder.compile(dense_shader(other, matvec.halves, wide_loads));
  }
}

Shaders shaders(const Tuning& tuning, const QuantizedMatvec& matvec) {
  const auto vectors = static_cast<std::int64_t>(block_vectors(matvec.weights.format));
  return {{.source = wgsl::matvec_blocks,
           .values = {{"threads", tuning.quantized_matvec_threads}, {"vectors", vectors}},
           .parts = {wgsl::row_sums}}};
}

void record(Recorder& recorder, const QuantizedMatvec& matvec, const gpu::Bytes& output) {
  const PackedWeights& weights = matvec.weights;
  const auto [rows, columns] = weights.shape;
  if (rows == 0) return;
  gpu::Bytes x = matvec.x;
  if (columns > 0 && !recorder.is_aligned(x)) {
    x = recorder.scratch(Scratch::right, columns);
    recorder.copy(matvec.x, x);
  }
  if (recorder.rehearsal) recorder.compile(move_shader(true));
  const Binding y = recorder.bind(output, Access::write);
  const auto read = [&](const gpu::Bytes& array) {
    return recorder.bind(array, Access::read).bytes;
  };
  recorder.dispatch(shaders(recorder.tuning, matvec).front(),
                    {rows, word(columns / block_weights), y.skip, 0},
                    {y.bytes, read(weights.quants), read(weights.scales), read(x)},
                    base::divide_up(rows, group_rows));
}

namespace {

/// The rest of a public call, once its matrix is checked.
template <class Request>
Buffer<float> finish_matvec(Call& call, const Request& request, MatvecShape shape,
                            const MatvecOptions& options) {
  call.input("x", request.x, shape.columns);
  const gpu::Bytes output = call.output("the output", detail::bytes_of(options.output), shape.rows);
  record(call, request, output);
  call.finish();
  return options.output.value_or(Buffer<float>(output));
}

}  // namespace
}  // namespace primitives

Buffer<float> detail::matvec(Target target, const Matvec& matvec, const MatvecOptions& options) {
  primitives::Call call(target, "matvec");
  call.input("the matrix", matvec.matrix, std::uint64_t{matvec.shape.rows} * matvec.shape.columns,
             matvec.halves ? 2 : 4);
  return primitives::finish_matvec(call, matvec, matvec.shape, options);
}

Buffer<float> matvec(Target target, const QuantizedMatrix& matrix, const Buffer<float>& x,
                     const MatvecOptions& options) {
  primitives::Call call(target, "matvec");
  return primitives::finish_matvec(call, primitives::QuantizedMatvec{matrix.packed(), x.bytes()},
                                   matrix.shape(), options);
}

}  // namespace gpuassay
