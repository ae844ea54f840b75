// Chooses the digit of each pass, once the first count has found the bits that vary among the keys. A
// digit starts at the lowest varying bit that no earlier pass has covered. Passes come in pairs, to the
// scratch memory and back, so one that has no digit left either only copies or does nothing.
struct Parameters { count: u32, passes: u32, pass_words: u32, digit_bits: u32, begin_bit: u32, end_bit: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> varying_bits: array<u32>;
// The parameters of each pass, as in sort_digit.wgsl.
@group(0) @binding(2) var<storage, read_write> passes: array<u32>;

@compute @workgroup_size(1)
fn main() {
  let low = varying_bits[0];
  let high = varying_bits[1];
  varying_bits[0] = 0u;
  varying_bits[1] = 0u;

  var shift = parameters.begin_bit;
  var count = parameters.count;
  for (var nth = 0u; nth < parameters.passes; nth++) {
    // The first digit has been counted already, so it cannot move.
    if nth > 0u && shift < 32u { shift += min(countTrailingZeros(low >> shift), 32u - shift); }
    if nth > 0u && shift >= 32u && shift < 64u { shift += countTrailingZeros(high >> (shift - 32u)); }
    shift = min(shift, parameters.end_bit);
    let bits = min(parameters.digit_bits, min(parameters.end_bit - shift, 32u - shift % 32u));
    let mask = (1u << bits) - 1u;
    if bits == 0u && nth % 2u == 0u { count = 0u; }
    let at = nth * parameters.pass_words;
    passes[at] = count;
    passes[at + 1u] = shift;
    passes[at + 2u] = mask;
    passes[at + 3u] = u32(((select(low, high, shift >= 32u) >> (shift % 32u)) & mask) == 0u);
    shift += bits;
  }
}
