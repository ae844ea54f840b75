// The dense products, and quantised weights.
#include "bindings/compute/objects.hpp"
#include "primitives/dense/quantized.hpp"
#include "primitives/engine.hpp"

namespace gpuassay::bindings {
namespace {

template <bool Tunes, class T, class Out>
Value multiply_as(const Value& arguments) {
  const Options sides(arguments.at("shape"));
  const MatmulShape shape{sides.get<std::uint32_t>("m"), sides.get<std::uint32_t>("n"),
                          sides.get<std::uint32_t>("k")};
  MatmulOptions<Out> options{optional_array<Out>(arguments, "output")};
  Options(arguments)
      .read("transposeA", options.transpose_a)
      .read("transposeB", options.transpose_b)
      .read("batches", options.batches)
      .read("alpha", options.alpha)
      .read("beta", options.beta)
      .read("tile", options.tile);
  if (arguments.contains("type") && arguments["type"] != std::string(array_type<Out>))
    Options::refuse("type", std::string(array_type<Out>) + " for these arrays");
  const Buffer<T> a = array<T>(arguments, "a");
  const Buffer<T> b = array<T>(arguments, "b");
  if (Tunes) return tune_matmul(context(), a, b, shape, options);
  return output_reply(arguments, matmul(target_of(arguments), a, b, shape, options));
}

template <bool Tunes>
Value multiply_dense(const Value& arguments) {
  const std::string type = type_of(arguments, "a");
  if (type == array_type<float>) return multiply_as<Tunes, float, float>(arguments);
  if (type == array_type<std::int8_t>)
    return multiply_as<Tunes, std::int8_t, std::int32_t>(arguments);
  if (type != array_type<Half>)
    Options::refuse("a", "a device array of Float32Array, Float16Array or Int8Array");
  const std::string output =
      arguments.contains("output") ? type_of(arguments, "output") : arguments.value("type", type);
  return output == array_type<float> ? multiply_as<Tunes, Half, float>(arguments)
                                     : multiply_as<Tunes, Half, Half>(arguments);
}

MatvecShape matvec_shape_of(const Value& arguments) {
  const Options sides(arguments.at("shape"));
  return {sides.get<std::uint32_t>("rows"), sides.get<std::uint32_t>("columns")};
}

template <class T>
Value multiply_vector_as(const Value& arguments) {
  return output_reply(arguments, matvec(target_of(arguments), array<T>(arguments, "matrix"),
                                        array<float>(arguments, "x"), matvec_shape_of(arguments),
                                        {optional_array<float>(arguments, "output")}));
}

Value multiply_vector(const Value& arguments) {
  return type_of(arguments, "matrix") == array_type<Half> ? multiply_vector_as<Half>(arguments)
                                                          : multiply_vector_as<float>(arguments);
}

Value multiply_quantized(const Value& arguments) {
  return output_reply(
      arguments,
      matvec(target_of(arguments), object<QuantizedMatrix>(arguments, "matrix"),
             array<float>(arguments, "x"), {optional_array<float>(arguments, "output")}));
}

Quantization quantization_of(const Value& arguments) {
  if (!arguments.contains("format")) Options::refuse("format", "given");
  Quantization format{};
  Options(arguments).read("format", format, {"q8_0", "q4_0"});
  return format;
}

const Value& blocks_of(const Value& arguments) {
  const bool attached = arguments.contains("blocks") && arguments["blocks"].contains("attachment");
  if (!attached || arguments["blocks"].at("type") != "Uint8Array")
    Options::refuse("blocks", "a Uint8Array");
  return arguments["blocks"];
}

Value new_quantized_matrix(const Value& arguments) {
  const Value& blocks = blocks_of(arguments);
  const auto read = [&](std::uint64_t offset, std::span<std::byte> to) {
    host::copy_from(blocks, offset, to);
  };
  return keep(QuantizedMatrix(std::make_shared<primitives::PackedWeights>(
      primitives::pack_weights(context().engine().device(), quantization_of(arguments),
                               matvec_shape_of(arguments), blocks.at("bytes"), read))));
}

Value quantize_values(const Value& arguments) {
  return host::attach(
      quantize(Options(arguments).get<std::vector<float>>("values"), quantization_of(arguments)));
}

Value dequantize_blocks(const Value& arguments) {
  return host::attach(dequantize(host::attached<std::vector<std::byte>>(blocks_of(arguments)),
                                 quantization_of(arguments)));
}

}  // namespace

Methods dense_methods() {
  return {{"matmul", multiply_dense<false>},
          {"tuneMatmul", multiply_dense<true>},
          {"matvec", multiply_vector},
          {"quantizedMatvec", multiply_quantized},
          {"quantizedMatrix", new_quantized_matrix},
          {"quantize", quantize_values},
          {"dequantize", dequantize_blocks}};
}

}  // namespace gpuassay::bindings
