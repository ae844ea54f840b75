// Access number i goes to word address(i) of a window. Each window's worth of accesses visits every
// word of it once.
struct Parameters { tiles: u32, seed: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
{% if not writes %}
@group(0) @binding(2) var<storage, read> input: array<u32>;
{% endif %}

{{ helpers }}
const BITS = {{ bits }}u;
const MASK = (1u << BITS) - 1u;

fn address(i: u32) -> u32 {
  {% if strided %}
  return ((i << {{ shift }}u) & MASK) | ((i & MASK) >> (BITS - {{ shift }}u));
  {% else %}
  // Each step is a bijection on the window, and each lap gets its own order.
  var a = ((i + (i >> BITS) * 977u) * 0x9e3779b1u) & MASK;
  a ^= a >> (BITS / 2u);
  a = (a * 0x85ebca6bu) & MASK;
  return a ^ (a >> (BITS / 2u));
  {% endif %}
}

@compute @workgroup_size({{ threads }})
fn main({{ builtins }}) {
  let tile = group_index(id, groups);
  if tile >= parameters.tiles { return; }
  let first = tile * {{ threads * items }}u + lane;

  {% if writes %}
  {% for i in range(items) %}
  { let a = address(first + {{ i * threads }}u); output[a] = pattern(parameters.seed, a).x; }
  {% endfor %}
  {% else %}
  var v = 0u;
  {% for i in range(items) %}
  v += input[address(first + {{ i * threads }}u)];
  {% endfor %}
  let sum = workgroup_sum(lane, v);
  if lane == 0u { output[tile] = sum; }
  {% endif %}
}
