// Counts how many of `turns` turns of a loop the device runs. The state keeps a compiler from
// working the loop out.
@group(0) @binding(0) var<uniform> turns: u32;
@group(0) @binding(1) var<storage, read_write> output: array<u32, 2>;

@compute @workgroup_size(1)
fn main() {
  var state = turns;
  var done = 0u;
  for (; done < turns && state != 0u; done++) { state = ((state ^ (state >> 7u)) * 5u) | 1u; }
  output = array(done, state);
}
