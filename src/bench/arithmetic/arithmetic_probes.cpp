// Every arithmetic probe. docs/adding-a-probe.md explains an entry.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "bench/arithmetic/probe.hpp"
#include "bench/families.hpp"

namespace gpuassay::bench {
namespace {

using enum Type;
using K = const Operands&;

constexpr Starts any_bits{-0x1p31, 0x1p31 - 1};
constexpr Starts small_whole{-64, 64};

std::string id(Type type, std::string_view rest) { return fmt::format("{}-{}", name(type), rest); }

std::string mad_id(Type type, std::string_view form) {
  return id(type, fmt::format("{}-{}", is_float(type) ? "fma" : "mad", form));
}

Operands pair(Type type, double a, double b) { return {{type, {a}}, {type, {b}}}; }

Probe multiply_add(Type type, int width) {
  Probe probe{.id = mad_id(type, width == 1 ? "scalar" : "vec4"),
              .group = "multiply-add",
              .summary = width == 1 ? "Multiply-adds in independent chains"
                                    : "Multiply-adds in 4-wide vectors",
              .type = type,
              .width = width,
              // A third operand would cost an H200 8% of its f64 rate, in register-file reads.
              .wgsl = "x = x * a + a;",
              .host = [](Value& x, Value&, K k) { x = x * k.a + k.a; },
              .operations = 2 * width,
              .counted = "two for each multiply-add",
              .starts = small_whole};
  if (is_float(type)) {
    // The first operand set counts the steps exactly, the second shows the product's sign, and the
    // third rounds at every step. f16 counts exactly only up to 2048.
    probe.operands = {{.a = {type, {1}}}, {.a = {type, {-1}}}, {.a = {type, {1023.0 / 1024}}}};
    probe.steps_per_lap = type == f16 ? 1024 : 0;
    probe.skip_ahead = [=](const Value& x, double steps) { return x + Value(type, {steps}); };
    return probe;
  }
  // A compiler may merge integer steps that are linear. These steps are not linear, and they lose
  // no bits of the state.
  probe.wgsl = "x += y * y; y += x * x;";
  probe.host = [](Value& x, Value& y, K) {
    x = x + y * y;
    y = y + x * x;
  };
  probe.operations *= 2;
  probe.starts = any_bits;
  return probe;
}

/// The rows of `scale`·Q + `diagonal`·I. Q turns one plane by a third of a turn and leaves the
/// other alone, and its entries are all ±1/2, so chains of it are dense and yet exact even in f16.
std::vector<Value> rotation(Type type, double scale, double diagonal) {
  const double h = scale / 2;
  const double d = diagonal;
  return {{type, {h + d, h, h, h}},
          {type, {h, h + d, -h, -h}},
          {type, {h, -h, h + d, -h}},
          {type, {-h, h, h, -h + d}}};
}

/// Eight rows of arbitrary 32-bit integers. Modulo 2 each half is the identity, which makes it
/// invertible, so that a chain never forgets its start.
std::vector<Value> integer_weights(Type type) {
  std::vector<Value> rows;
  std::uint32_t bits = 1;
  for (int row = 0; row < 8; ++row) {
    const auto next = [&](int column) {
      bits = bits * 1664525 + 1013904223;
      return static_cast<double>((bits & ~1U) | (column == row % 4 ? 1 : 0));
    };
    rows.push_back({type, {next(0), next(1), next(2), next(3)}});
  }
  return rows;
}

Probe matrix_times_vector(Type type) {
  Probe probe{
      .id = mad_id(type, "mat4"),
      .group = "multiply-add",
      .summary = "A 4×4 matrix times a vector plus a constant, outputs fed back as inputs",
      .type = type,
      .width = 4,
      // The sum starts from the constant and adds a column at a time, because `m * x + b` would end
      // in four separate adds.
      .wgsl = "x = b + w0 * x.x + w1 * x.y + w2 * x.z + w3 * x.w;",
      .host = [](Value& x, Value&,
                 K k) { x = k.b + k.w[0] * x[0] + k.w[1] * x[1] + k.w[2] * x[2] + k.w[3] * x[3]; },
      .operations = 32,
      .counted = "two for each of 16 multiply-adds",
      .starts = is_float(type) ? small_whole : any_bits};
  if (is_float(type)) {
    // The constant makes the vector drift by 2/3 a step, which counts the steps. No partial sum
    // reaches 512 within a lap, so f16 holds them all exactly.
    probe.operands = {{.b = {type, {-3, 2, 3, 1}}, .w = rotation(type, 1, 0)}};
    probe.steps_per_lap = type == f16 ? 512 : 0;
    probe.max_steps = 1 << 18;
  } else {
    probe.operands = {{.b = {type, {2, -1, 1, 3}}, .w = integer_weights(type)}};
    probe.operands[0].w.resize(4);
  }
  return probe;
}

Probe weight_tile(Type type) {
  Probe probe{.id = mad_id(type, "matvec"),
              .group = "multiply-add",
              .summary = "A 4×8 weight tile applied with dot(), outputs fed back as inputs",
              .type = type,
              .width = 4,
              .wgsl =
                  "let t = vec4(dot(w0, x) + dot(w4, y), dot(w1, x) + dot(w5, y), "
                  "dot(w2, x) + dot(w6, y), dot(w3, x) + dot(w7, y)); y = x; x = t;",
              .host =
                  [](Value& x, Value& y, K k) {
                    const auto row = [&](int i) { return dot(k.w[i], x) + dot(k.w[i + 4], y); };
                    y = std::exchange(x, vec4(row(0), row(1), row(2), row(3)));
                  },
              .operations = 60,
              .counted = "32 multiplies and 28 adds",
              .starts = is_float(type) ? Starts{-3, 3} : any_bits,
              .longest_chain = is_float(type) ? 16 : 256};
  const auto tile = [&](double sign) {
    Operands operands{.w = rotation(type, 1, sign)};
    for (const Value& row : rotation(type, -sign, 0)) operands.w.push_back(row);
    return operands;
  };
  if (!is_float(type)) {
    probe.operands = {{.w = integer_weights(type)}};
    return probe;
  }
  // Q turns the difference of two successive vectors, which makes them drift by under 12 a step and
  // so counts the steps. In the second set it turns their sum.
  probe.operands = {tile(1), tile(-1)};
  probe.steps_per_lap = type == f16 ? 32 : 0;
  probe.max_steps = 1 << 16;
  return probe;
}

Probe packed_dot(bool is_signed) {
  return {.id = is_signed ? "i8-dp4a" : "u8-dp4a",
          .group = "packed-dot",
          .summary = is_signed ? "Dot products of four signed bytes"
                               : "Dot products of four unsigned bytes",
          .type = u32,
          .wgsl = is_signed ? "x += u32(dot4I8Packed(y, a)); y += u32(dot4I8Packed(x, b));"
                            : "x += dot4U8Packed(y, a); y += dot4U8Packed(x, b);",
          .host =
              [=](Value& x, Value& y, K k) {
                x = x + dot4_packed(y, k.a, is_signed);
                y = y + dot4_packed(x, k.b, is_signed);
              },
          .operations = 16,
          .counted = "eight for each dot product with its accumulation",
          .starts = any_bits,
          .operands = {pair(u32, 0x9b5dc327, 0x43e17aa9)},
          .operations_per_instruction = 8};
}

Probe packed_tile() {
  const auto row = [](int i) {
    return fmt::format(
        "y.{0} + u32(dot4I8Packed(w{1}.x, x.x)) + u32(dot4I8Packed(w{1}.y, x.y)) + "
        "u32(dot4I8Packed(w{1}.z, x.z)) + u32(dot4I8Packed(w{1}.w, x.w))",
        "xyzw"[i], i);
  };
  std::vector<Value> weights = integer_weights(u32);
  weights.resize(4);
  return {.id = "i8-dp4a-matvec",
          .group = "packed-dot",
          .summary = "A 4×16 tile of signed bytes times a vector, outputs fed back as inputs",
          .type = u32,
          .width = 4,
          .wgsl = fmt::format("let t = vec4({}, {}, {}, {}); y = x; x = t;", row(0), row(1), row(2),
                              row(3)),
          .host =
              [](Value& x, Value& y, K k) {
                const auto sum = [&](int i) {
                  return y[i] + dot(dot4_packed(k.w[i], x, true), {u32, {1, 1, 1, 1}});
                };
                y = std::exchange(x, vec4(sum(0), sum(1), sum(2), sum(3)));
              },
          .operations = 128,
          .counted = "eight for each of 16 dot products with its accumulation",
          .starts = any_bits,
          .operands = {{.w = weights}},
          .operations_per_instruction = 8};
}

/// The longest chain of a function that can be checked. Error bounds grow with every step, and in
/// f16 they are soonest larger than the effect of one step.
int function_chain(Type type) { return type == f16 ? 8 : 32; }

/// Applied only to its own result, a function would settle on a fixed point, and missing steps
/// would not show. So each result is added to the argument, and with `a` = 1 the chain is the sum
/// of all its steps. The second operand set, with `a` = 0.75, checks the multiplication.
Probe function_plus_add(Type type, std::string_view short_name, std::string summary,
                        std::string_view call, Value (*function)(const Value& x, K k),
                        double b = 1) {
  return {
      .id = id(type, short_name),
      .group = "special",
      .summary = std::move(summary),
      .type = type,
      .wgsl = fmt::format("x = a * x + {};", call),
      .host = [=](Value& x, Value&, K k) { x = k.a * x + function(x, k); },
      .operations = 2,
      .counted = "the function and the add; the multiply, which fuses with the add, is not counted",
      .starts = {1.5, 2.5, 0x1p-8},
      .operands = {pair(type, 1, b), pair(type, 0.75, b)},
      .operations_per_instruction = 0.5,
      .longest_chain = function_chain(type),
      .steps_per_lap = function_chain(type),
      .unit = "OP/s"};
}

std::vector<Probe> functions(Type type) {
  using X = const Value&;
  return {
      function_plus_add(type, "sqrt", "Square roots", "sqrt(x)", [](X x, K) { return sqrt(x); }),
      function_plus_add(type, "rsqrt", "Reciprocal square roots", "inverseSqrt(x)",
                        [](X x, K) { return inverse_sqrt(x); }),
      function_plus_add(
          type, "div", "Division by a divisor that changes every step", "b / x",
          [](X x, K k) { return k.b / x; }, 3),
      function_plus_add(type, "log", "Natural logarithms", "log(x)", [](X x, K) { return log(x); }),
      function_plus_add(type, "exp", "Exponentials", "exp(-x)", [](X x, K) { return exp(-x); }),
      function_plus_add(
          type, "pow", "Powers with an exponent given at run time", "pow(x, b)",
          [](X x, K k) { return pow(x, k.b); }, 0.375),
  };
}

Probe integer_division() {
  return {.id = "i32-div",
          .group = "special",
          .summary = "Division by a divisor that changes every step",
          .type = i32,
          .wgsl = "x += a / x;",
          .host = [](Value& x, Value&, K k) { x = x + k.a / x; },
          .operations = 2,
          .counted =
              "the division and the add; the guard against zero that WGSL requires is not counted",
          .starts = {0x1p10, 0x1p16},
          .operands = {{.a = {i32, {0x3fffffdd}}}},
          .operations_per_instruction = 0.125,
          .longest_chain = 8};
}

Probe sine_and_cosine(Type type) {
  return {
      .id = id(type, "sincos"),
      .group = "special",
      .summary = "Sines and cosines",
      .type = type,
      .wgsl = "x = sin(cos(x)); y += x;",
      .host =
          [](Value& x, Value& y, K) {
            x = sin(cos(x));
            y = y + x;
          },
      .operations = 2,
      .counted = "the sine and the cosine; the add that accumulates their results is not counted",
      .starts = {-1, 1, 0x1p-8},
      .longest_chain = function_chain(type) / (type == f16 ? 1 : 2),
      .steps_per_lap = function_chain(type),
      .unit = "OP/s"};
}

// Something always stands between a conversion and its inverse, or a compiler would drop the pair.
std::vector<Probe> conversions() {
  const auto scale_and_add = [](double a, double b) { return Operands{{f32, {a}}, {i32, {b}}}; };
  const std::vector integer_operands{scale_and_add(1, 3), scale_and_add(-1, 5),
                                     scale_and_add(0.75, 50)};
  return {
      {.id = "i32-f32-convert",
       .group = "conversion",
       .summary = "Round trips from i32 to f32",
       .type = i32,
       .wgsl = "x = i32(f32(x) * a) + b;",
       .host = [](Value& x, Value&, K k) { x = convert(i32, convert(f32, x) * k.a) + k.b; },
       .operations = 4,
       .counted = "two conversions, a multiply and an add",
       .starts = small_whole,
       .operands = integer_operands,
       .operations_per_instruction = 0.5,
       .longest_chain = 32},
      {.id = "i32-f16-convert",
       .group = "conversion",
       .summary = "Round trips from i32 to packed f16",
       .type = i32,
       .width = 2,
       .wgsl = "x = vec2i(unpack2x16float(pack2x16float(vec2f(x) * a) ^ zero)) + b;",
       .host = [](Value& x, Value&,
                  K k) { x = convert(i32, convert(f16, convert(f32, x) * k.a)) + k.b; },
       .operations = 12,
       .counted = "four conversions, a multiply and an add for each of two values",
       .starts = small_whole,
       .operands = integer_operands,
       .operations_per_instruction = 0.5,
       .longest_chain = 32,
       .steps_per_lap = 512},
      {.id = "f32-f16-convert",
       .group = "conversion",
       .summary = "Round trips from f32 to packed f16",
       .type = f32,
       .width = 2,
       .wgsl = "x = unpack2x16float(pack2x16float(x * a + b) ^ zero);",
       .host = [](Value& x, Value&, K k) { x = convert(f32, convert(f16, x * k.a + k.b)); },
       .operations = 8,
       .counted = "two conversions and a multiply-add for each of two values",
       .starts = small_whole,
       .operands = {pair(f32, 1, 3), pair(f32, -1, 0.75)},
       .operations_per_instruction = 1,
       .longest_chain = 64,
       .steps_per_lap = 512,
       .unit = "OP/s"},
  };
}

Probe builtin_fma() {
  Probe probe = multiply_add(f32, 1);
  probe.id = "f32-fma-builtin";
  probe.summary = "Multiply-adds through fma()";
  probe.wgsl = "x = fma(x, a, a);";
  return probe;
}

Probe fma_latency() {
  Probe probe = multiply_add(f32, 1);
  probe.id = "f32-fma-latency";
  probe.summary = "The latency of a multiply-add";
  probe.latency = true;
  return probe;
}

/// x climbs by a until it is positive, and then falls by the far larger -b. The fraction in a keeps
/// x from coming back to an earlier value at the end of any trip.
Probe selection(std::string probe_id, std::string group, int width, std::string summary,
                std::string wgsl) {
  return {.id = std::move(probe_id),
          .group = std::move(group),
          .summary = std::move(summary),
          .width = width,
          .wgsl = std::move(wgsl),
          .host = [](Value& x, Value&, K k) { x = x + select_positive(k.a, k.b, x); },
          .operations = 3 * width,
          .counted = "a comparison, a choice and an add for each component",
          .starts = small_whole,
          .operands = {pair(f32, 37 + 0x1p-10, -100)},
          .longest_chain = 32,
          .unit = "OP/s"};
}

std::vector<Probe> selections() {
  // With wide bounds the result counts the steps. Narrow bounds are reached from both sides.
  const std::vector bounds{pair(f32, 1, 0x1p22), pair(f32, 3, 50), pair(f32, -3, 50)};
  return {
      selection("f32-select", "selection", 1, "select() on a comparison",
                "x += select(a, b, x > 0.0);"),
      {.id = "f32-clamp",
       .group = "selection",
       .summary = "clamp() between bounds given at run time",
       .wgsl = "x = clamp(x + a, -b, b);",
       .host = [](Value& x, Value&, K k) { x = min(max(x + k.a, -k.b), k.b); },
       .operations = 3,
       .counted = "an add, a minimum and a maximum",
       .starts = small_whole,
       .operands = bounds,
       .longest_chain = 32,
       .unit = "OP/s"},
      {.id = "f32-minmax",
       .group = "selection",
       .summary = "min() and max()",
       .wgsl = "x = min(x + a, b); y = max(y - a, -b);",
       .host =
           [](Value& x, Value& y, K k) {
             x = min(x + k.a, k.b);
             y = max(y - k.a, -k.b);
           },
       .operations = 4,
       .counted = "two adds, a minimum and a maximum",
       .starts = small_whole,
       .operands = bounds,
       .longest_chain = 32,
       .unit = "OP/s"},
  };
}

Probe bit_operation(std::string_view short_name, std::string summary, std::string_view call,
                    int operations, std::uint32_t (*function)(std::uint32_t)) {
  return {.id = id(u32, short_name),
          .group = "bits",
          .summary = std::move(summary),
          .type = u32,
          .wgsl = fmt::format("x += {};", call),
          .host = [=](Value& x, Value&, K) { x = x + on_bits(x, function); },
          .operations = operations + 1,
          .counted = "one for each built-in function or operator",
          .starts = any_bits,
          .operands = {{.a = {u32, {5}}}},
          // Packing and unpacking take a few instructions for each byte.
          .operations_per_instruction = operations == 1 ? 1 : 0.125,
          .longest_chain = 64};
}

std::uint32_t reversed(std::uint32_t x) {
  std::uint32_t bits = 0;
  for (int bit = 0; bit < 32; ++bit) bits |= ((x >> bit) & 1) << (31 - bit);
  return bits;
}

std::vector<Probe> bit_operations() {
  using Bits = std::uint32_t;
  // A chain that soon falls into a short cycle needs laps, or whole trips could go missing unseen.
  const auto in_laps = [](Probe probe) {
    probe.steps_per_lap = 128;
    return probe;
  };
  return {
      bit_operation("shift", "Shifts by an amount given at run time", "x >> a", 1,
                    [](Bits x) { return x >> 5; }),
      bit_operation("countonebits", "Population counts", "countOneBits(x)", 1,
                    [](Bits x) -> Bits { return std::popcount(x); }),
      bit_operation("firstleadingbit", "Finding the highest set bit", "firstLeadingBit(x)", 1,
                    [](Bits x) -> Bits { return 31 - std::countl_zero(x); }),
      in_laps(bit_operation("reversebits", "Bit reversals", "reverseBits(x)", 1, reversed)),
      in_laps(bit_operation("packunpack", "Unpacking four normalised bytes and packing them again",
                            "pack4x8unorm(unpack4x8unorm(x).yzwx)", 2,
                            [](Bits x) { return std::rotr(x, 8); })),
  };
}

std::vector<Probe> vector_branches() {
  std::string branches;
  for (const char lane : std::string_view("xyzw")) {
    branches += fmt::format("{1}if x.{0} > 0.0 {{ x.{0} += b; }} else {{ x.{0} += a; }}", lane,
                            lane == 'x' ? "" : " ");
  }
  // Chromium's software adapter takes exponential time to compile a long run of if statements. A
  // loop that runs once cuts the run short. Its marks let a back end remove it (gpu/wgpu/wgsl.cpp).
  branches = "loop/*once*/ { " + branches + " break;/*once*/ }";
  return {selection("branch-vec4-select", "branch", 4,
                    "A choice in each component of a vector, by select()",
                    "x += select(vec4(a), vec4(b), x > vec4(0.0));"),
          selection("branch-vec4-if", "branch", 4,
                    "A choice in each component of a vector, by four if statements", branches)};
}

}  // namespace

std::vector<Definition> arithmetic_probes() {
  std::vector<Definition> all;
  const auto add = [&](const std::vector<Probe>& probes) {
    std::ranges::transform(probes, std::back_inserter(all), make_benchmark);
  };
  for (const Type type : {f32, f16, i32}) {
    add({multiply_add(type, 1), multiply_add(type, 4), matrix_times_vector(type),
         weight_tile(type)});
    if (type == f32) add({builtin_fma(), fma_latency()});
  }
  add({multiply_add(f64, 1), multiply_add(i64, 1)});
  add({packed_dot(true), packed_dot(false), packed_tile()});
  for (const Type type : {f32, f16}) {
    add(functions(type));
    add({sine_and_cosine(type)});
  }
  add({integer_division()});
  add(conversions());
  add(selections());
  add(bit_operations());
  add(vector_branches());
  return all;
}

KernelVariant warm_up_load() {
  Probe probe = multiply_add(f32, 1);
  probe.id = "warm-up";
  return make_benchmark(probe).kernels.front();
}

}  // namespace gpuassay::bench
