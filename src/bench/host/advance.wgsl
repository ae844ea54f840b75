// Advances one word by {{ steps }} steps of a generator, so that its value counts the dispatches.
@group(0) @binding(1) var<storage, read_write> state: u32;

@compute @workgroup_size(1)
fn main() {
  var x = state;
  {% for i in range(steps) %}
  x = (x ^ (x >> 15u)) * 0x2c1b3c6du + {{ salt }}u;
  {% endfor %}
  state = x;
}
