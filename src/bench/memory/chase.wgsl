// One thread walks a pseudo-random cycle through every 128-byte line of a window. Each address takes
// in the word just loaded, through a zero that the compiler cannot see, so each load waits for the
// last; the rest of the address is worked out meanwhile.
struct Parameters { trips: u32, mask: u32, start: u32, zero: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
@group(0) @binding(2) var<storage, read> input: array<u32>;

@compute @workgroup_size(1)
fn main() {
  let mask = parameters.mask;
  let zero = parameters.zero;
  var state = parameters.start;
  var loaded = 0u;
  var sum = 0u;
  for (var trip = 0u; trip < parameters.trips; trip++) {
    {% for i in range(steps) %}
    state = state * {{ multiplier }}u + {{ increment }}u; loaded = input[(state & mask) | (loaded & zero)]; sum += loaded;
    {% endfor %}
  }
  output[0] = sum;
}
