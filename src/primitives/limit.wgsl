// Puts numbers that the device has computed into the parameters, or the grid, of a later dispatch.
struct Parameters { words: u32, skip: u32, divisor: u32, most: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
@group(0) @binding(2) var<storage, read> input: array<u32>;

@compute @workgroup_size(1)
fn main() {
  let first = input[parameters.skip];
  output[0] = min(first / parameters.divisor + u32(first % parameters.divisor != 0u), parameters.most);
  for (var i = 1u; i < parameters.words; i++) { output[i] = input[parameters.skip + i]; }
}
