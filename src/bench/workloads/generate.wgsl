// Generates a workload's input on the device: word i of the output is an expression of i.
struct Parameters { period: u32, a: u32, b: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
@group(0) @binding(2) var<storage, read> table: array<u32>;

// A bijection on the numbers up to `mask`, which is one less than a power of two.
fn shuffled(index: u32, mask: u32) -> u32 {
  let half = countOneBits(mask) / 2u + 1u;
  var x = (index * 0x9e3779b1u) & mask;
  x = ((x ^ (x >> half)) * 0x85ebca6bu) & mask;
  x = ((x ^ (x >> half)) * 0xc2b2ae35u) & mask;
  return x ^ (x >> half);
}

fn entry(index: u32) -> u32 {
  return table[index % parameters.period];
}

@compute @workgroup_size(256)
fn main({{ builtins }}) {
  let i = group_index(id, groups) * 256u + lane;
  let a = parameters.a;
  let b = parameters.b;
  if i < arrayLength(&output) { output[i] = {{ expression }}; }
}
