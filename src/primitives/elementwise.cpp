// fill, copy, gather, scatter and axpy.
#include <bit>

#include "gpuassay/vectors.hpp"
#include "primitives/algorithms.hpp"
#include "primitives/call.hpp"
#include "primitives/elementwise.wgsl.hpp"

namespace gpuassay {
namespace primitives {
namespace {

using gpu::word;

constexpr std::uint64_t elementwise_tile = 1024;

/// The arrays of elementwise.wgsl.
struct Operands {
  gpu::Bytes output;
  gpu::Bytes input;
  std::optional<gpu::Bytes> extra;
};

/// `more` are the kernel's own parameters.
void record_elements(Recorder& recorder, const gpu::Shader& shader, const Operands& arrays,
                     std::uint64_t count, const std::vector<std::uint32_t>& more,
                     const std::optional<gpu::Bytes>& length) {
  const Binding out = recorder.bind(arrays.output, Access::write);
  const Binding in = recorder.bind(arrays.input, Access::read);
  const Binding extra = recorder.bind(arrays.extra, Access::read);
  std::vector parameters{word(count), out.skip, in.skip, extra.skip};
  parameters.insert(parameters.end(), more.begin(), more.end());
  const std::uint64_t words = count * std::get<std::int64_t>(shader.values.at("words"));
  recorder.dispatch(shader, parameters, {out.bytes, in.bytes, extra.bytes},
                    base::divide_up(words, elementwise_tile), length);
}

/// Copies bytes into `to`. The words of `from` repeat with the given period.
void record_bytes(Recorder& recorder, const gpu::Bytes& from, const gpu::Bytes& to,
                  std::uint32_t period = ~0U) {
  const Binding out = recorder.bind(to, Access::write);
  const Binding in = recorder.bind(from, Access::read);
  const std::uint32_t lead = word(to.offset % 4);
  const std::uint64_t words = base::divide_up(lead + to.size, 4);
  // Where the first byte of the output's first word would come from, counted from the input's.
  const std::uint32_t source = period == ~0U ? 4 + word(from.offset % 4) - lead : 4;
  recorder.dispatch(elementwise_shader("bytes"),
                    {word(words), out.skip, in.skip + source / 4 - 1, 0, ~0U << (8 * lead),
                     ~0U >> (8 * word(words * 4 - lead - to.size)), source % 4, period},
                    {out.bytes, in.bytes}, base::divide_up(words, elementwise_tile));
}

}  // namespace

gpu::Shader elementwise_shader(const std::string& kernel, std::uint64_t item_size) {
  return {wgsl::elementwise,
          {{"kernel", kernel}, {"words", static_cast<std::int64_t>(item_size / 4)}},
          kernel};
}

void record_gather(Recorder& recorder, const detail::Indexed& gather, const gpu::Bytes& output) {
  record_elements(recorder, elementwise_shader("gather", gather.item_size),
                  {output, gather.values, gather.indices}, gather.indices.size / 4,
                  {word(gather.values.size / gather.item_size)}, gather.length);
}

}  // namespace primitives

void detail::fill(Target target, const Bytes& output, std::span<const std::byte> value) {
  primitives::Call call(target, "fill");
  const Bytes to = call.output("the output", output, output.size / value.size(), value.size());
  std::vector<std::byte> pattern(value.begin(), value.end());
  while (pattern.size() < 4) pattern.push_back(value[pattern.size() % value.size()]);
  primitives::record_bytes(call, call.device().upload(pattern), to, gpu::word(pattern.size() / 4));
  call.finish();
}

void detail::copy(Target target, const Bytes& from, const Bytes& to, std::uint64_t item_size) {
  primitives::Call call(target, "copy");
  call.input("the input", from, {}, item_size);
  call.require_output("the output", to, from.size / item_size, item_size);
  if (to.size > 0 && gpu::share_a_buffer(from, to)) {
    // A dispatch cannot read one part of a buffer and write another.
    const Bytes between = call.scratch(primitives::Scratch::gathered, base::divide_up(to.size, 4));
    primitives::record_bytes(call, from, between.slice(0, to.size));
    primitives::record_bytes(call, between.slice(0, to.size), to);
  } else {
    primitives::record_bytes(call, from, to);
  }
  call.finish();
}

detail::Bytes detail::gather(Target target, const Indexed& indexed) {
  primitives::Call call(target, "gather");
  call.input("the array of values", indexed.values, {}, indexed.item_size);
  call.input("the array of indices", indexed.indices);
  call.input("length", indexed.length, 1);
  const Bytes output =
      call.output("the output", indexed.output, indexed.indices.size / 4, indexed.item_size);
  record_gather(call, indexed, output);
  call.finish();
  return indexed.output.value_or(output);
}

void detail::scatter(Target target, const Indexed& indexed) {
  primitives::Call call(target, "scatter");
  const std::uint64_t count = indexed.values.size / indexed.item_size;
  const std::uint64_t bound = indexed.output.value_or(Bytes()).size / indexed.item_size;
  call.input("the array of values", indexed.values, {}, indexed.item_size);
  call.input("the array of indices", indexed.indices, count);
  call.input("length", indexed.length, 1);
  const Bytes output = call.output("the output", indexed.output, bound, indexed.item_size);
  primitives::record_elements(call, primitives::elementwise_shader("scatter", indexed.item_size),
                              {output, indexed.values, indexed.indices}, count, {gpu::word(bound)},
                              indexed.length);
  call.finish();
}

void axpy(Target target, float alpha, const Buffer<float>& x, const Buffer<float>& y,
          const AxpyOptions& options) {
  primitives::Call call(target, "axpy");
  const std::optional<gpu::Bytes> factor = detail::bytes_of(options.factor);
  call.input("x", x.bytes());
  call.input("factor", factor, 1);
  call.input("length", detail::bytes_of(options.length), 1);
  const gpu::Bytes output = call.output("y", y.bytes(), x.size());
  primitives::record_elements(
      call, primitives::elementwise_shader("axpy"), {output, x.bytes(), factor}, x.size(),
      {std::bit_cast<std::uint32_t>(alpha), factor ? 1U : 0U}, detail::bytes_of(options.length));
  call.finish();
}

}  // namespace gpuassay
